"""Whether a typed number is an accepted one (QUES-13 to QUES-16).

Amounts are read by `answers`, so a box and a chat agree on what `.5`, `½` and `0,5` mean.
"""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.quantities import PERCENT, Quantity, QuantityReader, Unit
from hornbook_kernel.answers.question import Question
from hornbook_kernel.answers.tokens import read_passage, read_tokens
from hornbook_kernel.values import trim

_LONGEST_NUMBER: Final = 200
_SIGNS: Final = {"-": -1, "minus": -1, "negative": -1, "+": 1}
_EXPONENT: Final = re.compile(r"(?<=[0-9])[eE]([-+]?[0-9]{1,3})$")
# The reader passes over a symbol that it does not know, as the root of `∛8`. A mark must not.
_MAY_BE_SKIPPED: Final = re.compile(r"[\s\\{}\u200b-\u200f\u2060\ufeff]*")
_RAISED_DIGIT: Final = re.compile("[¹⁰⁴-⁹]")
_ROUNDING: Final = Fraction(1, 10**9)


def read_number(text: str) -> Quantity | None:
    """The amount, if the whole text is one."""
    text = trim(text).removesuffix(".")
    if len(text) > _LONGEST_NUMBER or _RAISED_DIGIT.search(text):
        return None
    power = _EXPONENT.search(text)
    amount = _signed(text[: power.start()] if power else text)
    if amount is None or power is None:
        return amount
    return None if amount.written else Quantity(amount.value * Fraction(10) ** int(power[1]))


def _signed(text: str) -> Quantity | None:
    passage = read_passage(text)
    tokens = passage.tokens
    ends, starts = [0, *(t.end for t in tokens)], [*(t.start for t in tokens), len(text)]
    skipped = "".join(text[end:start] for end, start in zip(ends, starts, strict=True))
    words = [token.text for token in tokens]
    at = int(bool(words) and words[0] in _SIGNS)
    if at == len(words) or not _MAY_BE_SKIPPED.fullmatch(skipped):
        return None
    reader = QuantityReader(passage)
    if not (found := reader.read(at)):
        return None
    amount, end = found
    if words[end:-1] == ["/"] and (under := reader.read(end + 1)) and _divides(amount, under[0]):
        amount, end = Quantity(amount.value / under[0].value), under[1]
    sign = _SIGNS.get(words[0], 1)
    return replace(amount, value=amount.value * sign) if end == len(words) else None


def _divides(top: Quantity, bottom: Quantity) -> bool:
    """Whether these are the two parts of a fraction with decimals, as in `1.5/2`."""
    return bool(bottom.value) and not any(part.unit or part.written for part in (top, bottom))


def same_number(response: str, accepted: str, tolerance: Fraction, question: Question) -> bool:
    # An entry in words may be there for its spelling.
    key = read_number(accepted) if _has_numeral(accepted) else None
    given = key and read_number(response)
    if not key or not given or _only_repeats(response, given, key, question):
        return False
    if question.asks_for_form and given.written != key.written:
        return False
    if (value := _in_unit_of(key, given, question)) is None:
        return False
    is_exact = value.denominator == key.value.denominator == 1
    return abs(value - key.value) <= max(tolerance, 0 if is_exact else abs(key.value) * _ROUNDING)


def _has_numeral(text: str) -> bool:
    return any(token.text[-1] in "0123456789" for token in read_tokens(text))


def _only_repeats(response: str, given: Quantity, key: Quantity, question: Question) -> bool:
    """Whether the response hands back what was to be worked out or rewritten (QUES-16)."""
    is_division = len(given.written) == 2 and not key.written and key.value.denominator == 1
    if is_division and given.written == tuple(each.value for each in question.quantities):
        return True
    if len(question.quantities) != 1 or not (shown := question.quantities[0]).same_amount(key):
        return False
    return not _has_numeral(response) or (given.same_figures(shown) and not key.same_figures(shown))


def _in_unit_of(key: Quantity, given: Quantity, question: Question) -> Fraction | None:
    """The response's value in the key's unit; None if it is an amount of something else."""
    mine, theirs = given.unit, key.unit
    if mine and theirs:
        value = given.value * mine.size**mine.power / theirs.size**theirs.power
        return value if given.same_amount(replace(key, value=value)) else None
    if PERCENT in (mine, theirs):
        if question.asks_for_percent:
            return given.value
        return None if question.asks_for_form else given.plain_value * (100 if theirs else 1)
    return given.value if mine is None or _is_implied(mine, question) else None


def _is_implied(unit: Unit, question: Question) -> bool:
    return question.sizes(unit.measure) == {unit.size}
