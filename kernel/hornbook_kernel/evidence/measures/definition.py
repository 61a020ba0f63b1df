"""The definition of a measure: its name, unit and caveats, and the function that computes it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Generic, Literal, TypeAlias, TypeVar

from hornbook_kernel.values import Map, as_map, parse_json

Unit: TypeAlias = Literal[
    "count", "ratio", "share", "words", "characters", "milliseconds", "seconds", "minutes"
]

_Subject = TypeVar("_Subject")


@dataclass(frozen=True, slots=True)
class Measure(Generic[_Subject]):
    key: str
    label: str
    unit: Unit
    compute: Callable[[_Subject], float | None]
    definition: str
    rationale: str = ""
    caveat: str = ""
    sources: tuple[str, ...] = ()
    """Keys of `bibliography`."""


def bibliography() -> Map:
    """Each work that VIABLE cites for a measure, as `{authors, year, title, venue, url}`.

    The entries have not been checked against the publications.
    """
    return as_map(parse_json(files(__package__).joinpath("sources.json").read_bytes()))
