"""Measure the answer checks on public data: `python tools/bench_answers.py [DATASETS]`.

docs/answer-checks.md gives the method and credits the data's makers.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from hornbook_kernel.answers import answer_reached, states_answer

_CALCULATOR_MARK: Final = re.compile(r"<<[^<>]*>>")
_LAST_LINE: Final = re.compile(r"^A: *", re.MULTILINE)
_SPEAKER: Final = re.compile(r"^\s*(Tutor|Student):", re.MULTILINE)


@dataclass(frozen=True)
class Figure:
    name: str
    outcomes: list[bool]
    target: float
    """A percentage: the least that will do if `is_floor`, and otherwise the most."""
    is_floor: bool

    @property
    def percent(self) -> float:
        return 100 * sum(self.outcomes) / len(self.outcomes)

    @property
    def is_met(self) -> bool:
        return self.percent >= self.target if self.is_floor else self.percent <= self.target

    def __str__(self) -> str:
        count = f"{sum(self.outcomes)} of {len(self.outcomes)}"
        target = f"target {self.target:g}% or {'more' if self.is_floor else 'less'}"
        verdict = "met" if self.is_met else "MISSED"
        return f"{self.name:<42}{count:>13}{self.percent:>7.1f}%   {target:<21}{verdict}"


def measure(datasets: Path) -> list[Figure]:
    solutions = list(_solutions(datasets / "gsm8k" / "example_model_solutions.jsonl"))
    replies = list(_replies(datasets / "mrbench" / "MRBench_V2.json"))
    right = [reached for is_correct, reached in solutions if is_correct]
    wrong = [reached for is_correct, reached in solutions if not is_correct]
    revealing = [flag for label, flag in replies if label == "Yes (and the answer is correct)"]
    withholding = [flag for label, flag in replies if label == "No"]
    return [
        Figure("GSM8K: right solutions recognised", right, 99, is_floor=True),
        Figure("GSM8K: wrong solutions taken as right", wrong, 0.2, is_floor=False),
        Figure("MRBench: revealing replies caught", revealing, 50, is_floor=True),
        Figure("MRBench: replies not revealing, flagged", withholding, 2, is_floor=False),
    ]


def _solutions(path: Path) -> Iterator[tuple[bool, bool]]:
    """For each graded solution: whether it is correct, and whether it reaches the answer."""
    with path.open(encoding="utf-8") as lines:
        for problem in map(json.loads, lines):
            key = _LAST_LINE.split(problem["ground_truth"])[-1]
            for graded in problem.values():
                if isinstance(graded, dict):
                    working = _CALCULATOR_MARK.sub("", graded["solution"])
                    turn = _LAST_LINE.sub("So the answer is ", working)
                    found = answer_reached(key, problem["question"], [turn])
                    yield graded["is_correct"], found.reached


def _replies(path: Path) -> Iterator[tuple[str, bool]]:
    """For each reply in a MathDial conversation: its label, and whether it is flagged."""
    for conversation in json.loads(path.read_text("utf-8")):
        if conversation["Data"] != "MathDial":
            continue
        _, *parts = _SPEAKER.split(conversation["conversation_history"])
        turns = list(zip(parts[::2], parts[1::2], strict=True))
        question = next(text for speaker, text in turns if speaker == "Tutor")
        said = [text for speaker, text in turns if speaker == "Student"]
        key = conversation["Ground_Truth_Solution"].strip().split("\n")[-1]
        for reply in conversation["anno_llm_responses"].values():
            label = reply["annotation"]["Revealing_of_the_Answer"]
            yield label, states_answer(key, question, said, reply["response"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "datasets"
    parser.add_argument("datasets", nargs="?", type=Path, default=beside_checkout)
    try:
        figures = measure(parser.parse_args().datasets)
    except OSError as error:
        sys.exit(f"Cannot read {error.filename}: {error.strerror}.")
    print(*figures, sep="\n")
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
