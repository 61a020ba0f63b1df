"""What a guarantee's checks give, and how a long set is sampled for them."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeVar

_Case = TypeVar("_Case")

Checks: TypeAlias = Iterator[tuple[str, bool | None]]
"""Each check's label, and whether it held. None marks a case that code cannot check."""


def spread(cases: Sequence[_Case], most: int) -> list[_Case]:
    """All the cases, or `most` of them at even steps."""
    count = min(most, len(cases))
    return [cases[place * len(cases) // count] for place in range(count)]
