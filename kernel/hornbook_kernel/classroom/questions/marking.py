"""A response as it is read, and its mark (QUES-8 to QUES-12)."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.answers.question import read_question
from hornbook_kernel.classroom.questions.choices import LONGEST_ENTRY, Choice
from hornbook_kernel.classroom.questions.items import BLANK, LONGEST_RESPONSE, Item
from hornbook_kernel.classroom.questions.numbers import same_number
from hornbook_kernel.values import Value, as_list, as_text, cut, is_number, length, to_text, trim
from hornbook_kernel.values.bounds import line

_RAISED: Final = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
# What a phone's keyboard, or a word processor, puts in place of what was typed.
_AS_TYPED: Final = str.maketrans("‘’“”−–", "''\"\"--")


@dataclass(frozen=True, slots=True)
class Mark:
    """`correct` and `score` are None for an item that only a person can mark."""

    response: Value
    correct: bool | None
    score: float | None


def read_response(item: Item, sent: Value) -> Value:
    """A letter, letters, a text or texts, as the item's type takes. Null if it is none of them."""
    letters = [choice.letter for choice in item.choices]
    match item.type:
        case "single":
            return sent if sent in letters else None
        case "multiple":
            return [letter for letter in letters if letter in as_list(sent)]
        case "order":
            return sent if sorted(map(as_text, as_list(sent))) == letters else None
        case "cloze":
            blanks = [*as_list(sent), *[""] * len(item.accepted)][: len(item.accepted)]
            return [_typed(blank, LONGEST_ENTRY) for blank in blanks]
        case _:
            return _typed(sent, LONGEST_RESPONSE)


def is_blank(response: Value) -> bool:
    parts = response if isinstance(response, list) else [response]
    return not any(trim(as_text(part)) for part in parts)


def chosen(item: Item, response: Value) -> list[Choice]:
    """The choices that a response names, once it has been read."""
    by_letter = {choice.letter: choice for choice in item.choices}
    letters = response if isinstance(response, list) else [response]
    return [by_letter[letter] for letter in map(as_text, letters) if letter in by_letter]


def mark(item: Item, sent: Value) -> Mark:
    response = read_response(item, sent)
    if not item.gradable:
        return Mark(response, None, None)
    score = _SCORES.get(item.type, _share_matching)(item, response)
    return Mark(response, score == 1, score)


def _typed(value: Value, most: int) -> str:
    return cut(to_text(value) if is_number(value) else as_text(value), most)


def _net_picks(item: Item, response: Value) -> float:
    net = sum(1 if choice in item.right else -1 for choice in chosen(item, response))
    return max(net, 0) / len(item.right)


def _share_in_place(item: Item, response: Value) -> float:
    # By text, since a learner cannot tell two choices apart that read the same.
    pairs = zip(chosen(item, response), item.right, strict=False)
    return sum(one.text == other.text for one, other in pairs) / len(item.right)


def _share_matching(item: Item, response: Value) -> float:
    question = read_question(BLANK.sub(" ", item.prompt))

    def matches(typed: str, accepted: Sequence[str]) -> bool:
        plain = _normal(typed, item.case)
        return bool(plain) and any(
            plain == _normal(entry, item.case)
            or same_number(typed, entry, item.tolerance, question)
            for entry in accepted
        )

    texts = map(as_text, response if isinstance(response, list) else [response])
    return sum(map(matches, texts, item.accepted)) / len(item.accepted)


def _normal(text: str, keeps_case: bool) -> str:
    # NFKC alone would make 2³ the same as 23.
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text)).translate(_AS_TYPED)
    text = line(text, length(text))
    return text if keeps_case else text.lower()


_SCORES: Final[dict[str, Callable[[Item, Value], float]]] = {
    "single": _net_picks,
    "multiple": _net_picks,
    "order": _share_in_place,
}
