"""A text with its spoken mathematics in digits and signs, for `maths` to read (ANS-40)."""

from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Final, NamedTuple

from hornbook_kernel.answers.languages import DEFAULT_LANGUAGE, NO_LOCALE, Locale
from hornbook_kernel.answers.markup import NOTHING
from hornbook_kernel.answers.maths import Maths
from hornbook_kernel.answers.number_words import first_words
from hornbook_kernel.answers.quantities import unit_named
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import Token
from hornbook_kernel.answers.spoken import Number, NumberReader
from hornbook_kernel.answers.tokens import Passage, has_words, read_passage

_BEFORE_AN_OPERAND: Final = {
    **{sign: sign for sign in "+*÷=<>≤≥≠√±"},
    "minus": "-",
    "negative": "-",
    "over": "/",
    "times": "*",
    "/among": "÷",
    "root": "√",
}
_AFTER_AN_OPERAND: Final = ("^", "%")
_JOINING: Final = (Role.AND, Role.OR)


class Rewritten(NamedTuple):
    text: str
    starts: list[int]
    """For each character, where the text that it stands for starts in the original."""
    ends: list[int]


def in_digits(text: str, locale: Locale = NO_LOCALE, key: Maths | None = None) -> str:
    """Put a text's spoken mathematics in digits and signs, and leave the rest as it is.

    So "x más cincuenta y seis" becomes "x + 56".
    """
    is_list = key is not None and key.kind == "list"
    return rewrite(read_passage(text, locale), key).text if has_words(text) or is_list else text


def rewrite(passage: Passage, key: Maths | None = None) -> Rewritten:
    """Put a passage in digits, and note where each character came from.

    The `key` decides whether "2 to 3" is a ratio, and whether "1 and 3/4" is two numbers.
    """
    text = passage.text
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    copied = 0
    for start, end, spelling in (*_replacements(passage, key), (len(text), len(text), "")):
        kept: Sequence[int] = range(copied, start)
        if NOTHING in (between := text[copied:start]):
            kept = [at for at in kept if text[at] != NOTHING]
        pieces += between.replace(NOTHING, ""), spelling
        starts += [*kept, *[start] * len(spelling)]
        ends += [*[at + 1 for at in kept], *[end] * len(spelling)]
        copied = end
    return Rewritten("".join(pieces), starts, ends)


def _replacements(passage: Passage, key: Maths | None) -> Iterator[tuple[int, int, str]]:
    text, tokens = passage.text, passage.tokens
    reader = NumberReader(passage)
    starts = reader.starts()
    ratios = key is not None and key.kind == "ratio"
    at = 0
    while at < len(tokens):
        start, end = tokens[at].start, at + 1
        is_percent = tokens[at].text == "%of"
        number = reader.read(at + is_percent) if is_percent or tokens[at].text in starts else None
        if number and key and _is_two_members(passage, at, number, key):
            number = None
        if number and not reader.is_ordinary_word(at, number.end):
            end = number.end
            words = reader.words[at:end]
            if "frac" not in words and any(word.isalpha() or "of" in word for word in words):
                yield start, tokens[end - 1].end, _figures(number) + "%" * is_percent
        elif ratios and _joins_ratio(passage, at):
            yield tokens[at - 1].end, tokens[end].start, ":"
        elif key and key.kind == "list" and (last := _solution_before(passage, at)):
            yield last.end, start, ", "
        elif text[start].isalpha() and text[start - 1 : start] != "\\":
            while end < len(tokens) and tokens[end].start == start:
                end += 1
            if spelling := _sign(passage, at, end):
                # A minus with a space after it would be read as a dash, and one that is
                # closed up after a letter would turn "y minus 3" into a word and -3.
                is_closed_up = spelling == "-" and not (at and _is_letter(tokens[at - 1].text))
                yield start, tokens[end].start if is_closed_up else tokens[at].end, spelling
        at = end


def _is_two_members(passage: Passage, at: int, number: Number, key: Maths) -> bool:
    """Whether a numeral, "and" and a fraction are two of a list that has no such mixed number."""
    if len(number.written) < 3 or passage.tokens[at].value is None or key.kind != "list":
        return False
    is_joined = passage.language.role(passage.tokens[at + 1].text) is Role.AND
    return is_joined and key.member_values.isdisjoint((number.value, -number.value))


def _solution_before(passage: Passage, at: int) -> Token | None:
    """The end of an earlier solution, when only white space parts it from one that starts here.

    That is the 4 of "x=4 x=-2".
    """
    tokens = passage.tokens
    if at < 3 or [token.text for token in tokens[at + 1 : at + 2]] != ["="]:
        return None
    last = tokens[at - 1 - (tokens[at - 1].text == "\n")]
    is_parted = passage.text[last.end : tokens[at].start].isspace()
    is_named = tokens[at].text.isalpha() and any(t.text == "=" for t in tokens[max(0, at - 7) : at])
    return last if last.value is not None and is_parted and is_named else None


def _joins_ratio(passage: Passage, at: int) -> bool:
    tokens = passage.tokens
    if not 0 < at < len(tokens) - 1 or None in (tokens[at - 1].value, tokens[at + 1].value):
        return False
    return tokens[at].text == ":" or (tokens[at].text,) in passage.language.listed("ratio_words")


def _sign(passage: Passage, at: int, end: int) -> str:
    """What a word such as "plus", "squared" or "metros" stands for; nothing for any other."""
    tokens, language = passage.tokens, passage.language
    word = tokens[at].text
    if word in _AFTER_AN_OPERAND:
        return "".join(token.text for token in tokens[at:end])
    if word not in _BEFORE_AN_OPERAND and language.code == DEFAULT_LANGUAGE:
        return ""
    written = passage.text[tokens[at].start : tokens[at].end]
    following = tokens[end].text if end < len(tokens) else "."
    is_operand = (
        following[-1].isdigit()
        or following in first_words()
        or following in ("(", "-", "minus", "negative", "√", "root")
        or _is_letter(following)
    )
    if word in _BEFORE_AN_OPERAND:
        return _BEFORE_AN_OPERAND[word] if is_operand else ""
    is_between = is_operand and at > 0 and tokens[at - 1].text not in "=+-*/("
    is_apart = len(word) > 1 or not word.isascii() or tokens[at - 1].end < tokens[at].start
    if (role := language.role(word)) in _JOINING and is_between and is_apart:
        is_variable = (
            len(word) == 1
            and word.isascii()
            and passage.text[tokens[at].end :].startswith(("-", " - "))
        )
        return "" if is_variable else f" {role} "
    return word if unit_named(word) and written.lower() != word else ""


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _figures(number: Number) -> str:
    if number.written:
        *whole, top, bottom = number.written
        return " ".join([*map(str, whole), f"{top}/{bottom}"])
    return decimal_text(number.value)


def decimal_text(value: Fraction) -> str:
    with localcontext(prec=60):
        return f"{Decimal(value.numerator) / value.denominator:f}"
