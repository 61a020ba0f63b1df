"""What the scripted tutor knows of arithmetic: some answers, hints and worked examples."""

import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from hornbook_kernel.teaching.diagnosis import Problem
from hornbook_kernel.teaching.similar import answer_text


@dataclass(frozen=True)
class _Problem:
    """A kind of problem with two numbers in it."""

    cue: str
    """A pattern for its text, once each number is written `#`."""
    solve: Callable[[Fraction, Fraction], Fraction]
    hint: str


ANY_HINT: Final = (
    "Note down what the question gives you, and what it asks for. How could you link the two?"
)
_RENAME: Final = (
    "Compare the parts of the fractions that you know. What were they multiplied by, "
    "and what must happen to the other part?"
)
_SAME_SIZE: Final = (
    "Pieces must be the same size before you can {} them. "
    "What denominator could both numbers be written with?"
)
_PROBLEMS: Final = (
    _Problem(r"# ?= ?\?/#", operator.mul, _RENAME),
    _Problem(r"# ?= ?#/\?", lambda fraction, top: top / fraction, _RENAME),
    _Problem(
        "common denominator",
        lambda a, b: Fraction(math.lcm(a.denominator, b.denominator)),
        "List the multiples of each denominator. Where do the lists meet?",
    ),
    _Problem(r"# ?[×x*] ?#", operator.mul, ANY_HINT),
    _Problem(r"# ?÷ ?#", operator.truediv, ANY_HINT),
    _Problem(r"# ?\+ ?#|altogether", operator.add, _SAME_SIZE.format("add")),
    _Problem(r"# ?[-−] ?#|is left", operator.sub, _SAME_SIZE.format("subtract")),
)
# A mixed number, a fraction or a whole number: not part of a decimal, and not negative.
_NUMBER: Final = re.compile(
    r"(?<![\d.])(?<!\D[-−])(?:(?:\d{1,9} )?\d{1,9}/[1-9]\d{0,8}|\d{1,9})(?![./]?\d)"
)


def work_out(question: str, key: str = "") -> tuple[str | None, str]:
    """The answer, if it is given or can be worked out, and a hint with no numbers."""
    text = f" {question}"
    numbers = [sum(map(Fraction, found.split()), Fraction()) for found in _NUMBER.findall(text)]
    outline = _NUMBER.sub("#", text)
    for problem in _PROBLEMS:
        if len(numbers) == 2 and re.search(problem.cue, outline):
            with suppress(ZeroDivisionError):
                hint = problem.hint if "/" in question else ANY_HINT
                return key or _written(problem.solve(*numbers)), hint
    return key or None, ANY_HINT


def _written(number: Fraction) -> str:
    whole, part = divmod(number, 1)
    return f"{whole} {part}" if whole > 0 and part else str(number)


def show_working(problem: Problem) -> str:
    """A problem worked to its answer. Only sums and differences of fractions have a middle step."""
    a, b = problem.a.value, problem.b.value
    has_fraction = problem.a.has_fraction or problem.b.has_fraction
    if not (has_fraction and problem.operator in "+-" and min(a, b) > 0):
        return f"{problem} = {answer_text(problem)}."
    bottom = math.lcm(a.denominator, b.denominator)
    renamed = f"{a * bottom}/{bottom} {problem.operator} {b * bottom}/{bottom}"
    return f"Write both with the same denominator: {problem} = {renamed} = {answer_text(problem)}."
