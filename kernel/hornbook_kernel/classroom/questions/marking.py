"""A response as it is read, and its mark (QUES-8 to QUES-11)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Literal

from hornbook_kernel.answers.maths import Verdict
from hornbook_kernel.classroom.questions.choices import LONGEST_ENTRY, Choice
from hornbook_kernel.classroom.questions.items import LONGEST_RESPONSE, Item, in_locale
from hornbook_kernel.classroom.questions.typed import Match, match_typed
from hornbook_kernel.values import Value, as_list, as_text, cut, is_number, to_text, trim
from hornbook_kernel.wording import Wording

_DEFAULT_WORDING: Final = Wording()


@dataclass(frozen=True, slots=True)
class Mark:
    """The mark of one response."""

    response: Value
    """The response as it was read."""
    correct: bool | None
    """None when code cannot tell: the verdict is then `unreadable` or `unmarked`."""
    score: float | None
    """From 0 to 1, or None where `correct` is."""
    verdict: Literal["right", "wrong", "unfinished", "unreadable", "unmarked"]
    """`unfinished` is equal to the key, in another form than the one asked for. `unmarked` is for
    an item that only a person can mark."""
    advice: str = ""
    """For `unfinished` and `unreadable`, a sentence that tells the learner what to type."""
    is_close: bool = False
    """Whether the advice shows that the response is at or near the key. Hold it back in a test."""


def read_response(item: Item, sent: Value) -> Value:
    """Read a response in the form that the item's type takes. Gives null if it does not fit."""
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
            return [_typed(in_locale(item, blank), LONGEST_ENTRY) for blank in blanks]
        case _:
            return _typed(in_locale(item, sent), LONGEST_RESPONSE)


def is_blank(response: Value) -> bool:
    parts = response if isinstance(response, list) else [response]
    return not any(trim(as_text(part)) for part in parts)


def chosen(item: Item, response: Value) -> list[Choice]:
    """The choices that a response names, once it has been read."""
    by_letter = {choice.letter: choice for choice in item.choices}
    letters = response if isinstance(response, list) else [response]
    return [by_letter[letter] for letter in map(as_text, letters) if letter in by_letter]


def mark(item: Item, sent: Value, wording: Wording = _DEFAULT_WORDING) -> Mark:
    response = read_response(item, sent)
    if not item.gradable:
        return Mark(response, None, None, "unmarked")
    if item.accepted:
        return _mark_typed(item, response, wording)
    return _scored(response, _SCORES[item.type](item, response))


def _scored(response: Value, score: float) -> Mark:
    return Mark(response, score == 1, score, "right" if score == 1 else "wrong")


def _mark_typed(item: Item, response: Value, wording: Wording) -> Mark:
    """Mark the texts of a `fill`, `short` or `cloze` item (QUES-10)."""
    texts = map(as_text, response if isinstance(response, list) else [response])
    matches = [match_typed(item, *each) for each in zip(texts, item.accepted, strict=True)]
    verdicts = [match.verdict for match in matches]
    score = verdicts.count(Verdict.SAME) / len(verdicts)
    if Verdict.UNKNOWN in verdicts:
        unknown = (at for at, verdict in enumerate(verdicts) if verdict is Verdict.UNKNOWN)
        place = min(unknown, key=lambda at: matches[at].is_close)
        advice = _advice(matches, place, wording)
        return Mark(response, None, None, "unreadable", advice, matches[place].is_close)
    if Verdict.UNFINISHED in verdicts and Verdict.DIFFERENT not in verdicts:
        advice = _advice(matches, verdicts.index(Verdict.UNFINISHED), wording)
        return Mark(response, False, score, "unfinished", advice, is_close=True)
    return _scored(response, score)


def _advice(matches: list[Match], place: int, wording: Wording) -> str:
    advice = wording(f"questions.{matches[place].advice}")
    return wording("questions.blank", number=place + 1, advice=advice) if matches[1:] else advice


def _typed(value: Value, most: int) -> str:
    return cut(to_text(value) if is_number(value) else as_text(value), most)


def _net_picks(item: Item, response: Value) -> float:
    net = sum(1 if choice in item.right else -1 for choice in chosen(item, response))
    return max(net, 0) / len(item.right)


def _share_in_place(item: Item, response: Value) -> float:
    # By text, since a learner cannot tell two choices apart that read the same.
    pairs = zip(chosen(item, response), item.right, strict=False)
    return sum(one.text == other.text for one, other in pairs) / len(item.right)


_SCORES: Final[dict[str, Callable[[Item, Value], float]]] = {
    "single": _net_picks,
    "multiple": _net_picks,
    "order": _share_in_place,
}
