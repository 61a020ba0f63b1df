"""Fetch URL: one request to a web address."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Output, Setting, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.step_protocol.web import (
    DEFAULT_METHOD,
    METHODS,
    fetch,
    method_of,
    without_secrets,
)
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_map, to_text

_HAS_BODY: Final[Map] = {"not": {"is": {"method": ["GET", "HEAD"]}}}

MANIFEST: Final = Manifest(
    "http",
    "Fetch URL",
    "tools",
    summary="Read a web page or call an API.",
    use="Test `ok` afterwards: an error status from the server does not fail the run.",
    sentence=("Makes a request", " ({method})", " to {url}"),
    setup=(Templated("url", "Address", "Where the request goes.", widget="text"),),
    option=(
        Choice("method", "Method", "Choose GET to read a page.", METHODS, default=DEFAULT_METHOD),
        Templated("body", "Body", "What to send.", widget="json", when=_HAS_BODY),
    ),
    advanced=(Setting("headers", "Headers", "Names and values. Never traced.", widget="json"),),
    outputs=(
        Output("data", "any", "What came back"),
        Output("data.markdown", "string", "A page's text"),
        Output("data.links", "list", "A page's links"),
        Output("data.images", "list", "A page's pictures"),
        Output("ok", "boolean", "Whether the status was 2xx"),
        Output("status", "number", "The HTTP status"),
        Output("url", "string", "The address that answered"),
    ),
    starter={"method": "GET"},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "url")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    config = as_map(scope.value(step.config))
    scope.acted_on = {"method": method_of(config), "url": _for_record(to_text(config.get("url")))}
    return Outcome((yield from fetch(scope, config)), step.next)


def _for_record(address: str) -> str | None:
    """Give the address without its secrets.

    Text that is no address gives None, since its secrets cannot be found.
    """
    try:
        url = read_url(address)
    except UrlError:
        return None
    return without_secrets(url.origin + url.path + (url.query or "")) if url.host else None


def shorten(output: Map, preview: Map) -> Map:
    """Keep the whole output in the record, since what was fetched has a bound of its own."""
    return output


STEP: Final = StepType(MANIFEST, check=check, run=run, shorten=shorten)
