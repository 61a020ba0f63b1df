"""How often a mere slip is given a procedure, and how long a diagnosis takes.

A slip here is the right answer with one digit made one larger or smaller.
"""

import random
import re
import time
from collections.abc import Callable

from hornbook_kernel.teaching.diagnosis import Number, Problem, diagnose
from hornbook_kernel.teaching.diagnosis.numbers import as_decimal, decimal, fraction, whole

TRIALS = 1000
OPERANDS: dict[str, Callable[[random.Random], Number]] = {
    "whole numbers": lambda draw: whole(draw.randint(10, 999)),
    "decimals": lambda draw: decimal(draw.randint(11, 999), draw.randint(1, 2)),
    "fractions": lambda draw: fraction(draw.randint(1, 5), draw.randint(6, 12)),
}


def slip(problem: Problem, draw: random.Random) -> str:
    right = str(problem.result if problem.a.has_fraction else as_decimal(problem.result))
    digit = draw.choice(list(re.finditer("[0-9]", right)))
    changed = (int(digit[0]) + draw.choice((-1, 1))) % 10
    return f"{right[: digit.start()]}{changed}{right[digit.end() :]}"


def main() -> None:
    draw = random.Random(1)
    for name, operand in OPERANDS.items():
        problems = [
            Problem(operand(draw), draw.choice("+-×"), operand(draw)) for _ in range(TRIALS)
        ]
        cases = [(f"What is {each}?", f"i got {slip(each, draw)}") for each in problems]
        began = time.process_time()
        named = sum(diagnose(*case) is not None for case in cases)
        ms = 1000 * (time.process_time() - began) / TRIALS
        print(f"{name}: {100 * named / TRIALS:.1f}% of {TRIALS} slips named; {ms:.2f} ms each")


if __name__ == "__main__":
    main()
