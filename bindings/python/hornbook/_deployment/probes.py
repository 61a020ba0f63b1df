"""One request to a server that is being verified. Whatever happens is told, and never raised."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

import httpx

from hornbook.services.web import read_body
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, as_map, as_text, cut, parse_json

_SECONDS: Final = 15
_TURN_SECONDS: Final = 300
_MOST_BYTES: Final = 16 * MIB
_LONGEST_QUOTED: Final = 300


@dataclass(frozen=True, slots=True)
class ProbeResponse:
    status: int | None
    """None when no whole answer came."""
    body: Map
    told: str
    """What happened, as a sentence."""


async def ask(
    client: httpx.AsyncClient, url: str, headers: dict[str, str] | None, posted: Map | None
) -> ProbeResponse:
    method, seconds = ("GET", _SECONDS) if posted is None else ("POST", _TURN_SECONDS)
    headers = {"Accept-Encoding": "identity", **(headers or {})}
    try:
        async with (
            asyncio.timeout(seconds),
            client.stream(method, url, headers=headers, json=posted) as got,
        ):
            content = await read_body(got, _MOST_BYTES)
    except TimeoutError:
        return ProbeResponse(None, {}, f"No answer came within {seconds} seconds.")
    except (httpx.HTTPError, httpx.InvalidURL, HornbookError) as error:
        return ProbeResponse(None, {}, f"No answer came: {str(error) or type(error).__name__}")
    body: Map = {}
    with suppress(HornbookError):
        body = as_map(parse_json(content))
    reason = shorten(as_text(as_map(body.get("error")).get("message")))
    return ProbeResponse(
        got.status_code, body, f"The status was {got.status_code}. {reason}".strip()
    )


def shorten(text: str) -> str:
    return cut(" ".join(text.split()), _LONGEST_QUOTED)
