"""Measure the reading of mathematics on OATutor: `python tools/bench_maths.py DATASETS`.

docs/authors/mathematics.md gives the method and credits the data's makers. With the `bench` extra
installed, Math-Verify is measured in the same run.
"""

import argparse
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from hornbook import mark_answer
from hornbook_kernel.answers import answer_reached

_BRACKET: Final = r"\(((?:[^()]|\([^()]*\))*)\)"
_RESPELLINGS: Final = (
    (r"\*\*", "^"),
    (rf"sqrt{_BRACKET}", r"\\sqrt{\1}"),
    (rf"\^{_BRACKET}", r"^{\1}"),
    (r"\^(-?[0-9]+)", r"^{\1}"),
    ("inf", r"\\infty"),
    (r"\+-", r"\\pm"),
    ("<=", r"\\le "),
    (">=", r"\\ge "),
    ("([$%])", r"\\\1"),
)


@dataclass(frozen=True)
class Problem:
    lesson: str
    question: str
    key: str
    typed: str
    wrong: list[str]
    undone: str | None


Check = Callable[[Problem, str], bool | None]
"""Whether a response is right. None is "cannot tell"."""


@dataclass(frozen=True)
class Figures:
    """Each share is a count and its total."""

    recognised: tuple[int, int]
    sure_misses: tuple[int, int]
    wrong_accepted: tuple[int, int]
    undone_accepted: tuple[int, int]
    milliseconds: float
    """Processor time for one check."""


def in_chat(problem: Problem, response: str) -> bool | None:
    found = answer_reached(problem.key, problem.question, [f"I think the answer is {response}"])
    return found.reached if found.reached or found.checkable else None


def in_a_box(problem: Problem, response: str) -> bool | None:
    item = {"type": "fill", "prompt": problem.question, "answer": {"accept": [problem.key]}}
    return mark_answer(item, response).correct


def by_math_verify(problem: Problem, response: str) -> bool:
    from math_verify import parse, verify

    key = problem.key if "$$" in problem.key else f"${problem.key}$"
    return bool(verify(parse(key), parse(f"${_as_latex(response)}$")))


def _as_latex(typed: str) -> str:
    """Math-Verify reads LaTeX, so it is not handed what only a keyboard would write."""
    for pattern, latex in _RESPELLINGS:
        typed = re.sub(pattern, latex, typed)
    return typed


def read_halves(datasets: Path) -> dict[str, list[Problem]]:
    """Every second lesson, in the order of their names, is held out."""
    lines = (datasets / "oatutor" / "algebra.jsonl").read_text("utf-8").splitlines()
    problems = [
        Problem(r["lesson"], r["question"], r["key"], r["typed"], r["wrong"] or [], r["undone"])
        for r in map(json.loads, lines)
    ]
    held_out = set(sorted({problem.lesson for problem in problems})[1::2])
    return {
        "development": [each for each in problems if each.lesson not in held_out],
        "held out": [each for each in problems if each.lesson in held_out],
    }


def measure(problems: list[Problem], check: Check) -> Figures:
    right, wrong, undone = [], [], []
    started = time.process_time()
    for problem in problems:
        right.append(check(problem, problem.typed))
        wrong += [check(problem, choice) for choice in problem.wrong]
        undone += [check(problem, problem.undone)] if problem.undone else []
    spent = time.process_time() - started
    return Figures(
        recognised=(right.count(True), len(right)),
        sure_misses=(right.count(False), len(right)),
        wrong_accepted=(wrong.count(True), len(wrong)),
        undone_accepted=(undone.count(True), len(undone)),
        milliseconds=1000 * spent / (len(right) + len(wrong) + len(undone)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, help="The folder of public data sets.")
    halves = read_halves(parser.parse_args().datasets)
    checks: dict[str, Check] = {"in a box": in_a_box, "in chat": in_chat}
    if find_spec("math_verify"):
        checks["Math-Verify"] = by_math_verify
    headings = ("recognised", "sure misses", "wrong accepted", "undone accepted")
    print(f"{'':26}{''.join(f'{heading:>19}' for heading in headings)}{'ms':>8}")
    for name, check in checks.items():
        check(Problem("", "Simplify 2x + x.", "$$3x$$", "", [], None), "x + 2x")  # Loads its data.
        for half, problems in halves.items():
            found = measure(problems, check)
            shares = (
                found.recognised,
                found.sure_misses,
                found.wrong_accepted,
                found.undone_accepted,
            )
            cells = "".join(f"{f'{n}/{total} {n / total:6.1%}':>19}" for n, total in shares)
            print(f"{f'{name}, {half}':26}{cells}{found.milliseconds:8.2f}")


if __name__ == "__main__":
    main()
