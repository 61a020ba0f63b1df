"""Using a resource: what its connector makes of the copy, with the credit that goes with it."""

from dataclasses import dataclass
from typing import Any, Final, Generic, TypeVar, Unpack, cast

from hornbook.resources.connector import About, Choices
from hornbook.resources.connector_calls import make
from hornbook.resources.copies import Copy
from hornbook.resources.getting import FetchOptions, copy_of, refuse_others
from hornbook.resources.licences import licence_names
from hornbook.resources.products import KnowledgeFolder, Product, RatedSet, Suite
from hornbook.resources.registry import Resource, find_resource
from hornbook_kernel.errors import HornbookError

_Product = TypeVar("_Product", bound=Product, covariant=True)

_MADE_AS: Final[dict[str, type]] = {
    "test-suite": Suite,
    "calibration-set": RatedSet,
    "judge": RatedSet,
    "knowledge-folder": KnowledgeFolder,
}


@dataclass(frozen=True)
class Used(Generic[_Product]):
    """What `use_resource` made from a resource, with the copy that it came from."""

    made: _Product
    """The test suite, rated set, knowledge folder or search result."""
    copy: Copy
    """The copy that it was made from."""
    about: About
    """The resource's description, licence and citation."""

    def credit(self) -> dict[str, Any]:
        """Return the credit that must go with any result from this resource, as JSON data."""
        return {
            "id": self.copy.id,
            "name": self.about.name,
            "license": self.copy.license,
            "cite": self.about.cite,
            "shows": self.about.shows,
            "caveat": self.copy.caveat,
            "fetched_at": self.copy.fetched_at,
        }

    def to_json(self) -> dict[str, Any]:
        """Return all of it as JSON data, as `hornbook resources use --json` prints it."""
        about = {"as": list(self.about.serves), "command": self.about.command}
        return self.credit() | about | {"folder": str(self.copy.folder)} | self.made.to_json()

    def credit_lines(self) -> list[str]:
        """Return the credit as lines of text."""
        licence = self.copy.license
        accepted = f" (accepted: {'; '.join(licence['limits'])})" if licence["accepted"] else ""
        return [
            f"{self.about.name}: {licence_names(licence)}{accepted}. {self.about.shows}",
            *filter(None, [self.copy.caveat]),
            f"Cite: {self.about.cite}",
        ]


def use_resource(
    resource: str, choices: Choices | None = None, **options: Unpack[FetchOptions]
) -> Used[Product]:
    """Make test cases, rated replies, a knowledge folder or a search result from a resource.

    Which of those is made depends on the resource. It is fetched first if there is no copy here.
    """
    return _use(find_resource(resource), choices or Choices(), options)


def use_as(serving: str, resource: str, choices: Choices, options: FetchOptions) -> Used[Any]:
    """The same, for a resource of one sort. Another sort is refused before it is fetched."""
    found = find_resource(resource)
    if serving not in found.about.serves:
        message = f"`{resource}` is not a {serving.replace('-', ' ')}."
        instead = [f"Try: {found.about.command}"] if found.about.command else []
        code = "not_a_judge" if serving == "judge" else "not_connected"
        raise HornbookError(code, message, 400, instead)
    used = _use(found, choices, options)
    has_judge = isinstance(used.made, RatedSet) and used.made.judge is not None
    if not isinstance(used.made, _MADE_AS[serving]) or (serving == "judge" and not has_judge):
        message = f"The connector `{resource}` says that it makes a {serving}, and made none."
        raise HornbookError("connector_broken", message, 500)
    return used


def _use(found: Resource, choices: Choices, options: FetchOptions) -> Used[Product]:
    connector = found.connector
    if connector.use is None:
        message = f"`{connector.id}` can only be downloaded. {found.about.shows}"
        raise HornbookError(
            "not_connected", message, 400, [f"Try: hornbook resources get {connector.id}"]
        )
    refuse_others(connector.id, choices, [*connector.choices, *connector.fetch_options])
    copy = copy_of(found, choices, options)
    return Used(cast(Product, make(found, copy, choices)), copy, found.about)
