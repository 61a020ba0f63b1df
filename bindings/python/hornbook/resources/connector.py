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
    """Make the error that a connector raises when it cannot use one of the user's choices."""
    return HornbookError("invalid_resource_option", message, 400)


def one_of(name: str, given: str, allowed: Collection[str]) -> str:
    """The allowed value that was given, in whatever letter case."""
    for value in allowed:
        if value.casefold() == given.strip().casefold():
            return value
    raise invalid_option(f"There is no {name} `{given}`. Choose from: {', '.join(allowed)}.")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The choices that a user made when getting or using a resource.

    Each field is the command-line flag of the same name. A connector reads only some of them.
    """

    words: str = ""
    """The words to search for."""
    records: Sequence[str] = ()
    """The files or folders of learners' records to fit a model to."""
    limit: int | None = None
    """How many items to take."""
    standard: str | None = None
    """The code of a standard, or the start of one."""
    evaluator: str | None = None
    """Which of a resource's judges to use."""
    dimension: str | None = None
    """Which quality the replies were rated on."""
    code: str | None = None
    """The code of a standard or a skill to make teaching settings from."""
    level: int | None = None
    """The level of a skill to aim at."""
    jurisdiction: str | None = None
    """The state whose standards to fetch."""
    subject: str | None = None
    """The subject whose standards to fetch, or `all`."""
    grade: str | None = None
    """The school grade."""
    unit: str | None = None
    """The number of a unit in a curriculum."""
    edition: str | None = None
    """Which edition of the resource to fetch."""

    def given(self) -> list[str]:
        """Return the names of the choices that the user made."""
        return [name for name, value in vars(self).items() if value or value == 0]

    def count(self, default: int, most: int) -> int:
        """Return `limit`, or `default` if there is none. A limit above `most` is refused."""
        if self.limit is not None and not 1 <= self.limit <= most:
            raise invalid_option(f"--limit is from 1 to {most} here, not {self.limit}.")
        return self.limit or default


@dataclass(frozen=True, kw_only=True)
class About:
    """The description, licence and citation that go with every result from a resource.

    For Hornbook's own connectors, these come from the catalog.
    """

    name: str
    """The resource's name."""
    url: str
    """The address of its makers' page about it."""
    license: License
    """The licence of the part that is fetched."""
    cite: str
    """How to cite it."""
    shows: str
    """What results from it can show, and what they cannot."""
    serves: Sequence[str] = ()
    """What it can be used as, such as `test-suite`, `calibration-set` or `judge`."""
    command: str | None = None
    """An example of a command that uses it."""


@dataclass(frozen=True, kw_only=True)
class Connector:
    """A connector fetches one public resource, and turns it into something Hornbook can use.

    Its functions need not guard against the makers changing their format. Any exception that they
    raise is reported to the user as such a change.
    """

    id: str
    """The resource's id, in small letters and digits joined by hyphens."""
    fetch: Callable[[Source], None]
    """The function that reads the makers' files, and saves the parts that are needed."""
    use: Callable[[Copy, Choices], Product] | None = None
    """The function that makes something from a copy, such as a test suite.

    It is tried with no choices on each new copy. Without it, the resource can only be downloaded.
    """
    version: int = 1
    """The version of what `fetch` saves. Raise it to have older copies fetched again."""
    choices: Collection[str] = ()
    """The names of the fields of `Choices` that `use` reads."""
    fetch_options: Mapping[str, str] = field(default_factory=dict)
    """The fields of `Choices` that decide what is fetched, with their defaults."""
    fetches_all: bool = False
    """Whether one copy holds the data for every value of `fetch_options`."""
    about: About | None = None
    """The resource's description. A connector in another package must give one."""
