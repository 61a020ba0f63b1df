"""A call's report as the `X-Viable-` headers of its response."""

from collections.abc import Mapping
from typing import Final
from urllib.parse import quote

from hornbook._gateway.upstream import returned_headers
from hornbook.services.openai.exchange import Exchange
from hornbook_kernel.values import Map, as_map, to_text

REPORT_HEADERS: Final = {
    name: f"X-Viable-{name.title().replace('_', '-')}"
    for name in (
        *("run", "outcome", "delivered", "why", "rounds"),
        *("added_ms", "added_tokens", "reviewer", "activity", "warning", "concern"),
        "moment",
    )
}


def flat_report(report: Map) -> Map:
    total, concern = as_map(report["added_tokens"]).get("total"), as_map(report.get("concern"))
    return report | {"added_tokens": total, "concern": concern.get("level")}


def response_headers(
    answer: Exchange | None, report: Map, content_type: str | None = None
) -> Mapping[str, str]:
    flat = flat_report(report)
    told = {
        header: quote(to_text(flat[name]), safe="/:@+")
        for name, header in REPORT_HEADERS.items()
        if flat.get(name) is not None
    }
    own_type = {"content-type": content_type} if content_type else {}
    return (returned_headers(answer) if answer else {}) | told | own_type
