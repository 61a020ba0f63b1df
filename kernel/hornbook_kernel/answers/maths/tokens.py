"""Typed mathematics and LaTeX as tokens (MATH-1 to MATH-5).

Any text can be cut into tokens, in linear time. What is not mathematics is a token too.
"""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntFlag, auto
from fractions import Fraction
from typing import Final, Literal

from hornbook_kernel.answers.languages import Locale
from hornbook_kernel.answers.maths.notation import JOINING_LETTERS, SHORT_WORDS, SPELLINGS
from hornbook_kernel.answers.maths.tree import Node, negated, number
from hornbook_kernel.answers.maths.units import Unit, named_unit, read_unit
from hornbook_kernel.answers.numerals import read_numeral

_ZERO_AFTER_COMMA: Final = re.compile(",0[0-9]")
"""No member of a list is written `05`, so `2,05` is one number."""


class Way(IntFlag):
    """The other ways to read a text that can be read in more than one (MATH-11)."""

    USUAL = 0
    LETTERS = auto()
    """`5m`, `2e-1` and `3x4` hold variables, and no unit, exponent or times sign."""
    COMMAS_SEPARATE = auto()
    COMMAS_JOIN = auto()
    OTHER_MARK = auto()
    """`1.250` is 1250, and `1,250` is 1.25."""
    WIDE_DIVISOR = auto()
    """`1/2x` is `1/(2x)`."""
    WIDE_EXPONENT = auto()
    """`x^1/2` is `x^(1/2)`, and `4^2x` is `4^(2x)`."""
    WIDE_ROOT = auto()
    """`√2x` is `√(2x)`."""


TokenKind = Literal[
    "number", "letters", "constant", "function", "sign", "raised", "unit", "money", "word"
]


@dataclass(slots=True)
class Token:
    """Its fields are final and the class is not frozen, since a frozen one is slower to make."""

    kind: Final[TokenKind]
    text: Final[str]
    start: Final[int]
    end: Final[int]
    spaced: Final[bool]
    """Whether white space stands before it."""
    node: Final[Node | None] = None
    """What a number or a raised exponent says."""
    unit: Final[Unit | None] = None


END: Final = Token("word", "", 0, 0, spaced=True)
"""Pads a list of tokens, so that a reader may look past the last."""
UNSEEN: Final = "\u200b"
"""Stands where markup stood, so that every place in the text stays what it was."""
OPENING: Final = frozenset("([{")
CLOSING: Final = frozenset(")]}")
RELATIONS: Final = frozenset("=<>≤≥≠")

_NO_WIDTH: Final = r"\u200b-\u200f\u2060\ufeff"
_FUNCTIONS: Final = ("frac", "√", "∛", "∜", "abs", "exp", "ln", "log", "sin", "cos", "tan")
_KINDS: Final[dict[str, TokenKind]] = {
    **dict.fromkeys([*"+-*/^±=<>≤≥≠()[]{}|,;:!_?∪∈∘", "and", "or"], "sign"),
    **dict.fromkeys("π∞∅ℝ", "constant"),
    **dict.fromkeys(_FUNCTIONS, "function"),
    **dict.fromkeys("θαβλ", "letters"),
}
_WIDE_FORMS: Final = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(one): ord(other) for one, other in zip("µºΩ。", "μ°Ω.", strict=True)
}
_OTHER_DIGIT: Final = re.compile(r"(?![0-9])\d")
_DOLLARS: Final = re.compile(
    r"(?<![\\$\w])\$(?=[^\s$])((?:[^$\n\\]|\\.){1,500}?)(?<!\s)\$(?![\d$])"
)
_PRIMED: Final = re.compile(r"(?<![A-Za-z])[A-Za-z](['’′]{1,3})(?=\([a-z]\) ?=)")
_END: Final = r" ?[^\s\[\]();][^\[\]();]{0,30}"
_OUTWARD_BRACKETS: Final = re.compile(rf"([\[\]])({_END};{_END})([\[\]])")
_WRAPPED: Final = re.compile(
    r"(\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it)|mbox|operatorname) ?\{)([^{}]{0,200})\}"
)
_MARKUP: Final = re.compile(
    r"(?P<kept>\\\\)|\\(?P<escaped>[$%])|(?P<degree>\^\{\\circ\}|\^?\\circ\b|\\degree)"
    r"|(?P<space>\\[,;: ]|\\q?quad)"
    r"|\$\$|\\[()\[\]!]|\\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed)(?![a-zA-Z])"
)
_SPLIT_NUMERAL: Final = re.compile(
    r"(?<![0-9])[0-9]{1,3}(?:(?:\{,\}|,\\!)[0-9]{1,30}){1,10}(?:\.[0-9]{1,30})?"
    r"|(?<=[$£€])[0-9]{1,3}(?:, [0-9]{3}(?![0-9])){1,10}(?:\.[0-9]{1,30})?"
)
_PHRASES: Final = [
    spelling
    for spelling in sorted(SPELLINGS, key=len, reverse=True)
    if len(spelling) > 1 and not spelling.removeprefix("\\").isalpha()
]
"""The spellings that are more than one character, word or command."""
_LONG_SPELLINGS: Final = "|".join(
    re.escape(each) + (r"\b" if each[-1].isalpha() else "") for each in _PHRASES
)
_SIGN_STARTS: Final = re.escape(
    "".join({"_", *(start for each in _PHRASES for start in (each[0], each[0].upper()))})
)
_TOKEN: Final = re.compile(
    rf"[{_NO_WIDTH}]*(?P<space>[^\S\n](?:[^\S\n]|[{_NO_WIDTH}])*)?"
    r"(?:(?P<digits>[0-9]|(?<![\w.)])\.[0-9])"
    rf"|(?P<sign>(?=[{_SIGN_STARTS}])(?:(?i:{_LONG_SPELLINGS})|\\(?:begin|end)\{{[bp]matrix\}}|\\\\|\\[a-zA-Z]+|__+))"
    r"|(?P<money>R?\$|[£€¥])"
    r"|(?P<letters>[A-Za-zÀ-ÖØ-öø-ž]+(?:['’][A-Za-zÀ-ž]+)?)"
    r"|(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]{1,9}|[ⁿˣ])"
    r"|(?P<lowered>[₀-₉ₙ]{1,9})"
    r"|(?P<vulgar>[¼-¾⅐-⅞])"
    r"|(?P<other>.)|(?P<end>\Z))",
    re.DOTALL,
)
_EXPONENT: Final = re.compile(r" ?[eE]([-+−]?)([0-9]{1,3})(?![0-9]|\.[0-9])")
_REPEATING: Final = re.compile(r"\.?\\(?:overline|bar)\{([0-9]{1,20})\}|\.\.\.|…")
_REPEATED_END: Final = re.compile(r"([0-9]{1,6}?)\1+$")
_TIMES: Final = re.compile(r"[xX](?= ?[0-9])")
_FUNCTION_IN_RUN: Final = re.compile(
    r"([a-z]{0,2})(sqrt)([a-z]{0,2})|()(pi)([rhdx]|rh)|()(ln|log|sin|cos|tan)([xy])"
)
_UNION: Final = re.compile(rf"[Uu][ {UNSEEN}]{{0,12}}[(\[]")
_ANOTHER_ANSWER: Final = re.compile(r" (?:[0-9][0-9.,/]*(?![0-9.,/A-Za-z])|[a-z] ?[=<>≤≥])")
_INCHES: Final = re.compile(r"in(?! +\w)|in +[0-9]")
_MATRIX_SIGNS: Final = {"\\b": "begin", "\\e": "end"}


def without_markup(text: str) -> str:
    """The text without LaTeX's delimiters, sizes and fonts, at the same length (MATH-1)."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_WIDE_FORMS))
    if "(" in text:
        text = _PRIMED.sub(lambda name: UNSEEN * len(name[1]) + name[0][0], text)
    if ";" in text:
        text = _OUTWARD_BRACKETS.sub(_turned_in, text)
    if "$" in text:
        text = _DOLLARS.sub(rf"{UNSEEN}\1{UNSEEN}", text)
    elif "\\" not in text and "{" not in text:
        return text
    text = _SPLIT_NUMERAL.sub(_closed_up, text)
    if "\\" not in text and "$$" not in text:
        return text
    text = _WRAPPED.sub(lambda m: " ".rjust(len(m[1]), UNSEEN) + m[2] + UNSEEN, text)
    return _MARKUP.sub(_blanked, text)


def _turned_in(interval: re.Match[str]) -> str:
    """Turn an interval's outward brackets in: French schools write `]1; 3[` for `(1; 3)`."""
    return interval[1].replace("]", "(") + interval[2] + interval[3].replace("[", ")")


def _closed_up(numeral: re.Match[str]) -> str:
    return re.sub(r"[{}\\! ]", "", numeral[0]).ljust(len(numeral[0]), UNSEEN)


def _blanked(markup: re.Match[str]) -> str:
    kept = markup["kept"] or markup["escaped"] or ""
    kept = "°" if markup["degree"] else " " if markup["space"] else kept
    return kept.rjust(len(markup[0]), UNSEEN)


def is_product_of_letters(run: str) -> bool:
    """Whether a run of letters is short enough, or orderly enough, to be variables (MATH-4)."""
    return run.isascii() and run.isalpha() and (len(run) <= 3 or run in "abcde mnpqrst wxyz")


class Lexer:
    """Cuts a text that has no markup into `tokens`, and notes its other `ways`."""

    def __init__(self, text: str, locale: Locale, way: Way = Way.USUAL) -> None:
        self.tokens: list[Token] = []
        self.ways = 0
        self._text, self._locale, self._way = text, locale, int(way)
        self._depth = 0
        self._follows_amount = False
        at = 0
        while (match := _TOKEN.match(text, at)) and (group := match.lastgroup or "end") != "end":
            token = self._token(group, match[group], match.start(group), bool(match["space"]))
            self.tokens.append(token)
            self._follows_amount = token.kind == "number" or token.text in (")", "}", "π")
            at = token.end

    def _reads(self, way: Way) -> bool:
        self.ways |= way.value
        return bool(self._way & way.value)

    def _token(self, group: str, text: str, start: int, spaced: bool) -> Token:
        end = start + len(text)
        if group == "digits":
            return self._number(start, spaced)
        if self._follows_amount and (token := self._after_amount(text, start, spaced)):
            return token
        if group == "money":
            return Token("money", text, start, end, spaced, unit=named_unit(text))
        if group in ("raised", "lowered", "vulgar"):
            return self._small_figures(group, text, start, spaced)
        sign = SPELLINGS.get(text) or SPELLINGS.get(text.lower(), text)
        if kind := _KINDS.get(sign):
            if sign in OPENING:
                self._depth += 1
            elif sign in CLOSING and self._depth:
                self._depth -= 1
            return Token(kind, sign, start, end, spaced)
        if group == "letters":
            return self._letters(text, start, spaced)
        if text.startswith("__"):
            return _sign("?", start, end, spaced)
        if text.endswith("matrix}") or text == "\\\\":
            return _sign(_MATRIX_SIGNS.get(text[:2], "row"), start, end, spaced)
        return Token("word", text, start, end, spaced)

    def _letters(self, run: str, start: int, spaced: bool) -> Token:
        if split := _FUNCTION_IN_RUN.fullmatch(run):
            run = next(filter(None, split.groups()))
            return self._token("letters", run, start, spaced)
        follows_bracket = self.tokens and self.tokens[-1].text in CLOSING
        if follows_bracket and _UNION.match(self._text, start):
            return _sign("∪", start, start + 1, spaced)
        kind: TokenKind = "letters" if is_product_of_letters(run) else "word"
        return Token(kind, run, start, start + len(run), spaced)

    def _after_amount(self, text: str, start: int, spaced: bool) -> Token | None:
        """Read what can only follow an amount.

        That is a unit, the `x` of `3 x 4`, or the `o` of `x = 3 o x = 2`.
        """
        if spaced and text in JOINING_LETTERS and _ANOTHER_ANSWER.match(self._text, start + 1):
            return _sign(JOINING_LETTERS[text], start, start + 1, spaced)
        if text in _KINDS or (text == "in" and not _INCHES.match(self._text, start)):
            return None
        if _TIMES.match(self._text, start) and not self._reads(Way.LETTERS):
            return _sign("*", start, start + 1, spaced)
        found = read_unit(self._text, start)
        if not found or (text in "$£€" and self._text[start + 1 : start + 2].isdigit()):
            return None
        may_be_letters = is_product_of_letters(text) and text not in SHORT_WORDS
        if may_be_letters and self._reads(Way.LETTERS):
            return None
        return Token("unit", self._text[start : found[1]], start, found[1], spaced, unit=found[0])

    def _small_figures(self, group: str, text: str, start: int, spaced: bool) -> Token:
        plain, end = unicodedata.normalize("NFKC", text), start + len(text)
        if group == "vulgar":
            node = Node("quotient", tuple(number(int(part)) for part in plain.split("⁄")))
            return Token("number", text, start, end, spaced, node)
        digits = plain.lstrip("+−")
        node = number(int(digits)) if digits.isdigit() else Node("name", text=digits)
        if group == "lowered":
            self.tokens.append(_sign("_", start, start, spaced))
            return Token(
                "number" if digits.isdigit() else "letters", plain, start, end, False, node
            )
        return Token("raised", text, start, end, spaced, negated(node) if "−" in plain else node)

    def _number(self, start: int, spaced: bool) -> Token:
        text, separate = self._text, self._depth > 0
        numeral = read_numeral(text, start, self._locale, commas_separate=separate)
        if numeral and "," in text[start : numeral.end + 1]:
            other = read_numeral(text, start, self._locale, commas_separate=not separate)
            way = Way.COMMAS_JOIN if separate else Way.COMMAS_SEPARATE
            is_decimal = not separate and _ZERO_AFTER_COMMA.search(text, start, numeral.end)
            if other and other.end != numeral.end and not is_decimal and self._reads(way):
                numeral = other
        if numeral is None:  # It has too many digits.
            end = start + 1
            while text[end : end + 1].isdigit():
                end += 1
            return Token("word", text[start:end], start, end, spaced)
        value, end = numeral.value, numeral.end
        if numeral.other is not None and self._reads(Way.OTHER_MARK):
            value = numeral.other
        node = Node("number", (), "." * numeral.places, value)
        if repeating := _REPEATING.match(text, end):
            node, end = _repeated(node, text[start:end], repeating)
        elif (power := _EXPONENT.match(text, end)) and not self._reads(Way.LETTERS):
            exponent = number(int(power[2]))
            ten = Node("power", (number(10), exponent if power[1] in "+" else negated(exponent)))
            node, end = Node("product", (node, ten)), power.end()
        return Token("number", text[start:end], start, end, spaced, node)


def _sign(text: str, start: int, end: int, spaced: bool) -> Token:
    return Token("sign", text, start, end, spaced)


def _repeated(node: Node, written: str, mark: re.Match[str]) -> tuple[Node, int]:
    """Read the repeating digits of a decimal: `0.1\\overline{6}` and `0.1666…` are one sixth."""
    places = len(node.text)
    seen = _REPEATED_END.search(written[-places:]) if places else None
    if not (digits := mark[1] or (seen and seen[1])):
        return node, mark.start()
    tail = Fraction(int(digits), (10 ** len(digits) - 1) * 10**places)
    return Node("number", (), "…", node.value + tail), mark.end()
