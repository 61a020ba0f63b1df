"""A whole text as mathematics, with each way in which it can be read (MATH-9, MATH-11)."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Final, Literal

from hornbook_kernel.answers.languages import NO_LOCALE, Locale
from hornbook_kernel.answers.maths.arithmetic import rational_value
from hornbook_kernel.answers.maths.forms import plain_number
from hornbook_kernel.answers.maths.notation import SHORT_WORDS
from hornbook_kernel.answers.maths.parser import Parser, UnreadableError
from hornbook_kernel.answers.maths.tokens import (
    Lexer,
    Token,
    Way,
    is_product_of_letters,
    without_markup,
)
from hornbook_kernel.answers.maths.tree import Node, is_equation, members_of, names_in, solved, walk
from hornbook_kernel.answers.maths.units import Unit

LONGEST_MATHS: Final = 500
"""Characters in one piece of mathematics."""

MathsKind = Literal[
    "number", "expression", "equation", "inequality", "interval", "pair", "list", "ratio", "matrix"
]

_MOST_TOKENS: Final = 200
_COMMA_WAYS: Final = (Way.COMMAS_SEPARATE, Way.COMMAS_JOIN)
_WORDS: Final = re.compile(r"[A-Za-z]+(?:[-/ ,]+[A-Za-z]+)*")
_ORDINAL: Final = re.compile(r"[0-9]*(?:1st|2nd|3rd|[0-9]th)")
_TYPESET: Final = re.compile(r"[^\s$](?:\$\$?|\\[)\]])\s*$")
_UPRIGHT: Final = re.compile(r"\\text|\\mathrm|\$\s+\$+[A-Za-z]")
_LETTERS: Final = re.compile(r"[A-Za-z]+")


class Maths:
    """A text that is mathematics. `tree` is its usual reading."""

    def __init__(self, text: str, locale: Locale, tree: Node, way: int, ways: int) -> None:
        self.text, self.locale, self.tree = text, locale, tree
        self._way, self._ways = way, ways
        self._trees: dict[int, Node | None] = {way: tree}

    def __repr__(self) -> str:
        return f"Maths({self.text!r})"

    def in_unit(self, unit: Unit) -> "Maths":
        """This number as an amount of the unit."""
        measure = Node("measure", (self.tree,), unit=unit)
        return Maths(self.text, self.locale, measure, Way.USUAL, Way.USUAL)

    def has_way(self, way: Way) -> bool:
        return bool(self._ways & way.value)

    def read(self, way: int) -> Node | None:
        """The tree under other ways of reading. None if it is then no mathematics."""
        way = self._way | (int(way) & self._ways)
        if way not in self._trees:
            self._trees[way] = _read(without_markup(self.text), self.locale, way)[0]
        return self._trees[way]

    def readings(self, way: int, others: tuple[Way, ...]) -> Iterator[Node]:
        """The tree under `way`, and then under `way` with each of the others that applies."""
        for other in (Way.USUAL, *filter(self.has_way, others)):
            if tree := self.read(way | other.value):
                yield tree

    @cached_property
    def is_typeset(self) -> bool:
        """Whether it ends inside a LaTeX formula that has no upright text and is no unit alone."""
        return bool(_TYPESET.search(self.text)) and not _UPRIGHT.search(self.text)

    @cached_property
    def letters(self) -> frozenset[str]:
        """The letters that are, or may be, its variables."""
        nodes = walk(self.read(Way.LETTERS) or self.tree)
        named = (node.text for node in nodes if node.kind in ("name", "constant"))
        return frozenset(filter(str.isalpha, "".join(named)))

    @cached_property
    def kind(self) -> MathsKind:
        return kind_of(self.tree)

    @cached_property
    def _amount(self) -> tuple[Node, Unit | None]:
        return without_unit(named[1] if (named := solved(self.tree)) else self.tree)

    @cached_property
    def value(self) -> Fraction | None:
        """A rational constant as written: 25 for `25%`, and 2 for `x = 2`."""
        return rational_value(self._amount[0])

    @cached_property
    def member_values(self) -> frozenset[Fraction | None]:
        """The value of each member of a list."""
        members = (named[1] if (named := solved(m)) else m for m in members_of(self.tree))
        return frozenset(map(rational_value, members))

    @property
    def unit(self) -> Unit | None:
        return self._amount[1]

    @property
    def is_plain(self) -> bool:
        """Whether it is one number, with nothing to work out."""
        return plain_number(without_unit(self.tree)[0]) is not None

    @cached_property
    def sides(self) -> tuple["Maths", ...]:
        """Each side of an equation, or else itself."""
        if not is_equation(self.tree):
            return (self,)
        texts = re.split("[=≈]+", without_markup(self.text))
        return tuple(filter(None, (parse(text, self.locale, self.letters) for text in texts)))


def parse(
    text: str, locale: Locale = NO_LOCALE, letters: frozenset[str] = frozenset()
) -> Maths | None:
    """The text as mathematics, if all of it is. A word made only of `letters` is their product."""
    return _parse(text, locale, letters) if len(text) <= LONGEST_MATHS else None


@lru_cache(maxsize=2048)
def _parse(text: str, locale: Locale, letters: frozenset[str]) -> Maths | None:
    plain = without_markup(text)
    if plain == text and _is_words(text.strip(), letters):
        return None
    tree, ways = _read(plain, locale, 0)
    if tree:
        return Maths(text, locale, tree, 0, ways)
    for way in (Way.LETTERS, *_COMMA_WAYS):
        if ways & way.value and (found := _read(plain, locale, way.value))[0]:
            return Maths(text, locale, found[0], way.value, found[1] & ~way.value)
    return None


def _is_words(text: str, letters: frozenset[str]) -> bool:
    """Whether a text is ordinary words (MATH-9).

    `cat`, `x-ray`, `and/or` and `2nd` are words, but `x-y` is not.
    """
    if _ORDINAL.fullmatch(text):
        return not letters.issuperset(text[-2:])
    if not _WORDS.fullmatch(text):
        return False
    runs = [run for run in _LETTERS.findall(text) if not letters.issuperset(run)]
    if all(len(run) == 1 for run in runs):
        return False
    return not any(token.kind == "constant" for token in Lexer(text, NO_LOCALE).tokens)


def _read(plain: str, locale: Locale, way: int) -> tuple[Node | None, int]:
    lexer = Lexer(plain, locale, Way(way))
    tokens = [token for token in lexer.tokens if token.text != "\n"]
    if tokens and tokens[-1].text == ".":
        tokens.pop()
    is_exclaimed = len(tokens) == 2 and tokens[0].kind == "number" and tokens[1].text == "!"
    if len(tokens) > _MOST_TOKENS or is_exclaimed:
        return None, lexer.ways
    parser = Parser(tokens, Way(way))
    try:
        tree = parser.whole()
    except UnreadableError:
        return None, lexer.ways
    is_clear = not lexer.ways & Way.LETTERS.value or _has_clear_units(tree, tokens)
    return tree if is_clear else None, lexer.ways | parser.ways


def _has_clear_units(tree: Node, tokens: list[Token]) -> bool:
    """Whether the units in a tree can be taken for units, and not for variables (MATH-10).

    `5m` and `5 m + 3 m` may be lengths, but `2m + 3` and `x + 5 m` are algebra.
    """
    if tree.kind in ("list", "relation", "brackets", "ratio"):
        return all(_has_clear_units(part, tokens) for part in tree.parts)
    amount = without_unit(tree)[0]
    if not any(node.kind == "measure" and _may_be_letters(node.text) for node in walk(tree)):
        return True
    if names_in(amount):
        return False
    doubtful = (t for t in tokens if t.kind == "unit" and _may_be_letters(t.text))
    return amount is not tree or all(t.spaced or t.text[1:2].isalpha() for t in doubtful)


def _may_be_letters(unit: str) -> bool:
    run = _LETTERS.match(unit)
    return bool(run and is_product_of_letters(run[0]) and run[0] not in SHORT_WORDS)


def without_unit(node: Node) -> tuple[Node, Unit | None]:
    """An amount's number, with its sign, and its unit if it has one."""
    if node.kind in ("minus", "either_sign"):
        amount, unit = without_unit(node.parts[0])
        return (node._replace(parts=(amount,)), unit) if unit else (node, None)
    if node.kind == "measure":  # `$5 dollars` has its unit twice.
        return without_unit(node.parts[0])[0], node.unit
    return node, None


def kind_of(node: Node) -> MathsKind:
    if node.kind == "relation":
        return "equation" if is_equation(node) else "inequality"
    if node.kind == "brackets":
        is_unbounded = any(each.text == "∞" for each in walk(node))
        return "pair" if node.text == "()" and not is_unbounded else "interval"
    if node.kind == "list":
        is_condition = all(kind_of(part) == "inequality" for part in node.parts)
        return "inequality" if is_condition or node.parts[0].text == "≠" else "list"
    if node.kind == "ratio" or node.kind == "matrix":
        return node.kind
    if node.kind == "union" or node.text == "ℝ":
        return "interval"
    kinds = {each.kind for each in walk(node)}
    if node.text == "∅" or "either_sign" in kinds:
        return "list"
    return "expression" if "name" in kinds else "number"
