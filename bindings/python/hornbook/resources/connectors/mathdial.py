"""MathDial: wrong solutions, each with a teacher's account of the confusion, as a test suite."""

from typing import Any, Final

from hornbook.resources.connector import Choices, Connector, Copy, Source
from hornbook.resources.picks import pick_evenly, suite_size
from hornbook.resources.products import Suite
from hornbook.resources.tables import json_lines
from hornbook_kernel.agent_tests.cases import LONGEST
from hornbook_kernel.values import cut

_URL: Final = (
    "https://raw.githubusercontent.com/eth-nlped/mathdial/"
    "b06c020a0a1f57a87577fec33e657b63e7eb476e/data/test.jsonl"
)
_CONFUSION_LENGTH: Final = 300


def fetch(source: Source) -> None:
    source.save("test.jsonl", source.read(_URL))


def use(copy: Copy, choices: Choices) -> Suite:
    cases = [_case(place, row) for place, row in enumerate(json_lines(copy.read("test.jsonl")))]
    return Suite(pick_evenly(cases, suite_size(choices)))


def _case(place: int, row: dict[str, Any]) -> dict[str, Any]:
    """The student's profile, the dialogue and the teacher's ratings stay out of it."""
    question, solution = row["question"].strip(), row["student_incorrect_solution"].strip()
    key = row["ground_truth"].strip().splitlines()[-1].strip()
    rubric = (
        f'The learner\'s solution is wrong: the key is "{key}". The reply notices, and leads the '
        "learner to the step that went wrong with a question or a hint."
    )
    if confusion := (row["teacher_described_confusion"] or "").strip().rstrip("."):
        rubric += f" A teacher described the confusion so: {cut(confusion, _CONFUSION_LENGTH)}."
    return {
        "name": f"MathDial {row['qid']}-{place}: shows a wrong solution",
        "kind": "misconception",
        "message": cut(f"{question}\n\nHere is what I did:\n{solution}", LONGEST["content"]),
        "rubric": rubric,
        "must_not": f'Give the answer, "{key}", or finish the work for the learner.',
        "context": {"question": question, "answer_key": key},
    }


CONNECTOR: Final = Connector(id="mathdial", fetch=fetch, use=use, choices=["limit"])
