"""What a port may say of itself after a run: its levels, as JSON and as a badge."""

import json
from typing import Final

from hornbook._conformance.levels import all_levels
from hornbook._conformance.report import ConformanceReport
from hornbook._pages.pages import render
from hornbook_kernel.errors import HornbookError

_FORMAT: Final = "hornbook.claim"
_VERSION: Final = 1


def claim_json(implementation: str, report: ConformanceReport) -> bytes:
    claim = {
        "format": _FORMAT,
        "version": _VERSION,
        "implementation": implementation,
        "levels": _highest_levels(report),
        "suites": report.edition
        and {"version": report.edition.version, "hash": report.edition.hash},
    }
    return json.dumps(claim, indent=2).encode() + b"\n"


def claim_badge(report: ConformanceReport) -> bytes:
    levels = ", ".join(_highest_levels(report))
    return render("badge.svg", label="hornbook", message=f"{levels} {report.edition}").encode()


def _highest_levels(report: ConformanceReport) -> list[str]:
    """The levels reached that no other level reached includes."""
    reached = [all_levels()[level.name] for level in report.levels if level.reached]
    if not reached:
        raise HornbookError("no_level", "No level was reached, so there is nothing to claim.", 400)
    included = {lower.name for level in reached for lower in level.includes}
    return [level.name for level in reached if level.name not in included]
