"""Decimals, fractions and mixed numbers, in digits or in words (ANS-4 to ANS-6).

Each method takes a place among the tokens, and gives what stands there with the place after it.
"""

from fractions import Fraction
from typing import Final, NamedTuple

from hornbook_kernel.answers.number_words import first_words, longest_name, past_hyphen, read_whole
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import UNSPACED
from hornbook_kernel.answers.tokens import Passage

_OPENERS: Final = frozenset({"a", "an", "frac", "point"})
_AFTER_A_PLAIN_NUMERAL: Final = frozenset({"", *".,;:!?()+*÷^=<>$%"})
_ONE: Final = Fraction(1)
_MOST_DECIMALS: Final = 29
_LOOKAHEAD: Final = 8


class Number(NamedTuple):
    value: Fraction
    end: int
    written: tuple[int, ...] = ()
    """A fraction's numbers as they stood: (6, 8) for 6/8, (2, 1, 4) for 2 1/4."""
    other: Fraction | None = None


class NumberReader:
    """Finds the number, without its sign or unit, that starts at a token."""

    def __init__(self, passage: Passage) -> None:
        self._tokens = passage.tokens
        self._first_words = first_words()
        self._own = self._language = passage.language
        self.words = [token.text for token in passage.tokens] + [""] * _LOOKAHEAD

    def starts(self) -> set[str]:
        """Give the words of the passage at which a number may start."""
        return {
            word
            for word in set(self.words)
            if word[-1:].isdigit() or word in _OPENERS or word in self._first_words
        }

    def read(self, at: int) -> Number | None:
        word = self.words[at]
        owners = first_words().get(word, ())
        if word[-1:].isdigit() and self.words[at + 1] in _AFTER_A_PLAIN_NUMERAL:
            return self._cardinal(at)
        if word[-1:].isdigit() or word in _OPENERS or self._own in owners:
            self._language = self._own
            return self._scaled(at)
        # A tutor that is asked for the answer in Spanish may give just the number in Spanish.
        found = []
        for language in () if word in self._own.known else owners:
            self._language = language
            if (word,) not in language.listed("articles") and (word,) not in language.parts:
                found.append(self._scaled(at))
        return max(filter(None, found), key=lambda number: number.end, default=None)

    def is_ordinary_word(self, at: int, end: int) -> bool:
        """Whether a number word is an article ("una pista"), or part of a word (三角形)."""
        word, following = self.words[at], self.words[end]
        if end > at + 1 or not following.isalpha() or word[-1].isdigit():
            return False
        if UNSPACED.match(word):
            return bool(UNSPACED.match(following)) and not self._own.roles.longest(self.words, end)
        role = self._own.role(following)
        return (word,) in self._own.listed("articles") and role not in (Role.OR, Role.REASON)

    def _scaled(self, at: int) -> Number | None:
        if not (number := self._fraction(at) or self._mixed(at)):
            return None
        scale = self._language.scales.get(self.words[number.end])
        is_money = self.words[number.end] in ("cent", "cents")
        return Number(number.value * scale, number.end + 1) if scale and not is_money else number

    def _mixed(self, at: int) -> Number | None:
        if not (whole := self._decimal(at)):
            return None
        is_joined = self._language.role(self.words[whole.end]) is Role.AND
        part = self._fraction(past_hyphen(self._tokens, whole.end) + is_joined)
        if part and whole.value.denominator == 1 and part.value < 1:
            return Number(whole.value + part.value, part.end, (int(whole.value), *part.written))
        return whole

    def _fraction(self, at: int) -> Number | None:
        word = self.words[at]
        if self._language.parts.get((word,)) == 2 and not word.endswith("s"):
            return _over(_ONE, Number(Fraction(2), at + 1 + (self.words[at + 1] in ("a", "an"))))
        if word in ("a", "an"):
            return _over(_ONE, self._part(at + 1))
        if not (top := self._cardinal(at + (word == "frac"))):
            return None
        if word == "frac":
            return _over(top.value, self._cardinal(top.end))
        if self.words[top.end] in ("/", "over"):
            found = _quotient(top.value, self._cardinal(top.end + 1))
            has_ending = found is not None and self.words[found.end] in ("th", "ths")
            return found._replace(end=found.end + 1) if found and has_ending else found
        if self.words[top.end] == "/of":  # Chinese names the denominator first.
            after = self._cardinal(top.end + 1)
            return after and _over(after.value, top._replace(end=after.end))
        part = self._part(past_hyphen(self._tokens, top.end))
        if part and word.isdigit() and top.value != 1 and self.words[part.end - 1][-1] not in "sl":
            return None  # "4 fifth graders"
        return _over(top.value, part)

    def _part(self, at: int) -> Number | None:
        """A spoken denominator, such as "eighths", "12ths" or "doze avos"."""
        if self.words[at] == "":
            return None
        if name := longest_name(self._tokens, at, self._language.parts, plural="s"):
            return Number(Fraction(name[0]), name[1])
        if not (number := self._cardinal(at)):
            return None
        ending = self.words[number.end]
        endings = self._language.listed("part_endings")
        has_ending = (ending,) in endings or (ending.removesuffix("s"),) in endings
        return Number(number.value, number.end + 1) if has_ending else None

    def _decimal(self, at: int) -> Number | None:
        whole = self._cardinal(at)
        end = whole.end if whole else at
        if self.words[end] != "point" or not (whole or self._language.code == "en"):
            return whole
        digits, end = "", end + 1
        while len(digits) < _MOST_DECIMALS:
            if self.words[end].isdigit():
                digits, end = digits + self.words[end][:_MOST_DECIMALS], end + 1
            elif name := longest_name(self._tokens, end, self._language.numbers):
                digits, end = digits + str(name[0]), name[1]
            else:
                break
        if not digits:
            return whole
        return Number((whole.value if whole else 0) + Fraction(f".{digits}"), end)

    def _cardinal(self, at: int) -> Number | None:
        if at >= len(self._tokens):
            return None
        token = self._tokens[at]
        if token.value is not None:
            return Number(token.value, at + 1, (), token.other)
        if token.text != "a" and token.text not in first_words():
            return None
        found = read_whole(self._tokens, at, self._language)
        return found and Number(Fraction(found[0]), found[1])


def _quotient(top: Fraction, bottom: Number | None) -> Number | None:
    """Divide two numbers, scaling decimals to whole numbers: 1.5/2 has the figures of 15/20."""
    if bottom is None:
        return None
    scale = 1
    while scale % top.denominator or scale % bottom.value.denominator:
        scale *= 10
    if scale > 1:
        top, bottom = top * scale, bottom._replace(value=bottom.value * scale)
    return _over(top, bottom)


def _over(top: Fraction, bottom: Number | None) -> Number | None:
    if bottom is None or not bottom.value:
        return None
    if top.denominator != 1 or bottom.value.denominator != 1:
        return None
    written = (top.numerator, bottom.value.numerator)
    return Number(Fraction(*written), bottom.end, written)
