"""The one operation of arithmetic that a question asks for (DIAG-1 to DIAG-5)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from operator import add, mul, sub, truediv
from typing import Final

from hornbook_kernel.teaching.diagnosis.numbers import Kind, Number, is_rounding, whole
from hornbook_kernel.teaching.diagnosis.reading import Found, key_numbers, numbers_in, split_choices

LONGEST_TEXT: Final = 2_000
"""A longer question or message is not diagnosed."""

OPERATIONS: Final[dict[str, Callable[[Fraction, Fraction], Fraction]]] = {
    "+": add,
    "-": sub,
    "×": mul,
    "÷": truediv,
}

_FURTHER_MATHEMATICS: Final = re.compile(r"[√∛|^<>≤≥%⁰¹²³⁴-⁹]|\\sqrt")
_ESTIMATING: Final = re.compile(
    r"\b(?:round|nearest|estim|approx|aprox|redonde|arredond|arrond|runde|schätz|überschl)"
    r"|四舍五入|估算|保留",
    re.I,
)
_LABEL: Final = re.compile(r"\W*(?:\w+\.? ?)?[#(]?")
_SIZING: Final = re.compile(r"\\(?:left|right)(?=[()])")
"""LaTeX's commands that only size the bracket after them."""
_JOINED_BEFORE: Final = re.compile(r"(?:[-+−×÷*·/=][ (]*|[A-Za-z]\(*)\Z")
_JOINED_AFTER: Final = re.compile(r"\)*[A-Za-z]|[ )]*(?:[-+−×÷*·/] *[\w(?]|[b-z] *(?:[=.?]|\Z))")
_SOLVED: Final = re.compile(r"[^=\n]*=[ (]*[-−]?[^\W_]")
_CALCULATE: Final = re.compile(
    r"\b(?:is|find|out|calcul\w*|compute|evaluate|solve|es|é|font|fait|ist|\w*rechne)[ :]+\Z"
    r"|计算[：:]? ?\Z",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Problem:
    a: Number
    operator: str
    """One of `OPERATIONS`."""
    b: Number

    @property
    def result(self) -> Fraction:
        return self.apply(self.a.value, self.b.value)

    def apply(self, left: Fraction | int, right: Fraction | int) -> Fraction:
        """The problem's operation, done rightly on other numbers."""
        return OPERATIONS[self.operator](Fraction(left), Fraction(right))

    def is_answered_by(self, given: Sequence[Number]) -> bool:
        """Whether these hold the result, a rounding of it, or a quotient with its remainder."""
        result, values = self.result, {number.value for number in given}
        divides_wholes = self.operator == "÷" and self.a.kind is self.b.kind is Kind.WHOLE
        if divides_wholes and values.issuperset(divmod(self.a.whole, self.b.whole)):
            return True
        # 4.3 for 1.4 + 2.95 is a mistake, but 0.33 for 1 ÷ 3 is not.
        may_round = self.operator == "÷" or self.a.has_fraction or self.b.has_fraction
        return result in values or (may_round and any(is_rounding(n, result) for n in given))

    def __str__(self) -> str:
        right = f"({self.b})" if self.b.value < 0 else str(self.b)
        return f"{self.a} {self.operator} {right}"


@lru_cache(maxsize=256)
def read_problem(question: str, answer: str = "", locale: str = "") -> Problem | None:
    """Read the question as one operation on two numbers, if it is one and its key agrees."""
    if len(question) > LONGEST_TEXT:
        return None
    stem = _SIZING.sub("", split_choices(question)[0])
    key = key_numbers(answer, question, locale)
    found = _without_label(stem, numbers_in(stem, locale))
    if key is None or any(one.is_percent for one in found):
        return None
    if len(found) == 1:
        return _written_as_fraction(stem, found[0], key)
    pairs = [pair for pair in pairwise(found) if pair[0].operator]
    if not pairs:
        return _told_in_words(found, key)
    (left, right), *others = pairs
    if others or not _stands_alone(stem, left, right):
        return None
    problem = _problem(left.number, left.operator, right.number)
    if key:
        return problem if problem and problem.is_answered_by(key) else None
    is_doubtful = len(found) > 2 or _ESTIMATING.search(stem) or _is_range(stem, left, right)
    return None if is_doubtful else problem


def _problem(a: Number, operator: str, b: Number) -> Problem | None:
    return None if operator == "÷" and not b.value else Problem(a, operator, b)


def _without_label(stem: str, found: list[Found]) -> list[Found]:
    """Leave out the 3 of "Question 3:" or "3)"."""
    if len(found) < 2 or found[0].operator or found[0].number.kind is not Kind.WHOLE:
        return found
    is_closed = stem[found[0].end :].startswith((".", ")", ":"))
    return found[1:] if is_closed and _LABEL.fullmatch(stem[: found[0].start]) else found


def _stands_alone(stem: str, left: Found, right: Found) -> bool:
    """Whether the operation is no part of a longer expression, or of an equation."""
    before, after = stem[: left.start], stem[right.end :]
    return not (
        _FURTHER_MATHEMATICS.search(stem)
        or _JOINED_BEFORE.search(before)
        or _JOINED_AFTER.match(after)
        or _SOLVED.match(after)
    )


def _is_range(stem: str, left: Found, right: Found) -> bool:
    """Whether the two numbers may be a range, as in "pages 10-12"."""
    is_rising = 0 <= left.number.value < right.number.value
    is_asked = _CALCULATE.search(stem[: left.start]) or "=" in stem[right.end :]
    return is_rising and stem[left.end : right.start] in ("-", "–") and not is_asked


def _written_as_fraction(stem: str, only: Found, key: list[Number]) -> Problem | None:
    """Read a lone fraction as a division: "12 / 4", or "612/6" if the key is no fraction."""
    number = only.number
    if number.kind is not Kind.FRACTION or not _stands_alone(stem, only, only):
        return None
    problem = Problem(whole(number.sign * number.top), "÷", whole(number.bottom))
    is_spaced = " / " in only.text
    if not key:
        return problem if is_spaced and not _ESTIMATING.search(stem) else None
    is_division = is_spaced or not any(one.has_fraction for one in key)
    return problem if is_division and problem.is_answered_by(key) else None


def _told_in_words(found: list[Found], key: list[Number]) -> Problem | None:
    """The only operation on a word problem's two numbers that gives its key."""
    if len(found) != 2 or not key:
        return None
    first, second = (one.number for one in found)
    wanted = key[0].value
    if wanted in (first.value, second.value):  # "Which is larger?"
        return None
    ways = [_problem(first, operator, second) for operator in OPERATIONS]
    ways += [_problem(second, operator, first) for operator in "-÷"]
    fitting = [problem for problem in ways if problem and problem.result == wanted]
    return fitting[0] if len(fitting) == 1 else None
