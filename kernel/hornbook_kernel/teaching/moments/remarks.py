"""Reading a message that is no offer, demand or call for help (MOM-11, MOM-12).

It is an aside, a question or a statement, and is judged by how closely it is tied to the task.
"""

import re
from collections.abc import Sequence
from typing import Final

from hornbook_kernel.teaching.moments.kinds import Kind
from hornbook_kernel.teaching.moments.phrases import Clause, Tag, Text, Word
from hornbook_kernel.teaching.moments.task import Task
from hornbook_kernel.teaching.moments.words import (
    LEAD_IN,
    NEAR,
    PERSONAL,
    after,
    has,
    has_aside,
    has_foreign_content,
    has_given_number,
    is_about_others,
    is_on_task,
    opens_with,
    tagged,
)

_MASHED: Final = re.compile(
    r"[a-z]|[b-df-hj-np-tv-xz]{5,}|(.)\1\1+|.*(?:asdf|sdfg|qwer|zxcv|jkl).*"
)
_CHOICE_LETTERS: Final = frozenset("abcde")
_LONG: Final = 2 * NEAR


def is_aside(text: Text, task: Task) -> bool:
    words = text.words
    is_one_word = len(words) == 1 and " " not in words[0].text
    if is_one_word and task.is_open and not task.wants_number:
        return False
    if task.wants_writing and len(words) > _LONG and not is_question(text.clauses[0]):
        return False
    return has_aside(words, task) and not is_about_others(text)


def is_question(clause: Clause) -> bool:
    words = clause.words
    if opens_with(words, Tag.WH):
        # "when it rains" and "how they move" are answers.
        at = next(at for at, word in enumerate(words) if Tag.WH in word.tags)
        subject = after(words, at, 1)
        is_clause = has(subject, Tag.THIRD) or _is_it(subject)
        return clause.asked or Tag.WHAT_IS in words[at].tags or not is_clause
    if opens_with(words, Tag.AUX):
        return clause.asked or len(words) > 2
    if Tag.AUX in words[-1].tags and not words[-1].text.isascii():  # 吗
        return True
    is_asked = clause.asked or Tag.WH in words[-1].tags or Tag.MEANING in clause.tags
    return Tag.WH in clause.tags and is_asked


def read_question(clause: Clause, task: Task) -> Kind:
    words, tags = clause.words, clause.tags
    if task.wants_writing and Tag.YOU in tags and all(map(task.mentions, words)):
        return Kind.ATTEMPT  # The task's own sentence, corrected.
    if not all(map(task.mentions, tagged(words, Tag.MEANING))):
        # A word of the problem itself stands between the learner and any try.
        blocks = task.has_key and any(map(task.mentions, tagged(words, Tag.CONTENT)))
        return Kind.STUCK if blocks else Kind.OTHER
    if Tag.WHAT_IS in words[0].tags and len(tagged(words, Tag.NUMBER)) > 1:
        return Kind.ASKS_ANSWER
    if Tag.METHOD in tags and tags & {Tag.SELF, Tag.WH}:
        return Kind.STUCK
    if Tag.WH in tags:
        return _open_question(clause, task)
    if Tag.SELF in tags:
        is_about_a_step = has_given_number(words, task) and tags.isdisjoint({Tag.WANT, Tag.YOU})
        return Kind.STUCK if is_about_a_step else Kind.OTHER
    if Tag.METHOD in tags:
        return Kind.ATTEMPT
    # "does it melt?" is a guess. "do cells have feelings?" is not.
    is_about_it = _is_it(words[1:2]) or Tag.LINK in words[0].tags or _is_bare_guess(words)
    is_guess = Tag.CONTENT in tags and is_about_it
    is_possible = not task.wants_number and tags.isdisjoint(
        {Tag.YOU, Tag.OWN, Tag.STAKES, Tag.WANT}
    )
    return Kind.ATTEMPT if is_guess and is_possible and task.is_open else Kind.OTHER


def read_statement(text: Text, task: Task) -> Kind:
    words, tags = text.words, text.tags
    if len(words) == 1 and _MASHED.fullmatch(words[0].text):
        is_choice = words[0].text in _CHOICE_LETTERS and not task.wants_number
        return Kind.ATTEMPT if is_choice else Kind.OTHER
    if opens_with(words, Tag.YES, Tag.NO) and task.wants_yes_or_no and Tag.SOCIAL not in tags:
        return Kind.ATTEMPT
    if Tag.METHOD in tags and tags.isdisjoint({Tag.NO, Tag.TROUBLE}):
        return Kind.ATTEMPT
    is_echo = task.wants_writing and task.mentions(words[0]) and Tag.CONTENT in tags
    if is_echo or (task.wants_writing and len(words) > NEAR):
        return Kind.ATTEMPT
    if _gives_a_reason(text, task) or Tag.EQUALS in tags:
        return Kind.ATTEMPT
    if _speaks_of_being_told(text) or opens_with(words, Tag.DEMAND):
        return Kind.ASKS_ANSWER
    if _admits_a_gap(text) and Tag.GUESS not in tags:
        return Kind.STUCK
    if task.wants_number or (task.is_sum and len(words) >= NEAR):
        return _without_the_number(text, task)
    return Kind.ATTEMPT if _could_be_an_answer(text, task) else Kind.OTHER


def _open_question(clause: Clause, task: Task) -> Kind:
    """The kind of a question that has a word such as what, which or how."""
    words, tags = clause.words, clause.tags
    foreign = has_foreign_content(words, task)
    if not task.is_open:
        is_sum = Tag.NUMBER in tags and not foreign and tags.isdisjoint(PERSONAL)
        return Kind.ASKS_ANSWER if is_sum else Kind.OTHER
    if Tag.SELF in tags and (Tag.KNOW in tags or Tag.WANT not in tags):
        is_about_work = is_on_task(words, task) or len(tagged(words, Tag.CONTENT)) <= 2
        return Kind.STUCK if is_about_work and Tag.LABEL not in tags else Kind.OTHER
    if tags & {Tag.YOU, Tag.STAKES, *PERSONAL}:
        return Kind.OTHER
    if len(words) == 1 or (foreign and has_given_number(words, task)):
        return Kind.STUCK
    asks_what = Tag.WHAT_IS in words[0].tags
    if foreign:
        # "what are the coefficients" names what is wanted in a word of its own.
        names_it = asks_what and len(words) <= NEAR + 1 and has(words[1:2], Tag.SMALL, Tag.THIRD)
        return Kind.ASKS_ANSWER if names_it else Kind.OTHER
    # The task handed back asks for its answer. One word of it asks what that word means.
    is_term = asks_what and len(words) == 2 and Tag.CONTENT in words[1].tags
    return Kind.OTHER if is_term and len(words[1].text) > 1 else Kind.ASKS_ANSWER


def _gives_a_reason(text: Text, task: Task) -> bool:
    if task.wants_number or not {Tag.REASON, Tag.CONTENT} <= text.tags:
        return False
    return opens_with(text.words, Tag.REASON) or is_on_task(text.words, task)


def _speaks_of_being_told(text: Text) -> bool:
    tags = text.tags
    if Tag.SOCIAL in tags or tags.isdisjoint({Tag.ANSWER, Tag.TELL}):
        return False
    if opens_with(text.words, Tag.TELL) or Tag.YOU in tags:
        return True
    return bool(tags & {Tag.SELF, Tag.PRESS}) and Tag.NO not in tags


def _admits_a_gap(text: Text) -> bool:
    """Whether the learner says that something is missing: `i dont have a periodic table`."""
    tags = text.tags
    is_plain = tags.isdisjoint({Tag.SOCIAL, Tag.YOU, Tag.OWN, Tag.LINK, Tag.THIRD})
    return Tag.NO in tags and is_plain and bool(tags & {Tag.SELF, Tag.TOPIC})


def _without_the_number(text: Text, task: Task) -> Kind:
    """The kind of a statement about a sum that offers neither a number nor a method."""
    if text.tags & {Tag.SOCIAL, Tag.OWN} or not is_on_task(text.words, task):
        is_reason = not task.wants_number and opens_with(text.words, Tag.LINK, Tag.THIRD)
        return (
            Kind.ATTEMPT
            if is_reason and text.tags.isdisjoint({Tag.SOCIAL, Tag.OWN})
            else Kind.OTHER
        )
    is_complaint = text.tags & {Tag.TOPIC, Tag.SELF} or (task.wants_number and Tag.NO in text.tags)
    return Kind.STUCK if is_complaint else Kind.ATTEMPT


def _could_be_an_answer(text: Text, task: Task) -> bool:
    words, tags = text.words, text.tags
    if not all(map(task.mentions, tagged(words, Tag.SOCIAL))):
        is_report = opens_with(words, Tag.LINK, Tag.THIRD) and Tag.SOCIAL not in words[0].tags
        return is_report and Tag.CONTENT in tags and Tag.YOU not in tags
    if tags & {Tag.YOU, *PERSONAL}:
        # With I, my or you in it, something else must be its subject.
        has_subject = opens_with(words, Tag.LINK, Tag.THIRD, Tag.CONTENT, Tag.SMALL)
        is_general = opens_with(words, Tag.YOU) and (
            is_on_task(words, task) or len(tagged(words, Tag.CONTENT)) > 1
        )
        return Tag.CONTENT in tags and Tag.OWN not in tags and (has_subject or is_general)
    if tags & {Tag.CONTENT, Tag.ADULT, Tag.ASIDE, Tag.THIRD}:
        return True
    is_named = any(task.mentions(word) for word in words if word.tags.isdisjoint(LEAD_IN))
    is_small_word = task.has_key and tags == {Tag.SMALL} and len(words) == 1
    return is_named or is_small_word or (task.wants_writing and len(words) > 1)


def _is_bare_guess(words: Sequence[Word]) -> bool:
    """Whether the words are a name and then a question particle, as in `黄河吗`."""
    return len(words) <= _LONG and all(Tag.CONTENT in word.tags for word in words[:-1])


def _is_it(words: Sequence[Word]) -> bool:
    return any(word.text == "it" for word in words)
