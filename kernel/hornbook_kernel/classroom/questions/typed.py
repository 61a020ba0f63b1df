"""Whether a typed text is an accepted answer (QUES-12 to QUES-16).

Mathematics is read and compared by `answers`, so a box and a chat agree on what a response means.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from hornbook_kernel.answers import in_digits, judge_turn, offered_value
from hornbook_kernel.answers.attempts import may_be_the_measure
from hornbook_kernel.answers.key import is_code, read_key
from hornbook_kernel.answers.maths import LONGEST_MATHS, Maths, Verdict, compare, parse
from hornbook_kernel.answers.tokens import words_of
from hornbook_kernel.classroom.questions.items import BLANK, Item
from hornbook_kernel.values import length, trim
from hornbook_kernel.values.bounds import line

_RAISED: Final = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
# What a phone's keyboard, or a word processor, puts in place of what was typed.
_AS_TYPED: Final = str.maketrans("‘’“”−–", "''\"\"--")
_CLOSING_MARKS: Final = ".!。！"
_ONLY_LETTERS: Final = re.compile(r"[A-Za-z]+|[A-Za-z](?:[\s,;]+[A-Za-z])*")
_WORD: Final = re.compile(r"[^\W\d_]{3}")
_NEEDLESS_SPACE: Final = re.compile(r"(?<![0-9]) | (?![0-9])")


class Match(NamedTuple):
    verdict: Verdict
    advice: str = ""
    """The part of the wording, under `questions`, that says what to do next."""

    @property
    def is_close(self) -> bool:
        """Whether it has advice that is given only to a response at or near the key."""
        return self.advice not in ("", "letters") and not self.advice.startswith("type_")


_RIGHT: Final = Match(Verdict.SAME)
_WRONG: Final = Match(Verdict.DIFFERENT)


def match_typed(item: Item, typed: str, accepted: Sequence[str]) -> Match:
    """Give the text's best match with any of the accepted entries."""
    if not (typed := trim(typed)):
        return _WRONG
    found = [_match_entry(item, typed, entry) for entry in accepted]
    matches = [each for each in found if each] or [_WRONG]
    return min(matches, key=_rank)


def _rank(match: Match) -> int:
    """Rank a match, the best first (QUES-16).

    A text that is surely different from one entry outranks one that cannot be compared with
    another.
    """
    if match.verdict is Verdict.UNKNOWN:
        return 2 if match.is_close else 4
    return {Verdict.SAME: 0, Verdict.UNFINISHED: 1, Verdict.DIFFERENT: 3}[match.verdict]


def _match_entry(item: Item, typed: str, entry: str) -> Match | None:
    """Match a text with one entry.

    Gives None if the entry is a number in words and the text is not the same.
    """
    if item.tolerance or not is_code(entry):
        return _match_value(item, typed, entry)
    mine, code = _normal(typed, item.case).replace(" ", ""), entry.replace(" ", "")
    if mine == code:
        return _RIGHT
    if mine.isascii() and mine.isdigit() and mine.lstrip("0") != code.lstrip("0"):
        return _WRONG
    match = _match_value(item, typed, entry)
    is_equal = match is not None and match.verdict in (Verdict.SAME, Verdict.UNFINISHED)
    if is_equal and read_key(entry, "").lacks_digits(typed):
        return Match(Verdict.UNFINISHED, "form")
    return match


def _match_value(item: Item, typed: str, entry: str) -> Match | None:
    """None when the entry is a number in words, which says nothing of any other response."""
    is_same_text = _normal(typed, item.case) == _normal(entry, item.case)
    if not (key := _read_entry(item, entry)):
        if is_same_text:
            return _RIGHT
        spoken = parse(in_digits(entry, item.locale), item.locale)
        return None if spoken and spoken.is_plain else _match_text(item, typed, entry)
    match = _match_maths(item, typed, key)
    return _RIGHT if is_same_text and match.verdict is not Verdict.DIFFERENT else match


def _match_text(item: Item, typed: str, entry: str) -> Match:
    """Match a text with an entry that is not mathematics (QUES-13).

    Spelling counts, but extra words around the answer do not use up a try.
    """
    mine, wanted = _normal(typed, item.case), _normal(entry, item.case)
    if mine.rstrip(_CLOSING_MARKS) == wanted:
        return _RIGHT
    has_number = _has_digit(entry) and not item.case
    is_inside = re.search(rf"(?<!\S){re.escape(wanted)}(?![^\s.,!?])", mine)
    if len(typed) > LONGEST_MATHS or not (has_number or (is_inside and " " not in wanted)):
        return _WRONG
    verdict = judge_turn(entry, item.prompt, typed, item.locale.tag)
    if not has_number:
        return Match(Verdict.UNKNOWN, "alone") if verdict == "right" else _WRONG
    number = parse(in_digits(typed, item.locale), item.locale)
    if verdict == "right" and ((number and number.is_plain) or words_of(typed) == words_of(entry)):
        return _RIGHT
    return Match(Verdict.UNKNOWN, "form") if verdict in ("right", "unsure") else _WRONG


def _read_entry(item: Item, entry: str) -> Maths | None:
    """Read an entry as mathematics, or give None.

    An entry in words may be there for its spelling, and single letters may name choices.
    """
    if _ONLY_LETTERS.fullmatch(entry):
        return None
    key = parse(entry, item.locale)
    if key is None and _has_digit(entry):
        return parse(in_digits(entry, item.locale), item.locale)
    return key


def _match_maths(item: Item, typed: str, key: Maths) -> Match:
    question = BLANK.sub(" __ ", item.prompt)
    kind = "number" if key.kind == "equation" and key.value is not None else key.kind
    advice = f"type_{kind}"
    for response in filter(None, _readings(item, typed, key)):
        found = compare(key, response, question, tolerance=item.tolerance, keeps_case=item.case)
        if found.verdict is Verdict.SAME and key.is_plain and _repeats_words(item, typed):
            return Match(Verdict.UNFINISHED, "digits")
        if found.verdict is Verdict.DIFFERENT and _may_be_right_in_words(item, typed, key):
            return Match(Verdict.UNKNOWN, "digits")
        if found.verdict is Verdict.DIFFERENT and _may_be_in_another_form(item, typed, key):
            return Match(Verdict.UNKNOWN, "form")
        if found.verdict is not Verdict.UNKNOWN:
            return Match(*found)
        if found.advice and (found.advice != "letters" or kind != "number"):
            advice = found.advice
    return Match(Verdict.UNKNOWN, advice)


def _readings(item: Item, typed: str, key: Maths) -> Iterator[Maths | None]:
    """Give the three ways to read a response as mathematics, in order (QUES-14)."""
    if len(typed) <= LONGEST_MATHS:
        yield parse(typed, item.locale, key.letters)
        yield parse(in_digits(typed, item.locale, key), item.locale, key.letters)
        yield parse(offered_value(typed, item.locale, key) or "", item.locale, key.letters)


def _may_be_right_in_words(item: Item, typed: str, key: Maths) -> bool:
    """Say whether the words may mean the key, as "fivty six" may mean 56.

    Such a response does not use up a try.
    """
    if not _WORD.search(typed) or not (key.is_plain or key.kind == "list"):
        return False
    verdict = judge_turn(key.text, item.prompt, typed, item.locale.tag)
    is_read = parse(typed, item.locale, key.letters) is not None
    return verdict == "right" or (verdict == "unsure" and not is_read)


def _may_be_in_another_form(item: Item, typed: str, key: Maths) -> bool:
    """Say whether the text may be the key in another form, as "150" is for £1.50."""
    return may_be_the_measure(typed, read_key(key.text, item.prompt, item.locale.tag))


def _repeats_words(item: Item, typed: str) -> bool:
    """Say whether the text is taken from the prompt, as "twenty" is from "Write twenty"."""
    words = rf"\b{re.escape(typed.lower())}\b"
    return not _has_digit(typed) and bool(re.search(words, item.prompt.lower()))


def _has_digit(text: str) -> bool:
    return any(character.isnumeric() and not character.isalpha() for character in text)


def _normal(text: str, keeps_case: bool) -> str:
    # NFKC alone would make 2³ the same as 23.
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text)).translate(_AS_TYPED)
    text = line(text.replace("$$", ""), length(text))
    if _has_digit(text):
        text = _NEEDLESS_SPACE.sub("", text)
    return text if keeps_case else text.lower()
