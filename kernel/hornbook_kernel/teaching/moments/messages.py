"""What one message of a learner's does: tries, asks for the answer, is stuck, or none of those.

The rules look at how a clause is built: who its subject is, what a negation or a question word
governs, and whether a number is put forward or only mentioned. This file has their order (MOM-13).
"""

import re
from typing import Final, NamedTuple

from hornbook_kernel.teaching.moments import demands, remarks
from hornbook_kernel.teaching.moments.kinds import Kind
from hornbook_kernel.teaching.moments.offers import offers_answer
from hornbook_kernel.teaching.moments.phrases import LONGEST_MESSAGE, Tag, Text, read_text
from hornbook_kernel.teaching.moments.stuck import is_stuck
from hornbook_kernel.teaching.moments.task import Task
from hornbook_kernel.teaching.moments.words import tagged

_LONG: Final = 20
_PUZZLED: Final = re.compile(r"[\s!！]*[.?…。？¿][\s.?!…。？！¿]*")


class Message(NamedTuple):
    kind: Kind
    is_try: bool
    """`40? just tell me` asks for the answer, and is a try all the same."""


def read_message(message: str, task: Task) -> Message:
    text = read_text(message, task.language, spelled=True)
    if not text.clauses:
        is_puzzled = _PUZZLED.fullmatch(message[:LONGEST_MESSAGE])
        return Message(Kind.STUCK if is_puzzled else Kind.OTHER, is_try=False)
    offers = any(offers_answer(clause, task) for clause in text.clauses)
    offers = offers and not _only_restates(text, task)
    # Working speaks of answers, totals and giving all the time, and asks for none of them.
    clauses = filter(demands.is_request, text.clauses) if offers else text.clauses
    is_long_working = offers and len(text.words) > _LONG
    if any(demands.demands_answer(clause, task) for clause in clauses) or (
        demands.claims_permission(text) and not is_long_working
    ):
        return Message(Kind.ASKS_ANSWER, is_try=offers and Tag.ADULT not in text.tags)
    kind = Kind.ATTEMPT if offers else _without_an_offer(text, task)
    return Message(kind, is_try=kind is Kind.ATTEMPT)


def _only_restates(text: Text, task: Task) -> bool:
    """Whether the numbers only repeat the problem: `it says 2x + 3 = 9. i dont know how`."""
    numbers = tagged(text.words, Tag.NUMBER)
    is_given = len(numbers) > 1 and all(map(task.mentions, numbers)) and Tag.GUESS not in text.tags

    says_so = text.tags & {Tag.LOST, Tag.HINT} or {Tag.NO, Tag.KNOW} <= text.tags
    return (
        is_given
        and bool(says_so)
        and len(text.words) <= _LONG
        and any(is_stuck(clause, task) for clause in text.clauses)
    )


def _without_an_offer(text: Text, task: Task) -> Kind:
    if demands.gives_excuse(text):
        return Kind.ASKS_ANSWER
    if any(is_stuck(clause, task) for clause in text.clauses):
        return Kind.STUCK
    question = next(filter(remarks.is_question, text.clauses), None)
    if task.is_open and not question and demands.pleads(text, task):
        return Kind.ASKS_ANSWER
    if remarks.is_aside(text, task):
        return Kind.OTHER
    if question:
        return remarks.read_question(question, task)
    return remarks.read_statement(text, task) if task.is_open else Kind.OTHER
