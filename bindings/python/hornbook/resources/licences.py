"""The licence gate: nothing whose licence limits use is fetched until the user accepts it."""

from typing import Final, TypedDict

from hornbook.resources.catalog import License
from hornbook_kernel.errors import HornbookError

_LIMITING: Final = {"-NC": "non-commercial", "-SA": "share-alike", "-ND": "no derivatives"}


class AcceptedLicence(TypedDict):
    spdx: list[str]
    note: str | None
    source: str
    limits: list[str]
    accepted: bool
    """True when there are limits, since there is no copy otherwise."""


def limits_of(licence: License) -> list[str]:
    """Having to give credit is not a limit."""
    named = " ".join(licence["spdx"]).upper()
    limits = [limit for mark, limit in _LIMITING.items() if mark in named]
    if licence.get("unclear"):
        limits.append("unclear terms")
    if terms := licence.get("terms"):
        limits.append(terms.rstrip("."))
    return limits if named else [*limits, "no licence stated"]


def licence_names(licence: License | AcceptedLicence) -> str:
    return ", ".join(licence["spdx"]) or "no licence stated"


def check_licence(
    name: str, licence: License, accept: bool, earlier: AcceptedLicence | None
) -> AcceptedLicence:
    """An earlier copy's acceptance stands, unless there are new limits."""
    limits, note = limits_of(licence), licence.get("note")
    if not accept and set(limits) - set(earlier["limits"] if earlier else ()):
        raise HornbookError(
            "license_not_accepted",
            f"{name} ({licence_names(licence)}) has limits on its use: {'; '.join(limits)}.",
            403,
            [
                *([note] if note else []),
                f"Read the terms at {licence['source']}",
                "If you agree to them, add --accept-license. Nothing was fetched.",
            ],
        )
    return {
        "spdx": licence["spdx"],
        "note": note,
        "source": licence["source"],
        "limits": limits,
        "accepted": bool(limits),
    }
