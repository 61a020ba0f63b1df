"""Whether a clause puts an answer forward, or only mentions a number (MOM-6, MOM-7)."""

from collections.abc import Sequence
from typing import Final

from hornbook_kernel.teaching.moments.phrases import Clause, Tag, Word
from hornbook_kernel.teaching.moments.task import Task
from hornbook_kernel.teaching.moments.words import (
    HELPLESS,
    LEAD_IN,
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

_REACH: Final = 12
# After one of these, a number is talked about and is no longer put forward.
_FRAMES: Final = HELPLESS | {
    *(Tag.WH, Tag.TELL, Tag.DO, Tag.DEMAND, Tag.WANT),
    *(Tag.EXCUSE, Tag.ADULT, Tag.ASIDE, Tag.OWN),
}
_SHRUGS: Final = frozenset({Tag.LOST, Tag.TROUBLE, Tag.KNOW, Tag.NO})
_BETWEEN_SHRUG_AND_GUESS: Final = frozenset({Tag.FILLER, Tag.PAUSE, Tag.LINK, Tag.EQUALS})


def offers_answer(clause: Clause, task: Task) -> bool:
    words = clause.words
    return any(
        (Tag.NUMBER in word.tags and _is_value(words, at, task) and _is_offered(words, at, task))
        or (Tag.GUESS in word.tags and _guesses_in_words(words, at, task))
        for at, word in enumerate(words)
    )


def _is_value(words: Sequence[Word], at: int, task: Task) -> bool:
    """Whether the number could be an answer. Those in `page 12` and `2 video games` are not."""
    following = after(words, at)
    if has(before(words, at, 1), Tag.LABEL):
        return False
    if has(following[:1], Tag.MEASURE) and not (task.mentions(following[0]) or len(words) <= 2):
        return False
    return not has_aside(following, task) or has(before(words, at), Tag.EQUALS, Tag.GUESS)


def _is_offered(words: Sequence[Word], at: int, task: Task) -> bool:
    leading, is_new = before(words, at, _REACH), not task.mentions(words[at])
    frames = [place for place in range(len(leading)) if _is_frame(leading, place, task)]
    if not frames:
        return _is_put_forward(leading, after(words, at, NEAR + 1), is_new, task)
    frame, since = leading[frames[-1]], leading[frames[-1] + 1 :]
    is_mild = frame.tags.isdisjoint({Tag.WH, Tag.TELL, Tag.DO, *HELPLESS, *_SHRUGS})
    if has(since, Tag.GUESS) or (is_mild and has(since, Tag.EQUALS, Tag.METHOD)):
        return True
    # "idk 40" and "not sure is it 40", but not "how do i get 40".
    is_shrug = bool(frame.tags & _SHRUGS) and frame.text.count(" ") < 2
    return is_new and is_shrug and all(word.tags & _BETWEEN_SHRUG_AND_GUESS for word in since)


def _is_frame(words: Sequence[Word], at: int, task: Task) -> bool:
    word = words[at]
    if denies_knowing(words, at):
        return True
    if word.tags & {Tag.DO, Tag.TELL, Tag.WANT} and has(words[:at], Tag.THIRD, Tag.CONTENT):
        return False
    if word.tags & {Tag.DO, Tag.TELL} and has(words[:at], Tag.SELF):
        return False
    is_subject_matter = word.tags & {Tag.ADULT, Tag.ASIDE, Tag.TROUBLE} and task.mentions(word)
    return bool(word.tags & _FRAMES) and not is_subject_matter


def _is_put_forward(
    leading: Sequence[Word], following: Sequence[Word], is_new: bool, task: Task
) -> bool:
    around = [*leading, *following]
    if has(around, Tag.GUESS, Tag.EQUALS):
        return True
    if opens_with(leading, Tag.AUX) and has(leading, Tag.SELF, Tag.YOU):
        return False
    # "40 idk" guesses. "the zero is messing me up" and "i get the 3 types confused" do not.
    is_inside = any(word.tags.isdisjoint({*LEAD_IN, Tag.LINK, Tag.NUMBER}) for word in leading)
    is_inside = is_inside or has(following[:1], Tag.TOPIC)
    if is_inside and has(following, *HELPLESS) and not has(leading, Tag.METHOD):
        return False
    if not is_new and has(following, Tag.WH, Tag.NO, Tag.MEANING, *HELPLESS):
        return False
    is_about_life = has(leading, Tag.SELF) and has_foreign_content(around, task)
    return not is_about_life or has(around, Tag.METHOD, Tag.NUMBER, Tag.LINK)


def _guesses_in_words(words: Sequence[Word], at: int, task: Task) -> bool:
    """Whether words that could be an answer follow the guess, as in `idk maybe the liver`."""
    guess = after(words, at, _REACH)
    if has(before(words, at), Tag.WH) or has_aside(guess, task) or has(guess, Tag.LOST, Tag.HINT):
        return False
    if has(guess, Tag.METHOD):
        return not has(guess, Tag.WH, Tag.TROUBLE)
    if task.wants_number or has(guess, Tag.NUMBER) or has(guess[:2], Tag.TROUBLE, *PERSONAL):
        return False
    if task.is_sum and len(guess) >= NEAR and not is_on_task(guess, task):
        return False
    return has(guess, Tag.CONTENT) and not (has(guess[:1], Tag.YOU) and has(guess, Tag.TELL))
