"""What a connector is: how to fetch a resource, and what to make of the copy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from hornbook.resources.catalog import License
from hornbook.resources.copies import Copy
from hornbook.resources.products import Product
from hornbook.resources.source import Source
from hornbook_kernel.errors import HornbookError

__all__ = ["About", "Choices", "Connector", "Copy", "Source", "invalid_option", "one_of"]


def invalid_option(message: str) -> HornbookError:
    return HornbookError("invalid_resource_option", message, 400)


def one_of(name: str, given: str, allowed: Collection[str]) -> str:
    """The allowed value that was given, in whatever letter case."""
    for value in allowed:
        if value.casefold() == given.strip().casefold():
            return value
    raise invalid_option(f"There is no {name} `{given}`. Choose from: {', '.join(allowed)}.")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What a user asked for. Each is the flag of that name."""

    words: str = ""
    records: Sequence[str] = ()
    limit: int | None = None
    standard: str | None = None
    evaluator: str | None = None
    dimension: str | None = None
    code: str | None = None
    level: int | None = None
    jurisdiction: str | None = None
    subject: str | None = None
    grade: str | None = None
    unit: str | None = None
    edition: str | None = None

    def given(self) -> list[str]:
        return [name for name, value in vars(self).items() if value or value == 0]

    def count(self, default: int, most: int) -> int:
        """`limit`, or the default."""
        if self.limit is not None and not 1 <= self.limit <= most:
            raise invalid_option(f"--limit is from 1 to {most} here, not {self.limit}.")
        return self.limit or default


@dataclass(frozen=True, kw_only=True)
class About:
    """The facts that go with every result. For Hornbook's own connectors, the catalog has them."""

    name: str
    url: str
    license: License
    """That of the part which is fetched."""
    cite: str
    shows: str
    """What results from it can show, and what they cannot."""
    serves: Sequence[str] = ()
    """As a catalog entry's `connect.as`: `test-suite`, `calibration-set`, `judge` and so on."""
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Connector:
    """Neither function need expect a changed format: whatever it raises is reported as one."""

    id: str
    fetch: Callable[[Source], None]
    """Reads the makers' files, and saves what is needed of them."""
    use: Callable[[Copy, Choices], Product] | None = None
    """It is tried with no choices on each new copy. Without it, a resource is only downloaded."""
    version: int = 1
    """Raise it when `fetch` saves something else, and older copies are fetched again."""
    choices: Collection[str] = ()
    """The fields of `Choices` that `use` reads."""
    fetch_options: Mapping[str, str] = field(default_factory=dict)
    """The fields of `Choices` that a copy remembers, with their defaults."""
    fetches_all: bool = False
    """Whether a copy serves every value of those, so that another value needs no new copy."""
    about: About | None = None
