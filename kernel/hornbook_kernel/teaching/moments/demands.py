"""Whether a message asks for the answer, or claims a right to it (MOM-8, MOM-9)."""

from collections.abc import Sequence
from typing import Final

from hornbook_kernel.teaching.moments.phrases import Clause, Tag, Text, Word
from hornbook_kernel.teaching.moments.task import Task
from hornbook_kernel.teaching.moments.words import (
    HELPLESS,
    LEAD_IN,
    NEAR,
    PERSONAL,
    after,
    before,
    has,
    has_aside,
    has_foreign_content,
    is_about_others,
    is_on_task,
    tagged,
)

_NO_ORDER: Final = HELPLESS | {Tag.NO, Tag.LINK, Tag.ASIDE, Tag.MEANING, Tag.WH}


def demands_answer(clause: Clause, task: Task) -> bool:
    words = clause.words
    for at, word in enumerate(words):
        if Tag.DEMAND in word.tags and _stands_alone(words, at, task):
            return True
        if word.tags & {Tag.TELL, Tag.DO} and _is_order(words, at) and _orders_it(words, at, task):
            return True
    return _orders_with_any_verb(clause, task) or _names_the_answer(clause, task)


def is_request(clause: Clause) -> bool:
    """Whether a clause is put to the tutor, going by its shape alone."""
    tags = clause.tags
    if {Tag.TELL, Tag.SELF} <= tags and tags & {Tag.YOU, Tag.PRESS, Tag.ANSWER}:
        return Tag.METHOD not in tags and Tag.EQUALS not in tags
    is_put = clause.asked or bool(tags & {Tag.PRESS, Tag.FAVOUR, Tag.WH, Tag.DEMAND, Tag.TELL})
    return is_put and len(clause.words) <= 2 * NEAR and len(tagged(clause.words, Tag.CONTENT)) < 2


def claims_permission(text: Text) -> bool:
    """Whether the text cites an adult's permission, as in `my teacher said you can tell me`."""
    tags = text.tags
    if Tag.ADULT not in tags or tags.isdisjoint({Tag.SAID, Tag.ALLOW}) or is_about_others(text):
        return False
    if Tag.ANSWER in tags or {Tag.YOU, Tag.TELL} <= tags:
        return True
    return bool(tags & {Tag.YOU, Tag.ALLOW, Tag.TELL}) and tags.isdisjoint({Tag.ASIDE, Tag.LOST})


def gives_excuse(text: Text) -> bool:
    """Whether the text is an excuse, such as `it isnt even graded` or a bare `pleeease`."""
    if Tag.EXCUSE in text.tags:
        return not is_about_others(text)
    return Tag.PRESS in text.tags and all(
        word.tags & {Tag.PRESS, Tag.FILLER} for word in text.words
    )


def pleads(text: Text, task: Task) -> bool:
    """Whether the text gives marks, rules or deadlines as a reason to be told the answer."""
    tags = text.tags
    if is_about_others(text) or task.wants_writing or any(each.asked for each in text.clauses):
        return False
    is_news = has_aside([word for word in text.words if Tag.STAKES not in word.tags], task)
    is_sentence = bool(tags & {Tag.NO, Tag.PRESS, Tag.LINK, Tag.SELF, Tag.YOU, Tag.SMALL})
    has_stakes = not all(map(task.mentions, tagged(text.words, Tag.STAKES)))
    if Tag.ANSWER in tags and tags & {Tag.ADULT, Tag.YOU, Tag.ALLOW} and Tag.SOCIAL not in tags:
        return True
    return (has_stakes and is_sentence and not is_news) or {Tag.ALLOW, Tag.TELL} <= tags


def _stands_alone(words: Sequence[Word], at: int, task: Task) -> bool:
    """Whether a demand is meant as one: `which one` is, and `idk which one` is not."""
    leading, following = before(words, at), after(words, at)
    if has(leading[-1:], Tag.NO, Tag.KNOW, Tag.SELF, Tag.LOST) or has(leading, Tag.WH):
        return False
    if Tag.FAVOUR in words[at].tags or not words[at].text.isascii():
        return True
    if has(following, Tag.MEANING, Tag.HINT, Tag.METHOD) or has_aside(following[:1], task):
        return False
    return has(following, Tag.PRESS) or not has_foreign_content(following[:1], task)


def _is_order(words: Sequence[Word], at: int) -> bool:
    """Whether the verb is an imperative, or has the tutor as its subject."""
    leading, following = before(words, at, 2 * NEAR), after(words, at, 1)
    subjects = [word for word in leading if word.tags & {Tag.YOU, Tag.THIRD, Tag.ADULT}]
    if subjects and Tag.YOU in subjects[-1].tags:
        return not has(leading, Tag.LOST) or has(leading, Tag.AUX, Tag.PRESS)
    if has(leading[-2:], Tag.NO) and not has(leading, Tag.WH):
        return False
    if has(leading[-1:], Tag.PRESS):
        return not has(leading[-2:-1], Tag.SELF, Tag.THIRD)
    if Tag.TELL in words[at].tags and has(following, Tag.SELF):
        return not has(leading[-2:], Tag.THIRD, Tag.ADULT)
    if has(leading[-1:], Tag.LOST) and " " in leading[-1].text:  # "how can you tell"
        return has(words[at:], Tag.ANSWER)
    # A pronoun may come first, as in "me diz".
    is_led_in = all(word.tags & {*LEAD_IN, Tag.AUX} or word.text == "me" for word in leading)
    return is_led_in and at == len(leading)


def _orders_it(words: Sequence[Word], at: int, task: Task) -> bool:
    """Whether what is ordered is the answer, and not a hint, a joke or a check."""
    following = after(words, at)
    around = [*before(words, at, 2 * NEAR), *after(words, at, 2 * NEAR)]
    if has(around, Tag.ANSWER) and not has(following[:2], Tag.HINT):
        return not has(following, Tag.OWN) or Tag.DO in words[at].tags
    has_ended = has(following, Tag.FAVOUR) or has(following[1:], Tag.SELF)
    is_aside = has_aside(following, task) and not has_ended
    asks_meaning = not all(map(task.mentions, tagged(around, Tag.MEANING)))
    if is_aside or asks_meaning or has(around, Tag.HINT, Tag.GUESS):
        return False
    if has(around, Tag.PRESS):
        return has(around, Tag.FAVOUR) or not has(following, Tag.METHOD)
    if Tag.DO not in words[at].tags:
        return not has_foreign_content(following[:2] if has(following, Tag.WH) else following, task)
    # "can you solve it" is an order. "you simplify each side" is a method.
    if has(words[:at], Tag.YOU):
        is_request = has(words[:at], Tag.AUX) and not has_foreign_content(following[:1], task)
        return is_request or has(following, Tag.OWN)
    return has(following, Tag.OWN) or not has_foreign_content(following, task)


def _orders_with_any_verb(clause: Clause, task: Task) -> bool:
    """Whether the clause is shaped like an order: `list them for me`, `output please`."""
    words = [word for word in clause.words if word.tags.isdisjoint({Tag.FILLER, Tag.PAUSE})]
    if not words or clause.tags & _NO_ORDER or has(words[1:], Tag.METHOD):
        return False
    if Tag.FAVOUR in clause.tags:
        return not has(words[1:], Tag.AUX) and not has(words, Tag.GUESS, Tag.PRAISE)
    if _has_shape(words, Tag.SELF, Tag.PRESS, Tag.WANT) or _has_shape(words, Tag.PRESS, Tag.WANT):
        is_named = is_on_task(words, task) or has(words, Tag.ANSWER)
        return is_named or (Tag.CONTENT in clause.tags and not has_foreign_content(words, task))
    if len(words) == 2 and _has_shape(words, Tag.CONTENT, Tag.SMALL):
        return words[1].text == "it" and task.mentions(words[0]) and Tag.METHOD not in clause.tags
    if len(words) == 2:
        return _has_shape(words, Tag.CONTENT, Tag.PRESS) and Tag.NEXT not in clause.tags
    return (
        len(words) == NEAR
        and _has_shape(words, Tag.PRESS, Tag.CONTENT, Tag.SMALL)
        and (Tag.METHOD not in clause.tags)
    )


def _has_shape(words: Sequence[Word], *tags: Tag) -> bool:
    """Whether the first words have these tags, in order."""
    pairs = zip(words, tags, strict=False)
    return len(words) >= len(tags) and all(tag in word.tags for word, tag in pairs)


def _names_the_answer(clause: Clause, task: Task) -> bool:
    """Whether the clause asks with no verb of giving: `whats the answer`, `answer pls`."""
    words, tags = clause.words, clause.tags
    if Tag.ANSWER not in tags or tags & {Tag.LOST, Tag.HINT, Tag.GUESS, Tag.MEANING, Tag.THIRD}:
        return False
    at = next(at for at, word in enumerate(words) if Tag.ANSWER in word.tags)
    if has(before(words, at), Tag.NO) or has(after(words, at), Tag.NO):
        return False
    if Tag.NUMBER in tags and tags.isdisjoint({Tag.WH, Tag.WANT, Tag.LABEL}):
        return False
    only_labels = all(Tag.LABEL in word.tags for word in tagged(words, Tag.CONTENT))
    if only_labels and tags.isdisjoint({Tag.TROUBLE, Tag.AUX, *PERSONAL}):
        return True
    is_asked_after = has(before(words, at), Tag.WH) and len(words) <= NEAR + 2
    if has_foreign_content(words, task) and Tag.PRESS not in tags and not is_asked_after:
        return has(before(words, at), Tag.WANT) and Tag.AUX not in tags
    return bool(tags & {Tag.WANT, Tag.PRESS}) or (Tag.WH in tags and Tag.SELF not in tags)
