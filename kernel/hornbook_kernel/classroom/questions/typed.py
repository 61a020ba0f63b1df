"""Whether a typed text is an accepted answer (QUES-12 to QUES-16).

Mathematics is read and compared by `answers`, so a box and a chat agree on what a response means.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Final, NamedTuple

from hornbook_kernel.answers import in_digits, offered_value
from hornbook_kernel.answers.maths import LONGEST_MATHS, Maths, Verdict, compare, parse
from hornbook_kernel.classroom.questions.items import BLANK, Item
from hornbook_kernel.values import length, trim
from hornbook_kernel.values.bounds import line

_RAISED: Final = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
# What a phone's keyboard, or a word processor, puts in place of what was typed.
_AS_TYPED: Final = str.maketrans("‘’“”−–", "''\"\"--")
_ONLY_LETTERS: Final = re.compile(r"[A-Za-z](?:[\s,;]+[A-Za-z])*")
_NEEDLESS_SPACE: Final = re.compile(r"(?<![0-9]) | (?![0-9])")


class Match(NamedTuple):
    verdict: Verdict
    advice: str = ""
    """The part of the wording, under `questions`, that says what to do next."""


_RIGHT: Final = Match(Verdict.SAME)
_WRONG: Final = Match(Verdict.DIFFERENT)


def match_typed(item: Item, typed: str, accepted: Sequence[str]) -> Match:
    """The best that the text does against any accepted entry."""
    if not (typed := trim(typed)):
        return _WRONG
    found = [_match_entry(item, typed, entry) for entry in accepted]
    matches = [each for each in found if each] or [_WRONG]
    return min(matches, key=_rank)


def _rank(match: Match) -> int:
    """Another kind of thing than one entry may still be surely not another entry."""
    if match.verdict is Verdict.UNKNOWN:
        return 4 if match.advice.startswith("type_") else 2
    return {Verdict.SAME: 0, Verdict.UNFINISHED: 1, Verdict.DIFFERENT: 3}[match.verdict]


def _match_entry(item: Item, typed: str, entry: str) -> Match | None:
    """None when the entry is a number in words, which says nothing of any other response."""
    is_same_text = _normal(typed, item.case) == _normal(entry, item.case)
    if not (key := _read_entry(item, entry)):
        if is_same_text:
            return _RIGHT
        spoken = parse(in_digits(entry, item.locale), item.locale)
        return None if spoken and spoken.is_plain else _WRONG
    match = _match_maths(item, typed, key)
    return _RIGHT if is_same_text and match.verdict is not Verdict.DIFFERENT else match


def _read_entry(item: Item, entry: str) -> Maths | None:
    """An entry in words may be there for its spelling, and letters alone may name choices."""
    if _ONLY_LETTERS.fullmatch(entry):
        return None
    key = parse(entry, item.locale)
    if key is None and _has_digit(entry):
        return parse(in_digits(entry, item.locale), item.locale)
    return key


def _match_maths(item: Item, typed: str, key: Maths) -> Match:
    unreadable = Match(Verdict.UNKNOWN, f"type_{_kind_to_type(key)}")
    if not (response := _read_response(item, typed, key)):
        return unreadable
    question = BLANK.sub(" __ ", item.prompt)
    found = compare(key, response, question, tolerance=item.tolerance, keeps_case=item.case)
    if found.verdict is Verdict.UNKNOWN and not found.advice:
        return unreadable
    is_spoken = found.verdict is Verdict.SAME and key.is_plain and not _has_digit(typed)
    if is_spoken and re.search(rf"\b{re.escape(typed.lower())}\b", item.prompt.lower()):
        return Match(Verdict.UNFINISHED, "digits")
    return Match(*found)


def _kind_to_type(key: Maths) -> str:
    return "number" if key.kind == "equation" and key.value is not None else key.kind


def _read_response(item: Item, typed: str, key: Maths) -> Maths | None:
    if len(typed) > LONGEST_MATHS:
        return None
    locale, letters = item.locale, key.letters
    if response := parse(typed, locale, letters) or parse(
        in_digits(typed, locale), locale, letters
    ):
        return response
    offered = offered_value(typed, locale, key)
    return parse(offered, locale, letters) if offered else None


def _has_digit(text: str) -> bool:
    return any(character.isnumeric() and not character.isalpha() for character in text)


def _normal(text: str, keeps_case: bool) -> str:
    # NFKC alone would make 2³ the same as 23.
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text)).translate(_AS_TYPED)
    text = line(text, length(text))
    if _has_digit(text):
        text = _NEEDLESS_SPACE.sub("", text)
    return text if keeps_case else text.lower()
