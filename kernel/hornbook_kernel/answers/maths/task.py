"""What a question shows and asks for, as far as comparing needs to know (MATH-16 to MATH-18).

Each part is read only when a comparison first needs it, and most need none.
"""

import re
import unicodedata
from functools import cache, cached_property, lru_cache
from typing import Final, Literal

from hornbook_kernel.answers.languages import Locale
from hornbook_kernel.answers.maths.notation import form_phrases
from hornbook_kernel.answers.maths.reading import Maths, without_unit
from hornbook_kernel.answers.maths.spans import find_spans
from hornbook_kernel.answers.maths.tree import BLANK, STRUCTURES, Node, holds, names_in, shape, walk
from hornbook_kernel.answers.maths.units import PERCENT, Unit, named_unit, read_unit

LONGEST_QUESTION: Final = 4000

Request = Literal[
    "simplify",
    "factor",
    "square",
    "number_form",
    "percent",
    "power",
    "radical",
    "positive_exponents",
    "solve",
    "equation_form",
    "interval",
    "inequality",
    "order",
    "ratio",
    "round",
    "positive",
    "unit",
]

_UNIT_WORD: Final = re.compile(r"(?<![\w'’\\])(?!in\b)[A-Za-zμΩ]{2,}|[$£€¥°]")
_MAY_HOLD_A_BLANK: Final = re.compile(r"(?<![\w)$])[?？]|__|[□☐▢]|\\square|\\Box")
_LONE_PERCENT: Final = re.compile(r"(?<![0-9\s\\])\s+%")
_AMOUNT_BEFORE: Final = re.compile(r"[0-9]\$*\s?$")


class Task:
    """A question, read for the mathematics that it shows and the form that it asks for."""

    def __init__(self, text: str, locale: Locale) -> None:
        self._text, self._locale = unicodedata.normalize("NFC", text), locale

    def asks(self, request: Request) -> bool:
        found = _phrases(request).finditer(self._folded)
        if request == "percent":  # "25 percent" gives a percentage, and does not ask for one.
            found = (m for m in found if not _AMOUNT_BEFORE.search(self._folded, 0, m.start()))
            return any(found) or bool(_LONE_PERCENT.search(self._folded))
        return any(found)

    @cached_property
    def _folded(self) -> str:
        return _fold(self._text)

    @cached_property
    def _spans(self) -> list[Maths]:
        return [span.maths for span in find_spans(self._text, self._locale) if span.maths]

    @cached_property
    def pieces(self) -> list[Node]:
        """Each piece of mathematics, and each side of those that are equations."""
        trees = [maths.tree for maths in self._spans]
        return trees + [side for tree in trees if tree.kind == "relation" for side in tree.parts]

    @cached_property
    def expressions(self) -> list[Node]:
        return [piece for piece in self.pieces if piece.kind not in STRUCTURES]

    @cached_property
    def shapes(self) -> frozenset[str]:
        return frozenset(map(shape, self.pieces))

    @cached_property
    def only_amount(self) -> Node | None:
        """The question's one piece of mathematics, which is then there to be rewritten."""
        return self._spans[0].tree if len(self._spans) == 1 else None

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(names_in(maths.tree) for maths in self._spans))

    @cached_property
    def with_blanks(self) -> list[Node]:
        if not _MAY_HOLD_A_BLANK.search(self._text):
            return []
        return [p for p in self.pieces if holds(p, "name", BLANK)]

    @cached_property
    def units(self) -> frozenset[Unit]:
        """The units that it names, beside a number or not."""
        beside = (node.unit for piece in self.pieces for node in walk(piece))
        words = _UNIT_WORD.findall(self._text.replace("$$", ""))
        named = (*beside, *map(named_unit, words), self.asked_unit)
        return frozenset(unit for unit in named if unit and unit != PERCENT)

    @cached_property
    def asked_unit(self) -> Unit | None:
        """The unit that it asks for: metres in "How many metres" and "Convert 5 km to metres"."""
        ends = (match.end() for match in _phrases("unit").finditer(self._folded))
        found = [read_unit(self._text, end + 1) for end in ends]
        return next((each[0] for each in found if each and each[0] != PERCENT), None)

    def shows_amount(self, node: Node) -> bool:
        """Whether this is the question's only amount, written as it is there."""
        if not (shown := self.only_amount):
            return False
        return shape(node) in (shape(shown), shape(without_unit(shown)[0]))


def read_task(question: str, locale: Locale) -> Task:
    return _read_task(question[-LONGEST_QUESTION:], locale)


_read_task: Final = lru_cache(maxsize=256)(Task)


def _fold(text: str) -> str:
    """Put a text in lower case, without its accents. Each character keeps its place."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", each.lower())[0] for each in text)


@cache
def _phrases(request: Request) -> re.Pattern[str]:
    """Any of the request's phrases in any language. A final `*` stands for any ending."""
    choices = "|".join(
        re.escape(phrase.removesuffix("*")) + ("" if phrase.endswith("*") else "(?![a-z])")
        for phrase in sorted({_fold(each) for each in form_phrases(request)}, key=len, reverse=True)
    )
    return re.compile(f"(?<![a-z])(?:{choices})")
