"""The longest pieces of mathematics in a sentence, found in linear time (MATH-33 to MATH-35)."""

import re
from typing import Final, NamedTuple

from hornbook_kernel.answers.languages import NO_LOCALE, Locale
from hornbook_kernel.answers.maths.notation import SHORT_WORDS, WORD_LETTERS
from hornbook_kernel.answers.maths.reading import Maths, parse
from hornbook_kernel.answers.maths.tokens import (
    CLOSING,
    END,
    OPENING,
    RELATIONS,
    UNSEEN,
    Lexer,
    Token,
    Way,
    without_markup,
)
from hornbook_kernel.answers.maths.tree import holds

_BINARY: Final = RELATIONS | frozenset("+-±*/^∪∈_")
_SEPARATORS: Final = frozenset({",", ";", "and", "or"})
_LEADING_SIGNS: Final = frozenset("-±")
_HOLDS_NEXT: Final = frozenset(")/*^+_|{")
_HOLDS_LAST: Final = frozenset("^+*(_|}")
_ALGEBRA: Final = ("letters", "function", "constant")
_SEVERAL: Final = ("list", "pair", "interval", "inequality")
_NEW_FORMULA: Final = re.compile(r"\$\s+\$|\\\)\s+\\\(")
_LONGEST_BARS: Final = 40


class Span(NamedTuple):
    start: int
    end: int
    maths: Maths | None
    """None when it looks like mathematics and cannot be read."""


def find_spans(text: str, locale: Locale = NO_LOCALE, key: Maths | None = None) -> list[Span]:
    """Each piece of mathematics. The `key` says which letters are variables, and if lists join."""
    plain = without_markup(text)
    finder = _Finder(text, plain, locale, key)
    spans: list[Span] = []
    for first, last in finder.pieces():
        start, end = first.start, last.end
        maths = parse(plain[start:end].replace(UNSEEN, ""), locale, finder.letters)
        while start and plain[start - 1] == UNSEEN and not (spans and spans[-1].end == start):
            start -= 1
        while plain[end : end + 1] == UNSEEN:
            end += 1
        spans.append(Span(start, end, maths))
    return spans


class _Finder:
    def __init__(self, source: str, plain: str, locale: Locale, key: Maths | None) -> None:
        self.letters = key.letters if key else frozenset()
        self._has_factorial = bool(key and holds(key.tree, "call", "!"))
        self._joins_lists = key is not None and _is_several(key)
        has_variables = key is not None and key.unit is None and key.value is None
        way = Way.LETTERS if has_variables and self.letters else Way.USUAL
        self._source = source
        self._tokens = [*Lexer(plain, locale, way).tokens, END, END]
        self._is_maths = [
            token.kind != "word" and self._may_be_maths(at) for at, token in enumerate(self._tokens)
        ]
        self._closers = self._matched_brackets()

    def pieces(self) -> list[tuple[Token, Token]]:
        found, at = [], 0
        while at < len(self._tokens):
            end, resume = self._piece_end(at) if self._is_maths[at] else (at, at)
            if end > at:
                found.append((self._tokens[at], self._tokens[end - 1]))
            at = max(resume, at + 1)
        return found

    def _may_be_maths(self, at: int) -> bool:
        token = self._tokens[at]
        if token.kind == "letters":
            return self._is_variable(at)
        if token.text == "?":  # A blank stands beside a sign, and a question mark does not.
            before, after = self._tokens[at - 1], self._tokens[at + 1]
            return (
                before.text in _BINARY
                or before.text == "{"
                or (after.text in _BINARY - {"-"} and (token.spaced or not at))
            )
        return True

    def _is_variable(self, at: int) -> bool:
        """Whether a run of letters in a sentence is variables, and not a word (MATH-34)."""
        before, token, after = (self._tokens[at + step] for step in (-1, 0, 1))
        run = token.text
        is_known = self.letters.issuperset(run) or self.letters.issuperset(run.lower())
        is_word = run in WORD_LETTERS or run.lower() in SHORT_WORDS
        if not is_word and (is_known or len(run) == 1):
            return True
        if len(run) > 1 and is_word and not is_known:
            return False
        is_held = before.kind in ("number", "function") or before.text in _HOLDS_NEXT
        touches = (is_held and not token.spaced) or (
            not after.spaced and (after.kind == "raised" or after.text in _HOLDS_LAST)
        )
        is_signed = after.text == "-" and after.spaced and not self._tokens[at + 2].spaced
        is_beside_sign = before.text in _BINARY or (after.text in _BINARY and not is_signed)
        if len(run) == 1:
            return touches or is_beside_sign or (is_known and self._is_last_factor(at))
        if is_word:
            return touches or is_beside_sign
        is_bracketed = before.text + after.text == "()" and self._tokens[at + 2].text in _BINARY
        return touches or is_bracketed or (not token.spaced and before.text in _BINARY - {"-"})

    def _is_last_factor(self, at: int) -> bool:
        """Whether it is like the `y` of `6x y`, and not the "and" of `2 y 3` or an article."""
        before, after = self._tokens[at - 1], self._tokens[at + 1]
        is_followed = after.kind == "number" or after.text[:1].isalpha()
        if after.kind == "letters" and self.letters.issuperset(after.text):
            is_followed = False
        return not is_followed and (before.kind != "word" or len(self.letters) == 1)

    def _matched_brackets(self) -> dict[int, int]:
        """Where each bracket closes, for those that hold only mathematics."""
        closers: dict[int, int] = {}
        waiting: list[int] = []
        for at, token in enumerate(self._tokens):
            if not waiting and token.kind != "sign":
                continue
            if not self._is_maths[at] and not (
                waiting and len(token.text) == 1 and token.text.isalpha()
            ):
                waiting.clear()
            elif token.text in OPENING or token.text == "begin":
                waiting.append(at)
            elif waiting and (token.text in CLOSING or token.text == "end"):
                closers[waiting.pop()] = at
        return closers

    def _piece_end(self, start: int) -> tuple[int, int]:
        """The end of the piece that starts here, and where to look for the next."""
        tokens, end, at = self._tokens, start, start
        if tokens[start].text in _LEADING_SIGNS and self._is_sign(start):
            at += 1
        has_letters = False
        while (after := self._operand_end(at)) > at:
            has_letters = has_letters or any(t.kind == "letters" for t in tokens[at:after])
            at = end = self._past_endings(after)
            if (joined := self._past_joint(at)) > at:
                at = joined
            elif not self._is_next_factor(at, has_letters):
                break
        return end, end if end > start else max(at, self._past_prefixes(start))

    def _is_sign(self, at: int) -> bool:
        """Whether a `-` is a minus sign, and no dash or hyphen."""
        before, token, after = (self._tokens[at + step] for step in (-1, 0, 1))
        is_hyphen = not token.spaced and before.text[-1:].isalpha() and before.text.isascii()
        return token.text == "±" or not (is_hyphen or after.spaced)

    def _past_prefixes(self, at: int) -> int:
        while self._tokens[at].kind in ("function", "money"):
            at += 1
        return at

    def _operand_end(self, start: int) -> int:
        tokens = self._tokens
        at = self._past_prefixes(start)
        if at > start and tokens[at].text in ("_", "-"):
            at += 1
        token = tokens[at]
        if not self._is_maths[at]:
            return start
        if token.kind in ("number", "letters", "constant") or token.text == "?":
            return at + 1
        if token.text == "|":
            for end in range(at + 1, min(at + _LONGEST_BARS, len(tokens))):
                if tokens[end].text == "|":
                    return end + 1 if end > at + 1 and not tokens[at + 1].spaced else start
                if tokens[end].kind == "word":
                    break
        return self._closers.get(at, start - 1) + 1

    def _past_endings(self, at: int) -> int:
        while (token := self._tokens[at]).kind in ("unit", "raised") or (
            token.text == "!" and self._has_factorial and not token.spaced
        ):
            at += 1
        return at

    def _past_joint(self, start: int) -> int:
        tokens, at = self._tokens, start
        token, after = tokens[at], tokens[at + 1]
        if token.text in _BINARY or (token.text == ":" and not token.spaced and not after.spaced):
            at += 1
        elif self._joins_lists:
            while tokens[at].text in _SEPARATORS and at < start + 2:
                at += 1
        elif token.text == "and" and self._is_smaller_unit(at - 1, at + 1):
            at += 1
        return at + (tokens[at].text in ("-", "±", "+"))

    def _is_smaller_unit(self, unit_at: int, at: int) -> bool:
        larger, smaller = self._tokens[unit_at].unit, self._tokens[at + 1].unit
        if not (larger and smaller and (rest := self._tokens[at].node)):
            return False
        is_smaller = larger.dimension == smaller.dimension and smaller.size < larger.size
        return is_smaller and rest.value * smaller.size < larger.size

    def _is_next_factor(self, at: int, has_letters: bool) -> bool:
        """Whether what stands here belongs to the piece, though no sign joins it (MATH-35)."""
        before, token, after = (self._tokens[at + step] for step in (-1, 0, 1))
        if token.kind == "money" or not self._is_maths[at]:
            return False
        if not token.spaced:
            return before.kind != "unit" or token.kind == "number"
        if _NEW_FORMULA.search(self._source, before.end, token.start):
            return False
        if token.kind == "number":
            is_mixed = before.text.isdigit() and (after.text == "/" or not token.text.isascii())
            is_coefficient = has_letters and after.kind == "letters" and not after.spaced
            return is_mixed or is_coefficient or self._is_smaller_unit(at - 1, at)
        if token.text in OPENING:
            inside = self._tokens[at : self._closers.get(at, at)]
            is_aside = any(each.text in RELATIONS or each.text == "," for each in inside)
            is_algebra = has_letters or any(each.kind in _ALGEBRA for each in inside)
            return not is_aside and (is_algebra or before.text in CLOSING)
        return before.kind != "unit" and after.text != "="


def _is_several(key: Maths) -> bool:
    """Whether an answer to this key may be written as several things."""
    is_list = holds(key.tree, "either_sign") or key.read(Way.COMMAS_SEPARATE) != key.tree
    return key.kind in _SEVERAL or (is_list and not _is_grouped(key))


def _is_grouped(key: Maths) -> bool:
    return key.value is not None and key.value >= 1000
