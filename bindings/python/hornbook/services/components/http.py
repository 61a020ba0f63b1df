"""A component behind HTTP: one POST of JSON, and JSON back."""

from typing import Final

from hornbook.services.components.failure import failed
from hornbook.services.web import public_client, read_body
from hornbook_kernel.values import Map, Value, json_text, parse_json

_HEADERS: Final = {
    "Content-Type": "application/json",
    "Accept": "application/json",
    "Accept-Encoding": "identity",
    "User-Agent": "hornbook",
}


async def post(url: str, payload: Map, most_bytes: int, *, public_only: bool) -> Value:
    """Neither client follows a redirect, or takes a proxy or credentials from the environment."""
    import httpx

    from hornbook.services.web.transport import network

    if public_only:
        client = public_client()
    else:
        client = httpx.AsyncClient(transport=network(), timeout=None, trust_env=False)
    content = json_text(payload).encode()
    try:
        async with (
            client,
            client.stream("POST", url, content=content, headers=_HEADERS) as response,
        ):
            if not response.is_success:
                note = " Redirects are not followed." if response.has_redirect_location else ""
                raise failed(f"It answered with status {response.status_code}.{note}")
            return parse_json(await read_body(response, most_bytes))
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise failed(f"The connection to it failed: {cause}.") from None
