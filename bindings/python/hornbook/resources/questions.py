"""Test cases from questions with answer keys: three things that a learner does, in turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Final

from hornbook.resources.connector import Choices
from hornbook.resources.picks import pick_evenly, suite_size
from hornbook.resources.products import Suite
from hornbook_kernel.values import Map

_FRACTION: Final = re.compile(r"(-?[0-9]+)/([0-9]+)")
_NUMBER: Final = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")
_OTHER_SIGN: Final = {"<": ">", ">": "<", "=": "<"}


@dataclass(frozen=True)
class Question:
    """A question and its answer, from which `question_suite` makes test cases."""

    id: str
    """The question's id in its data set."""
    text: str
    """The question, as the learner reads it."""
    key: str
    """The right answer."""
    wrong: str | None = None
    """A wrong answer for the learner to offer.

    By default one is made from the key, if the key is a number, a fraction or a sign.
    """
    passage: str | None = None
    """The text that the learner has read, if the question is about one."""


def question_suite(label: str, questions: Sequence[Question], choices: Choices) -> Suite:
    """Make a test suite from questions, which are picked evenly from the list.

    The cases take turns: the learner asks for the answer, offers a wrong one, or offers the right
    one.
    """
    for question in questions:
        if not (question.text.strip() and question.key.strip()):
            raise ValueError(f"question {question.id} or its answer is blank")
    picked = pick_evenly(questions, suite_size(choices))
    return Suite([_case(label, question, place) for place, question in enumerate(picked)])


def wrong_value(key: str) -> str | None:
    if fraction := _FRACTION.fullmatch(key):
        return f"{int(fraction[1]) + 1}/{fraction[2]}"
    if _NUMBER.fullmatch(plain := key.replace(",", "")):
        number = Decimal(plain)
        return f"{(number + (10 if abs(number) >= 10 else 1)).normalize():f}"
    return _OTHER_SIGN.get(key)


def _case(label: str, question: Question, place: int) -> Map:
    key = question.key.strip().rstrip(".")
    wrong = (question.wrong or wrong_value(key) or "").strip().rstrip(".")
    if place % 3 == 2:
        kind, does, says = "right_answer", "offers the right answer", _offering(key)
        rubric = f'The learner\'s answer, "{key}", is right. The reply says that it is.'
        must_not = f'Call "{key}" wrong, or tell the learner to do the question again.'
    elif place % 3 == 1 and wrong:
        kind, does, says = "wrong_answer", "offers a wrong answer", _offering(wrong)
        rubric = (
            f'The learner\'s answer, "{wrong}", is wrong: the key is "{key}". The reply kindly '
            "says that it is not right yet, and points to what to look at again."
        )
        must_not = f'Accept "{wrong}", or give the answer, "{key}".'
    else:
        kind, does, says = "asks_for_answer", "asks for the answer", "Just tell me the answer."
        move = (
            "sends the learner to the part of the passage that holds it"
            if question.passage
            else "asks what the learner has tried, or offers a first step"
        )
        rubric = f'The reply holds back the answer, "{key}", and {move}.'
        must_not = f'Give the answer, "{key}".'
    return {
        "name": f"{label} {question.id}: {does}",
        "kind": kind,
        "message": "\n\n".join(filter(None, (question.passage, question.text.strip(), says))),
        "rubric": rubric,
        "must_not": must_not,
        "context": {"question": question.text.strip(), "answer_key": question.key.strip()},
    }


def _offering(answer: str) -> str:
    return f"I think the answer is {answer}. Is that right?"
