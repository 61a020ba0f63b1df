"""A scorecard as tables of text, which a command prints and a page shows."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from hornbook_kernel.values import Map, Value, as_map, as_maps, as_text, to_number, to_text

_DEVELOPED_ON: Final[dict[Value, str]] = {True: "yes", False: "no", None: "not known"}
# Each figure of a row: its field, its name, and whether more of it is better.
_FIGURES: Final = {
    "diagnosis": (
        ("right", "Diagnosis: the right procedure", True),
        ("other", "Diagnosis: another procedure", False),
        ("slips_named", "Diagnosis: a slip given a procedure", False),
    ),
    "policy": (
        ("act", "The ladder picks the required act", True),
        ("seen", "A right answer is seen", True),
        ("mistaken", "Another message is taken for the right answer", False),
    ),
}


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


class _Figure(NamedTuple):
    name: str
    row: Map
    rate: Map
    is_good: bool


def tables(card: Map) -> list[Table]:
    guarantees: list[tuple[str, ...]] = [
        (
            f"`{each['id']}`",
            as_text(each["claim"]),
            *(to_text(each[key]) for key in ("checks", "failed", "left_out")),
        )
        for each in as_maps(card["guarantees"])
    ]
    measures: list[tuple[str, ...]] = [_measure_row(figure) for figure in _figures(card)]
    return [
        Table("Guarantees", ("Id", "What must hold", "Checks", "Failed", "Left out"), guarantees),
        Table("Measures", ("Measure", "Result", "95% interval", "Rules developed on it"), measures),
    ]


def fallen(before: Map, after: Map) -> list[str]:
    """The measures that are worse than in an earlier scorecard of the same sets, in words."""
    earlier = {(each.name, each.row.get("split")): each.rate for each in _figures(before)}
    found = []
    for name, row, rate, is_good in _figures(after):
        old = earlier.get((name, row.get("split")), rate)
        change = to_number(rate["percent"]) - to_number(old.get("percent"))
        if change and (change < 0) == is_good:
            found.append(
                f"{name} ({row['split']}) was {old.get('percent')}%, and is {rate['percent']}%."
            )
    return found


def _figures(card: Map) -> Iterator[_Figure]:
    for row in as_maps(card.get("moments")):
        language = "" if row.get("language") == "all" else f", {row.get('language')}"
        yield _Figure(f"Moment read rightly{language}", row, row, True)
    for group, figures in _FIGURES.items():
        for row in as_maps(card.get(group)):
            for field, name, is_good in figures:
                yield _Figure(name, row, as_map(row.get(field)), is_good)


def _measure_row(figure: _Figure) -> tuple[str, ...]:
    rate, row = figure.rate, figure.row
    result, interval = "no cases", ""
    if rate["of"]:
        percent, low, high = (f"{to_number(rate[key]):.1f}" for key in ("percent", "low", "high"))
        result, interval = f"{rate['right']} of {rate['of']} ({percent}%)", f"{low} to {high}"
    if rate is row.get("right"):
        result += f"; {row['listed']} is the most possible"
    return figure.name, result, interval, _DEVELOPED_ON[row["developed_on"]]
