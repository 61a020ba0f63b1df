"""Units of measure, with exact sizes (MATH-10). A symbol's case counts, and a name's does not."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Final, NamedTuple

from hornbook_kernel.answers.maths.notation import ANY_CASE_SYMBOLS, PREFIX_ROWS, UNIT_ROWS

_FACTOR: Final = re.compile(
    r"(?:(?P<before>square|sq\.?|cubic) )?"
    r"(?P<name>° ?[CF]\b|degrees? (?:[CF]\b|(?i:celsius|fahrenheit))|per cent\b"
    r"|m(?=s(?:\^[{(]?-|⁻))|R\$|[%°$¢€£¥℃℉]|[A-Za-zμΩ]{1,16}(?![A-Za-zÀ-ž'’]))"
    r"(?: ?\^ ?(?P<open>[{(])?(?P<power>-?[1-4])(?(open)[})])(?![0-9])"
    r"|(?P<raised>⁻?[¹²³]|(?<=[cmdk]m)[23](?![0-9]))| (?P<after>squared|cubed))?"
)
_JOINT: Final = re.compile(r"(?P<per> ?/ ?| per | an? )|[·⋅*]| ?(?=[a-zA-Z]{1,3}(?:\^[{(]?-|⁻))")
_POWERS: Final = {"squ": 2, "sq": 2, "sq.": 2, "cub": 3}
_LOWERED: Final = str.maketrans("⁻¹²³", "-123")
_MOST_FACTORS: Final = 4


class Unit(NamedTuple):
    size: Fraction
    """In the base units of its dimension."""
    dimension: tuple[tuple[str, int], ...]
    """Each base measure with its power, sorted: a speed is length 1, time -1."""

    def times(self, other: "Unit", power: int) -> "Unit":
        powers = Counter(dict(self.dimension))
        powers.update({measure: each * power for measure, each in other.dimension})
        dimension = tuple(sorted(pair for pair in powers.items() if pair[1]))
        return Unit(self.size * other.size**power, dimension)


PERCENT: Final = Unit(Fraction(1, 100), (("percent", 1),))
_ONE: Final = Unit(Fraction(1), ())


def read_unit(text: str, at: int) -> tuple[Unit, int] | None:
    """The unit that starts here, such as `cm²` or `miles per hour`, and where it ends."""
    if not (found := _read_factor(text, at)):
        return None
    unit, end = found
    for _ in range(_MOST_FACTORS - 1):
        joint = _JOINT.match(text, end)
        if not joint or not (found := _read_factor(text, joint.end())):
            break
        unit, end = unit.times(found[0], -1 if joint["per"] else 1), found[1]
    return unit, end


def named_unit(name: str) -> Unit | None:
    symbols, names = _tables()
    lower = name.lower()
    return symbols.get(name) or names.get(lower) or names.get(lower.removesuffix("s"))


def _read_factor(text: str, at: int) -> tuple[Unit, int] | None:
    if not (match := _FACTOR.match(text, at)):
        return None
    name = match["name"]
    if " " in name:
        name = "%" if name == "per cent" else "°" + name.split()[1][0].upper()
    if not (unit := named_unit(name)):
        return None
    if word := match["before"] or match["after"]:
        return _ONE.times(unit, _POWERS[word[:3]]), match.end()
    if power := match["power"] or match["raised"]:
        return _ONE.times(unit, int(power.translate(_LOWERED))), match.end()
    return unit, match.end()


@cache
def _tables() -> tuple[dict[str, Unit], dict[str, Unit]]:
    symbols: dict[str, Unit] = {}
    names: dict[str, Unit] = {}
    for own_symbols, own_names, unit in _units():
        symbols |= dict.fromkeys(own_symbols, unit)
        names |= dict.fromkeys(own_names, unit)
    names |= {each.lower(): symbols[each] for each in ANY_CASE_SYMBOLS}
    return symbols, names


def _units() -> Iterator[tuple[list[str], list[str], Unit]]:
    for row in UNIT_ROWS:
        unit = Unit(Fraction(row["size"]), tuple(sorted(row["dimension"].items())))
        yield row["symbols"], row["names"], unit
        for prefix in PREFIX_ROWS if row.get("prefixed") else ():
            yield (
                [prefix["symbol"] + symbol for symbol in row["symbols"]],
                [prefix["name"] + name for name in row["names"]],
                unit._replace(size=unit.size * Fraction(prefix["size"])),
            )
