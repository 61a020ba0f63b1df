"""Fetch URL: one request to a web address."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Output, Setting, Templated
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

_METHODS: Final = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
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
        Choice("method", "Method", "Choose GET to read a page.", _METHODS, default="POST"),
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


STEP: Final = StepType(MANIFEST, check=check)
