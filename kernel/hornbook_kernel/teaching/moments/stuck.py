"""Whether a clause says that the learner cannot go on (MOM-10)."""

from hornbook_kernel.teaching.moments.phrases import Clause, Tag
from hornbook_kernel.teaching.moments.task import Task
from hornbook_kernel.teaching.moments.words import (
    NEAR,
    PERSONAL,
    after,
    before,
    denies_knowing,
    has,
    has_aside,
    has_foreign_content,
    is_on_task,
    opens_with,
)


def is_stuck(clause: Clause, task: Task) -> bool:
    words = clause.words
    if has(words[:NEAR], Tag.THIRD) and clause.tags.isdisjoint({*PERSONAL, Tag.LOST}):
        return False
    if clause.tags <= {Tag.PAUSE, Tag.FILLER}:
        return Tag.PAUSE in clause.tags and task.is_open
    if Tag.HINT in clause.tags and _asks_for_help(clause, task):
        return True
    return any(_shows_trouble(clause, at, task) for at in range(len(words)))


def _shows_trouble(clause: Clause, at: int, task: Task) -> bool:
    words = clause.words
    tags = words[at].tags
    if Tag.LOST in tags:
        return not has_aside(after(words, at), task) and (
            Tag.SELF in clause.tags or not has(before(words, at, 1), Tag.THIRD)
        )
    if Tag.NO in tags and denies_knowing(words, at):
        return not has(before(words, at), Tag.YOU)
    return Tag.TROUBLE in tags and _is_own_trouble(clause, at, task)


def _asks_for_help(clause: Clause, task: Task) -> bool:
    tags = clause.tags
    if Tag.MEANING in tags or (Tag.SOCIAL in tags and tags.isdisjoint({Tag.AUX, Tag.WANT})):
        return False
    if (not task.is_open and Tag.SOCIAL in tags) or has_aside(clause.words, task):
        return False
    is_addressed = tags & {Tag.SELF, Tag.YOU, Tag.PRESS, Tag.WANT, Tag.TELL, Tag.AUX}
    return bool(is_addressed) or task.wants_number or not has_foreign_content(clause.words, task)


def _is_own_trouble(clause: Clause, at: int, task: Task) -> bool:
    """Whether the trouble is the learner's: `im lost` is, and `the lost city` is not."""
    following = after(clause.words, at, 1)
    is_belonging = has(following, Tag.OWN) and not is_on_task(after(clause.words, at), task)
    if is_belonging or has_aside(clause.words, task):
        return False
    if opens_with(clause.words, Tag.REASON) and not task.wants_number:
        return False
    if Tag.SELF in clause.tags or Tag.YOU in clause.tags:
        return Tag.SELF in clause.tags
    if task.mentions(clause.words[at]) and len(clause.words) < NEAR:
        return False
    return not has(following, Tag.CONTENT) or task.wants_number
