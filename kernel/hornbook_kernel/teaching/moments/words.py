"""Small tests on a run of tagged words, shared by the rules for every kind of message."""

from collections.abc import Sequence
from typing import Final

from hornbook_kernel.teaching.moments.phrases import Tag, Text, Word
from hornbook_kernel.teaching.moments.task import Task

NEAR: Final = 3
"""How many words away one word still bears on another."""

LEAD_IN: Final = frozenset({Tag.FILLER, Tag.PAUSE, Tag.SOCIAL, Tag.PRESS, Tag.YES, Tag.LOST})
HELPLESS: Final = frozenset({Tag.LOST, Tag.HINT, Tag.TROUBLE})
PERSONAL: Final = frozenset({Tag.SELF, Tag.OWN})


def before(words: Sequence[Word], at: int, count: int = NEAR) -> Sequence[Word]:
    return words[max(0, at - count) : at]


def after(words: Sequence[Word], at: int, count: int = NEAR) -> Sequence[Word]:
    return words[at + 1 : at + 1 + count]


def has(words: Sequence[Word], *tags: Tag) -> bool:
    for word in words:  # noqa: SIM110, since `any` takes three times as long for a few words.
        if not word.tags.isdisjoint(tags):
            return True
    return False


def tagged(words: Sequence[Word], tag: Tag) -> list[Word]:
    return [word for word in words if tag in word.tags]


def opens_with(words: Sequence[Word], *tags: Tag) -> bool:
    """Whether the first word after any lead-in, such as `ok so`, has one of the tags."""
    for word in words:
        if not word.tags.isdisjoint(tags):
            return True
        if word.tags.isdisjoint(LEAD_IN):
            break
    return False


def denies_knowing(words: Sequence[Word], at: int) -> bool:
    """Whether the word is half of a negated verb of knowing, in either order."""
    tags = words[at].tags
    if Tag.NO not in tags and Tag.KNOW not in tags:
        return False
    near = [*before(words, at), *after(words, at)]
    return has(near, Tag.KNOW if Tag.NO in tags else Tag.NO)


def is_about_others(text: Text) -> bool:
    """Whether the text speaks only of other people, as an answer about a story does."""
    return Tag.THIRD in text.tags and text.tags.isdisjoint({Tag.YOU, *PERSONAL})


def has_aside(words: Sequence[Word], task: Task) -> bool:
    """Whether a word is about life outside the task. A word that the task uses is not."""
    return not all(map(task.mentions, tagged(words, Tag.ASIDE)))


def has_foreign_content(words: Sequence[Word], task: Task) -> bool:
    """Whether a word brings up something that the task does not. A lone letter is a variable."""
    return any(
        word.tags.isdisjoint({Tag.METHOD, Tag.LABEL, Tag.TOPIC})
        and not task.mentions(word)
        and not (len(word.text) == 1 and word.text.isascii())
        for word in tagged(words, Tag.CONTENT)
    )


def has_given_number(words: Sequence[Word], task: Task) -> bool:
    return any(map(task.mentions, tagged(words, Tag.NUMBER)))


def is_on_task(words: Sequence[Word], task: Task) -> bool:
    if has(words, Tag.TOPIC, Tag.METHOD, Tag.KNOW) or has_given_number(words, task):
        return True
    return any(map(task.mentions, tagged(words, Tag.CONTENT)))
