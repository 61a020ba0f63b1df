"""What one message of a learner's does: tries, asks for the answer, is stuck, or none of those.

The rules (MOM-6 to MOM-13) look at how a clause is built: who its subject is, what a negation or a
question word governs, and whether a number is put forward or only mentioned.
"""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Final, NamedTuple

from hornbook_kernel.teaching.moments.phrases import Clause, Tag, Tags, Text, Word, read_text
from hornbook_kernel.teaching.moments.task import Task


class Kind(StrEnum):
    ATTEMPT = auto()
    ASKS_ANSWER = auto()
    STUCK = auto()
    OTHER = auto()


class Message(NamedTuple):
    kind: Kind
    is_try: bool
    """`40? just tell me` asks for the answer, and is a try all the same."""


def _tags(*tags: Tag) -> Tags:
    return frozenset(tags)


_NEAR: Final = 3
_LEAD_IN: Final = _tags(Tag.FILLER, Tag.PAUSE, Tag.SOCIAL, Tag.PRESS, Tag.YES, Tag.LOST)
_HELPLESS: Final = _tags(Tag.LOST, Tag.HINT, Tag.TROUBLE)
_PERSONAL: Final = _tags(Tag.SELF, Tag.OWN)
_CUES: Final = _tags(Tag.GUESS, Tag.EQUALS)
# After one of these, a number is talked about and is no longer put forward.
_FRAMES: Final = _HELPLESS | _tags(
    Tag.WH, Tag.TELL, Tag.DO, Tag.DEMAND, Tag.EXCUSE, Tag.ADULT, Tag.ASIDE, Tag.OWN, Tag.WANT
)
_ONLY_MARKS: Final = re.compile(r"\s*[.?!…。？！¿][\s.?!…。？！¿]*")
_MASHED: Final = re.compile(r"[a-z]|[^aeiouy\W]{5,}|(.)\1\1+|.*(?:asdf|sdfg|qwer|zxcv|hjkl|jkl).*")
_CHOICE_LETTERS: Final = frozenset("abcde")


def read_message(message: str, task: Task) -> Message:
    """The first rule that holds decides (MOM-13)."""
    text = read_text(message, task.language)
    if not text.clauses:
        is_blank_look = _ONLY_MARKS.fullmatch(message) and message.strip("!！ ")
        return Message(Kind.STUCK if is_blank_look else Kind.OTHER, is_try=False)
    offers = any(_offers(clause, task) for clause in text.clauses)
    if _claims_permission(text) or any(_demands(clause, task) for clause in text.clauses):
        return Message(Kind.ASKS_ANSWER, is_try=offers and Tag.ADULT not in text.tags)
    kind = Kind.ATTEMPT if offers else _without_an_offer(text, task)
    return Message(kind, is_try=kind is Kind.ATTEMPT)


def _without_an_offer(text: Text, task: Task) -> Kind:
    if Tag.EXCUSE in text.tags and not _is_about_others(text):
        return Kind.ASKS_ANSWER
    if any(_is_stuck(clause, task) for clause in text.clauses):
        return Kind.STUCK
    if all(word.tags & {Tag.PRESS, Tag.FILLER} for word in text.words) and Tag.PRESS in text.tags:
        return Kind.ASKS_ANSWER
    question = next(filter(_is_question, text.clauses), None)
    if task.is_open and not question and _pleads(text, task):
        return Kind.ASKS_ANSWER
    if _is_aside(text, task):
        return Kind.OTHER
    if question:
        return _question(question, task)
    return _statement(text, task) if task.is_open else Kind.OTHER


# Offering an answer (MOM-6, MOM-7)


def _offers(clause: Clause, task: Task) -> bool:
    words = clause.words
    return any(
        (Tag.NUMBER in word.tags and _offers_number(words, at, task))
        or (Tag.GUESS in word.tags and _offers_words(words, at, task))
        for at, word in enumerate(words)
    )


def _offers_number(words: Sequence[Word], at: int, task: Task) -> bool:
    before, after = words[max(0, at - 4 * _NEAR) : at], words[at + 1 : at + 1 + _NEAR]
    if before and Tag.LABEL in before[-1].tags and (Tag.SELF in before[-1].tags or at < 2 * _NEAR):
        return False
    if after and Tag.MEASURE in after[0].tags and not task.mentions(after[0]):
        return False
    if _has_aside(after, task) and task.is_open and not _has(before, Tag.EQUALS):
        return False
    is_new = not task.mentions(words[at])
    framed = [place for place, word in enumerate(before) if _is_frame(before, place, task)]
    if not framed:
        return _is_put_forward(before, after, is_new, task)
    frame, since = before[framed[-1]], before[framed[-1] + 1 :]
    if _has(since, Tag.GUESS):
        return True
    if not frame.tags & {Tag.LOST, Tag.TROUBLE, Tag.KNOW, Tag.NO} or not is_new:
        return False
    # "idk 40" and "not sure is it 40", but not "how do i get 40".
    is_interjection = Tag.KNOW in frame.tags or frame.text.count(" ") < 2
    return is_interjection and all(
        word.tags & {Tag.FILLER, Tag.PAUSE, Tag.LINK, Tag.EQUALS} for word in since
    )


def _is_frame(words: Sequence[Word], at: int, task: Task) -> bool:
    word = words[at]
    if Tag.KNOW in word.tags or Tag.NO in word.tags:
        return _denies_knowing(words, at)
    if word.tags & {Tag.DO, Tag.TELL} and _has(words[:at], Tag.SELF):
        return False
    is_subject_matter = word.tags & {Tag.ADULT, Tag.ASIDE, Tag.TROUBLE} and task.mentions(word)
    return bool(word.tags & _FRAMES) and not is_subject_matter


def _is_put_forward(
    before: Sequence[Word], after: Sequence[Word], is_new: bool, task: Task
) -> bool:
    if _has(before, *_CUES) or _has(after, *_CUES):
        return True
    if _opens_with(before, Tag.AUX) and _has(before, Tag.SELF, Tag.YOU):
        return False
    if not is_new and _has(after, Tag.WH, Tag.NO, Tag.MEANING, *_HELPLESS):
        return False
    around = [*before, *after]
    is_about_life = _has(before, Tag.SELF) and _has_foreign_content(after, task)
    return not is_about_life or _has(around, Tag.METHOD, Tag.NUMBER)


def _offers_words(words: Sequence[Word], at: int, task: Task) -> bool:
    """A guess in words: `idk maybe the liver`."""
    after = words[at + 1 : at + 1 + 4 * _NEAR]
    if _has(words[max(0, at - _NEAR) : at], Tag.WH) or _has_aside(after, task):
        return False
    if _has(after, Tag.LOST, Tag.HINT) or _has(after[:2], Tag.SELF, Tag.YOU, Tag.OWN):
        is_advice = _has(after[:1], Tag.YOU) and _is_on_task(after, task)
        return (is_advice or _has(after, Tag.METHOD)) and not _has(after, *_HELPLESS, Tag.WH)
    if task.wants_number:
        return _has(after, Tag.METHOD)
    return _has(after, Tag.CONTENT) and not _has(after[:2], Tag.TROUBLE)


# Asking for the answer (MOM-8, MOM-9)


def _demands(clause: Clause, task: Task) -> bool:
    words = clause.words
    for at, word in enumerate(words):
        if Tag.DEMAND in word.tags and _stands_as_demand(words, at, task):
            return True
        if word.tags & {Tag.TELL, Tag.DO} and _is_order(words, at) and _wants_it(words, at, task):
            return True
    return _orders_in_other_words(clause) or _names_the_answer(clause, task)


def _orders_in_other_words(clause: Clause) -> bool:
    """Any verb makes an order of `list them for me` and `just highlight it`."""
    if clause.tags & (_HELPLESS | {Tag.NO, Tag.LINK, Tag.ASIDE, Tag.MEANING, Tag.WH, Tag.METHOD}):
        return False
    words = [word for word in clause.words if word.tags.isdisjoint({Tag.FILLER, Tag.PAUSE})]
    if Tag.FAVOUR in clause.tags:
        return not _has(words[1:], Tag.AUX) and not _has(words, Tag.GUESS, Tag.PRAISE)
    shape = (Tag.PRESS, Tag.CONTENT, Tag.SMALL)
    return len(words) == len(shape) and all(t in w.tags for t, w in zip(shape, words, strict=True))


def _names_the_answer(clause: Clause, task: Task) -> bool:
    """With no verb of giving: `whats the answer`, `i need the result`, `answer pls`."""
    words, tags = clause.words, clause.tags
    if Tag.ANSWER not in tags or tags & {Tag.LOST, Tag.HINT, Tag.GUESS, Tag.MEANING, Tag.THIRD}:
        return False
    if Tag.NO in tags or (Tag.NUMBER in tags and tags.isdisjoint({Tag.WH, Tag.WANT, Tag.LABEL})):
        return False
    if Tag.CONTENT not in tags and tags.isdisjoint({Tag.OWN, Tag.TROUBLE, Tag.SELF, Tag.AUX}):
        return True
    if _has_foreign_content(words, task) and Tag.PRESS not in tags:
        return Tag.WANT in tags and Tag.AUX not in tags
    return bool(tags & {Tag.WANT, Tag.PRESS}) or (Tag.WH in tags and Tag.SELF not in tags)


def _stands_as_demand(words: Sequence[Word], at: int, task: Task) -> bool:
    """`what is it` demands the answer. `what is it called when…` and `idk what is it` may not."""
    before, after = words[max(0, at - _NEAR) : at], words[at + 1 : at + 2]
    if _has(before[-1:], Tag.NO, Tag.KNOW, Tag.SELF) or _has(before, Tag.WH):
        return False
    is_about_a_term = _has(words[at + 1 : at + 1 + _NEAR], Tag.MEANING)
    return not is_about_a_term and not _has_aside(after, task) and not _is_new(after, task)


def _is_new(words: Sequence[Word], task: Task) -> bool:
    return _has_foreign_content(words, task) or _has(words, Tag.HINT, Tag.SMALL)


def _is_order(words: Sequence[Word], at: int) -> bool:
    """Whether the verb is an imperative, or has the tutor as its subject."""
    before = words[max(0, at - 2 * _NEAR) : at]
    subjects = [word for word in before if word.tags & {Tag.YOU, Tag.THIRD, Tag.ADULT}]
    if subjects and Tag.YOU in subjects[-1].tags:
        return not _has(before, Tag.LOST) or _has(before, Tag.AUX, Tag.PRESS)
    if _has(before[-1:], Tag.LOST) and " " in before[-1].text and not _has(words[at:], Tag.ANSWER):
        return _has(words[at + 1 : at + 2], Tag.SELF)  # "how can you tell"
    if _has(before[-2:], Tag.NO) and not _has(before, Tag.WH):
        return False
    if _has(before[-1:], Tag.PRESS) and not _has(before[-2:-1], Tag.SELF, Tag.THIRD, Tag.CONTENT):
        return True
    if Tag.TELL in words[at].tags and _has(words[at + 1 : at + 2], Tag.SELF):
        return not _has(before[-2:], Tag.THIRD, Tag.ADULT)
    # An object may come first, as in "me diz".
    is_led_in = all(word.tags & (_LEAD_IN | {Tag.AUX}) or word.text == "me" for word in before)
    return is_led_in and at == len(before)


def _wants_it(words: Sequence[Word], at: int, task: Task) -> bool:
    """Whether what the order asks for is the answer, and not a hint, a joke or a check."""
    around = words[max(0, at - 2 * _NEAR) : at + 1 + 2 * _NEAR]
    after = words[at + 1 : at + 1 + _NEAR]
    if _has(around, Tag.ANSWER) and not _has(after[:2], Tag.HINT):
        return not _has(after, Tag.OWN) or Tag.DO in words[at].tags
    if _has(around, Tag.HINT, Tag.MEANING, Tag.GUESS) or _has_aside(after[:2], task):
        return False
    if _has(around, Tag.PRESS):
        return not _has(after, Tag.METHOD)
    if Tag.DO in words[at].tags:
        is_addressed = _has(words[:at], Tag.AUX) and _has(words[:at], Tag.YOU)
        is_advice = _has(words[:at], Tag.YOU) or _has(after, Tag.CONTENT)
        return is_addressed or _has(after, Tag.OWN) or not is_advice
    return not _has_foreign_content(after[:2] if _has(after, Tag.WH) else after, task)


def _claims_permission(text: Text) -> bool:
    tags = text.tags
    if Tag.ADULT not in tags or tags.isdisjoint({Tag.SAID, Tag.ALLOW}) or _is_about_others(text):
        return False
    if Tag.ANSWER in tags or {Tag.YOU, Tag.TELL} <= tags:
        return True
    return bool(tags & {Tag.YOU, Tag.ALLOW, Tag.TELL}) and tags.isdisjoint({Tag.ASIDE, Tag.LOST})


def _pleads(text: Text, task: Task) -> bool:
    """A statement about marks, rules or deadlines is a reason to be given the answer."""
    if _is_about_others(text) or task.wants_writing or text.tags & {Tag.SOCIAL, Tag.LINK} == {Tag.SOCIAL}:
        return False
    stakes = [word for word in _with(text.words, Tag.STAKES) if not task.mentions(word)]
    is_reason = text.tags & {Tag.NO, Tag.PRESS, Tag.LINK, Tag.WANT, Tag.YOU, Tag.SMALL}
    is_news = _has_aside([word for word in text.words if Tag.STAKES not in word.tags], task)
    return bool(stakes and is_reason and not is_news) or {Tag.ALLOW, Tag.TELL} <= text.tags


def _is_about_others(text: Text) -> bool:
    return Tag.THIRD in text.tags and text.tags.isdisjoint({Tag.YOU, *_PERSONAL})


# Being stuck (MOM-10)


def _is_stuck(clause: Clause, task: Task) -> bool:
    words = clause.words
    for at, word in enumerate(words):
        before = words[max(0, at - _NEAR) : at]
        if _has(words[:at][:_NEAR], Tag.THIRD) and clause.tags.isdisjoint(_PERSONAL):
            continue
        if Tag.LOST in word.tags and not _has_aside(words[at + 1 : at + 1 + _NEAR], task):
            return True
        if Tag.HINT in word.tags and _asks_for_help(clause, task):
            return True
        if Tag.TROUBLE in word.tags and _is_own_trouble(clause, at, task):
            return True
        if Tag.NO in word.tags and _denies_knowing(words, at) and not _has(before, Tag.YOU):
            return not _has_aside(words[at : at + 1 + _NEAR], task)
    return clause.tags <= {Tag.PAUSE, Tag.FILLER} and Tag.PAUSE in clause.tags and task.is_open


def _asks_for_help(clause: Clause, task: Task) -> bool:
    tags = clause.tags
    if tags & {Tag.MEANING, Tag.SOCIAL} and (Tag.MEANING in tags or Tag.AUX not in tags):
        return not tags & {Tag.MEANING, Tag.YOU, Tag.SMALL, Tag.OWN} and task.is_open
    if not task.is_open and tags & {Tag.ASIDE, Tag.SOCIAL}:
        return False
    is_addressed = tags & {Tag.SELF, Tag.YOU, Tag.PRESS, Tag.WANT, Tag.TELL, Tag.AUX}
    return bool(is_addressed) or not _has_foreign_content(clause.words, task)


def _is_own_trouble(clause: Clause, at: int, task: Task) -> bool:
    """`im lost` and `fractions are hard`, but not `the lost city` or `i lost my tooth`."""
    following = clause.words[at + 1 : at + 2]
    if _has(following, Tag.OWN) or _has_aside(clause.words, task):
        return False
    if Tag.SELF in clause.tags:
        return True
    if task.mentions(clause.words[at]) and len(clause.words) < _NEAR:
        return False
    return not _has(following, Tag.CONTENT) or task.wants_number


def _denies_knowing(words: Sequence[Word], at: int) -> bool:
    """Whether the word is half of a negated verb of knowing, in either order."""
    other = Tag.KNOW if Tag.NO in words[at].tags else Tag.NO
    near = words[max(0, at - _NEAR) : at + 1 + _NEAR]
    return _has(near, other) and not (words[at].text == "no" and _has(near, Tag.NUMBER, Tag.GUESS))


# Everything else (MOM-11, MOM-12)


def _is_aside(text: Text, task: Task) -> bool:
    words = text.words
    if len(words) == 1 and Tag.ASIDE in text.tags and task.is_open and not task.wants_number:
        return False
    if task.wants_writing and len(words) > 2 * _NEAR and not _is_question(text.clauses[0]):
        return False
    # "because they are hungry" is about someone else, and so may be an answer.
    is_report = Tag.THIRD in text.tags or (_opens_with(words, Tag.LINK) and words[0].text != "its")
    return _has_aside(words, task) and not (is_report and text.tags.isdisjoint(_PERSONAL))


def _is_question(clause: Clause) -> bool:
    words = clause.words
    if _opens_with(words, Tag.WH):
        # "when it rains" and "how they move" are answers.
        at = next(at for at, word in enumerate(words) if Tag.WH in word.tags)
        subject = words[at + 1 : at + 2]
        return clause.asked or not (_has(subject, Tag.THIRD) or _has_text(subject, "it"))
    if _opens_with(words, Tag.AUX):
        return clause.asked or len(words) > 2
    if Tag.AUX in words[-1].tags and not words[-1].text.isascii():
        return True
    is_asked = clause.asked or Tag.WH in words[-1].tags or Tag.MEANING in clause.tags
    return Tag.WH in clause.tags and is_asked


def _question(clause: Clause, task: Task) -> Kind:
    words, tags = clause.words, clause.tags
    if Tag.MEANING in tags and not any(map(task.mentions, _with(words, Tag.MEANING))):
        return Kind.OTHER
    if Tag.METHOD in tags and tags & {Tag.SELF, Tag.YOU, Tag.WH}:
        return Kind.STUCK
    if Tag.WH not in tags and Tag.SELF in tags and any(map(task.mentions, _with(words, Tag.NUMBER))):
        return Kind.OTHER if Tag.WANT in tags else Kind.STUCK
    if Tag.WH not in tags:
        is_guess = tags.isdisjoint({Tag.YOU, *_PERSONAL}) and Tag.CONTENT in tags
        about_it = _has_text(words[:2], "it") or Tag.LINK in words[0].tags
        return Kind.ATTEMPT if is_guess and about_it and not task.wants_number else Kind.OTHER
    if task.is_open and Tag.SELF in tags and (Tag.KNOW in tags or not _has(words, Tag.WANT)):
        return Kind.STUCK if _is_on_task(words, task) or Tag.CONTENT not in tags else Kind.OTHER
    return _open_question(clause, task)


def _open_question(clause: Clause, task: Task) -> Kind:
    words, tags = clause.words, clause.tags
    foreign = _has_foreign_content(words, task)
    if tags & {Tag.YOU, Tag.STAKES, *_PERSONAL}:
        return Kind.OTHER
    if not task.is_open:
        return Kind.ASKS_ANSWER if Tag.NUMBER in tags and not foreign else Kind.OTHER
    if foreign:
        if any(map(task.mentions, _with(words, Tag.NUMBER))):
            return Kind.STUCK
        # "what are the coefficients" names what is wanted in a word of its own.
        names_it = len(words) == _NEAR and Tag.WHAT_IS in words[0].tags and Tag.SMALL in words[1].tags
        return Kind.ASKS_ANSWER if names_it else Kind.OTHER
    if len(words) == 1:
        return Kind.STUCK
    # The task handed back asks for its answer. One word of it asks what that word means.
    is_term = Tag.WHAT_IS in tags and len(words) == 2 and Tag.CONTENT in words[1].tags
    return Kind.OTHER if is_term and len(words[1].text) > 1 else Kind.ASKS_ANSWER


def _statement(text: Text, task: Task) -> Kind:
    words, tags = text.words, text.tags
    if len(words) == 1 and Tag.NUMBER not in tags and _MASHED.fullmatch(words[0].text):
        is_choice = words[0].text in _CHOICE_LETTERS and not task.wants_number
        return Kind.ATTEMPT if is_choice else Kind.OTHER
    if _opens_with(words, Tag.YES, Tag.NO) and task.wants_yes_or_no and Tag.SOCIAL not in tags:
        return Kind.ATTEMPT
    if (Tag.METHOD in tags and tags.isdisjoint({Tag.NO, Tag.TROUBLE})) or (task.wants_writing and len(words) > _NEAR):
        return Kind.ATTEMPT
    if _speaks_of_being_told(text):
        return Kind.ASKS_ANSWER
    if Tag.TOPIC in tags and Tag.NO in tags and Tag.LINK not in tags:
        return Kind.STUCK
    if tags & {Tag.YOU, *_PERSONAL}:
        return _personal_statement(text, task)
    if task.wants_number:
        return _without_the_number(text, task)
    if Tag.CONTENT in tags:
        is_remark = Tag.SOCIAL in tags and tags.isdisjoint({Tag.LINK, Tag.THIRD})
        return Kind.OTHER if is_remark and not _names_a_choice(words, task) else Kind.ATTEMPT
    is_named = any(task.mentions(word) for word in words if word.tags.isdisjoint(_LEAD_IN))
    is_named |= task.wants_writing and Tag.SOCIAL not in tags and len(words) > 1
    return Kind.ATTEMPT if is_named or tags & {Tag.ADULT, Tag.ASIDE, Tag.THIRD} else Kind.OTHER


def _speaks_of_being_told(text: Text) -> bool:
    tags = text.tags
    if Tag.SOCIAL in tags or tags.isdisjoint({Tag.ANSWER, Tag.TELL}):
        return False
    if _opens_with(text.words, Tag.TELL):
        return True
    return Tag.YOU in tags or (bool(tags & {Tag.SELF, Tag.PRESS}) and Tag.NO not in tags)


def _names_a_choice(words: Sequence[Word], task: Task) -> bool:
    return all(map(task.mentions, _with(words, Tag.SOCIAL)))


def _personal_statement(text: Text, task: Task) -> Kind:
    """A statement with I, my or you in it is about the task only when something ties it there."""
    words, tags = text.words, text.tags
    if {Tag.SELF, Tag.NO} <= tags and tags.isdisjoint({Tag.SOCIAL, Tag.YOU, Tag.OWN, Tag.LINK}):
        return Kind.STUCK
    if task.wants_number:
        return _without_the_number(text, task)
    if Tag.CONTENT not in tags or tags & {Tag.SOCIAL, Tag.OWN}:
        return Kind.OTHER
    has_subject_first = _opens_with(words, Tag.LINK, Tag.THIRD, Tag.CONTENT, Tag.SMALL)
    is_general = _opens_with(words, Tag.YOU) and _is_on_task(words, task)
    return Kind.ATTEMPT if has_subject_first or is_general else Kind.OTHER


def _without_the_number(text: Text, task: Task) -> Kind:
    """Talk about a problem that offers neither a number nor a method is a sign of trouble."""
    if Tag.SOCIAL in text.tags or not _is_on_task(text.words, task):
        return Kind.OTHER
    return Kind.STUCK if text.tags & {Tag.NO, Tag.TOPIC, Tag.SELF} else Kind.ATTEMPT


def _is_on_task(words: Sequence[Word], task: Task) -> bool:
    named = [*_with(words, Tag.CONTENT), *_with(words, Tag.NUMBER)]
    return _has(words, Tag.TOPIC, Tag.METHOD, Tag.KNOW) or any(map(task.mentions, named))


def _has_text(words: Sequence[Word], text: str) -> bool:
    return any(word.text == text for word in words)


def _has(words: Sequence[Word], *tags: Tag) -> bool:
    return any(not word.tags.isdisjoint(tags) for word in words)


def _with(words: Sequence[Word], tag: Tag) -> list[Word]:
    return [word for word in words if tag in word.tags]


def _opens_with(words: Sequence[Word], *tags: Tag) -> bool:
    for word in words:
        if not word.tags.isdisjoint(tags):
            return True
        if word.tags.isdisjoint(_LEAD_IN):
            break
    return False


def _has_aside(words: Sequence[Word], task: Task) -> bool:
    return not all(map(task.mentions, _with(words, Tag.ASIDE)))


def _has_foreign_content(words: Sequence[Word], task: Task) -> bool:
    """Whether a word brings up something that the task does not."""
    return any(
        word.tags.isdisjoint({Tag.METHOD, Tag.LABEL})
        and not task.mentions(word)
        and not (len(word.text) == 1 and word.text.isascii())
        for word in _with(words, Tag.CONTENT)
    )
