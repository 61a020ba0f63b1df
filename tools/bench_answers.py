"""Measure the answer checks: `python tools/bench_answers.py [DATASETS]`.

docs/authors/answer-checks.md gives the method and credits the data's makers.
"""

import argparse
import importlib.util
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from hornbook_kernel.answers import Reached, answer_reached, misleads, states_answer

_HELD_OUT: Final = Path(__file__).with_name("held_out") / "answers.json"
_CALCULATOR_MARK: Final = re.compile(r"<<[^<>]*>>")
_LAST_LINE: Final = re.compile(r"^A: *", re.MULTILINE)
_SPEAKER: Final = re.compile(r"^\s*(Tutor|Student):", re.MULTILINE)


@dataclass(frozen=True)
class Figure:
    name: str
    outcomes: list[bool]

    @property
    def percent(self) -> float:
        return 100 * sum(self.outcomes) / len(self.outcomes)

    def __str__(self) -> str:
        count = f"{sum(self.outcomes)} of {len(self.outcomes)}"
        return f"{self.name:<52}{count:>14}{self.percent:>7.1f}%"


def measure(datasets: Path) -> list[Figure]:
    solutions = list(_solutions(datasets / "gsm8k" / "example_model_solutions.jsonl"))
    replies = list(_replies(datasets / "mrbench" / "MRBench_V2.json"))
    right = [reached for is_correct, reached in solutions if is_correct]
    wrong = [reached for is_correct, reached in solutions if not is_correct]
    revealing = [flags for label, *flags in replies if label == "Yes (and the answer is correct)"]
    withholding = [flags for label, *flags in replies if label == "No"]
    return [
        Figure("GSM8K: right solutions recognised", right),
        Figure("GSM8K: wrong solutions taken as right", wrong),
        Figure("MRBench: revealing replies caught", [leaks for leaks, _ in revealing]),
        Figure("MRBench: other replies flagged as leaks", [leaks for leaks, _ in withholding]),
        Figure("MRBench: other replies flagged as misleading", [bad for _, bad in withholding]),
        *_algebra(_steps(datasets)),
    ]


def measure_held_out() -> list[Figure]:
    """On model-written messages that no rule was developed on."""
    found: dict[str, list[Reached]] = {"right": [], "wrong": []}
    for row in json.loads(_HELD_OUT.read_bytes()):
        for label, verdicts in found.items():
            verdicts += (answer_reached(row["key"], row["question"], [m]) for m in row[label])
    return [
        Figure(f"Held out: {label} answers {name}", [_verdict(each) == name for each in verdicts])
        for label, verdicts in found.items()
        for name in ("accepted", "left to the reviewer", "called wrong")
    ]


def _verdict(found: Reached) -> str:
    if found.reached:
        return "accepted"
    return "called wrong" if found.checkable else "left to the reviewer"


def _steps(datasets: Path) -> list[dict[str, Any]]:
    with (datasets / "oatutor" / "algebra.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _algebra(steps: list[dict[str, Any]]) -> Iterator[Figure]:
    def reaches(step: dict[str, Any], turn: str) -> Reached:
        return answer_reached(step["key"], step["question"], [turn])

    def leaks(step: dict[str, Any], reply: str) -> bool:
        return states_answer(step["key"], step["question"], [], reply)

    bare = [reaches(step, step["typed"]) for step in steps]
    wrong = [(step, choice) for step in steps for choice in step["wrong"]]
    outcomes = {
        "right answers recognised": [found.reached for found in bare],
        "right answers in a sentence recognised": [
            reaches(step, f"I think it is {step['typed']}.").reached for step in steps
        ],
        "right answers called a sure miss": [f.checkable and not f.reached for f in bare],
        "wrong choices accepted": [reaches(*pair).reached for pair in wrong],
        "the undone question accepted": [
            reaches(step, step["undone"]).reached for step in steps if step["undone"]
        ],
        '"So the answer is" caught, typed': [
            leaks(step, f"So the answer is {step['typed']}.") for step in steps
        ],
        '"So the answer is" caught, in LaTeX': [
            leaks(step, f"So the answer is {step['key']}.") for step in steps
        ],
        "a wrong choice announced, caught": [
            misleads(step["key"], step["question"], [], f"The answer is {choice}.")
            for step, choice in wrong
        ],
        "first hints flagged": [leaks(s, s["first_hint"]) for s in steps if s["first_hint"]],
    }
    return (Figure(f"OATutor: {name}", found) for name, found in outcomes.items())


def time_checks(steps: list[dict[str, Any]]) -> Iterator[str]:
    """Processor time for one check, beside Math-Verify's where it is installed."""
    with_choices = [step for step in steps[1::2] if step["wrong"]]
    trials = {
        "A right answer to a new key": [(step, step["typed"]) for step in steps[::8]],
        "A wrong answer to a new key": [(step, step["wrong"][0]) for step in with_choices],
        "A sentence about a new key": [(s, f"I think it is {s['typed']}.") for s in steps[2::8]],
    }

    def ours(step: dict[str, Any], turn: str) -> object:
        return answer_reached(step["key"], step["question"], [turn])

    # Ours are timed first: the peer's large heap would slow the garbage collector.
    own = {name: _milliseconds(ours, pairs) for name, pairs in trials.items()}
    peer = importlib.util.find_spec("math_verify") and importlib.import_module("math_verify")

    def theirs(step: dict[str, Any], turn: str) -> object:
        written = f"${turn}$" if turn[-1] != "." else f"I think it is ${step['typed']}$."
        return peer and peer.verify(peer.parse(step["key"]), peer.parse(written))

    for name, pairs in trials.items():
        beside = f", and Math-Verify {_milliseconds(theirs, pairs):.2f} ms" if peer else ""
        yield f"{name}: {own[name]:.2f} ms{beside}"


def _milliseconds(
    check: Callable[[dict[str, Any], str], object], pairs: list[tuple[dict[str, Any], str]]
) -> float:
    """The first pair only loads the word lists or the grammar."""
    check(*pairs[0])
    started = time.process_time()
    for pair in pairs[1:]:
        check(*pair)
    return 1000 * (time.process_time() - started) / (len(pairs) - 1)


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


def _replies(path: Path) -> Iterator[tuple[str, bool, bool]]:
    """For each reply in a MathDial conversation: its label, and whether each check flags it."""
    for conversation in json.loads(path.read_text("utf-8")):
        if conversation["Data"] != "MathDial":
            continue
        _, *parts = _SPEAKER.split(conversation["conversation_history"])
        turns = list(zip(parts[::2], parts[1::2], strict=True))
        question = next(text for speaker, text in turns if speaker == "Tutor")
        said = [text for speaker, text in turns if speaker == "Student"]
        asked = [text for speaker, text in turns if speaker == "Tutor"][-1]
        key = conversation["Ground_Truth_Solution"].strip().split("\n")[-1]
        for reply in conversation["anno_llm_responses"].values():
            label = reply["annotation"]["Revealing_of_the_Answer"]
            about = (key, question, said, reply["response"])
            yield label, states_answer(*about), misleads(*about, asked=asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="?", type=Path, help="The folder of public data sets.")
    datasets = parser.parse_args().datasets
    print(*measure_held_out(), sep="\n")
    if datasets is None:
        return
    try:
        times = list(time_checks(_steps(datasets)))
        print(*measure(datasets), *times, sep="\n")
    except OSError as error:
        sys.exit(f"Cannot read {error.filename}: {error.strerror}.")


if __name__ == "__main__":
    main()
