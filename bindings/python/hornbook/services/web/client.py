"""A client for public addresses, and one request followed through its redirects."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Final
from urllib.parse import urljoin

from hornbook_kernel.addresses import Url, UrlError, read_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import FetchRequest

if TYPE_CHECKING:
    import httpx

_CONNECT_SECONDS: Final = 5
_MOST_REDIRECTS: Final = 3
_HEADERS: Final = {"Accept": "*/*", "Accept-Encoding": "identity", "User-Agent": "hornbook"}


def public_client() -> "httpx.AsyncClient":
    """A client that follows no redirects, uses no proxy and reaches only public addresses.

    A request to any other raises `http_url_not_allowed`. Only connecting has a time limit.
    """
    import httpx

    from hornbook.services.web.transport import PublicTransport

    timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
    return httpx.AsyncClient(
        transport=PublicTransport(), headers=_HEADERS, timeout=timeout, trust_env=False
    )


@asynccontextmanager
async def final_response(
    request: FetchRequest, check: Callable[[str], Url], *, upgrade: bool
) -> AsyncIterator["httpx.Response"]:
    """The response that is not a redirect, unread. The timeout covers reading it too.

    `check` sees every address. With `upgrade`, a redirect to http is taken as one to https.
    """
    import httpx

    url = check(request.url)
    headers = request.headers
    try:
        async with asyncio.timeout(request.timeout_ms / 1000), public_client() as client:
            for _ in range(_MOST_REDIRECTS + 1):
                async with client.stream(
                    request.method, str(url), headers=_in_latin_1(headers), content=request.body
                ) as response:
                    if not response.has_redirect_location:
                        yield response
                        return
                if request.method not in ("GET", "HEAD"):
                    message = f"{url.host} redirected a {request.method}, which is never followed."
                    raise HornbookError("http_redirect_not_allowed", message, 400)
                location = urljoin(str(url), response.headers["location"].replace("\\", "/"))
                target = check(_as_https(location) if upgrade else location)
                url, headers = target, headers if target.origin == url.origin else {}
    except TimeoutError:
        message = f"{url.host} did not finish within {request.timeout_ms / 1000:.3g} seconds."
        raise HornbookError("http_timeout", message, 400) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
        raise fetch_failed(url.host, str(error) or type(error).__name__) from None
    message = f"The address was redirected more than {_MOST_REDIRECTS} times."
    raise HornbookError("http_redirect_limit", message, 400)


def fetch_failed(host: str, cause: str) -> HornbookError:
    """Errors name only the host, since the rest of an address may hold a credential."""
    message = f"Nothing could be fetched from {host}: {cause.rstrip('.')}."
    return HornbookError("http_fetch_failed", message, 400)


def _as_https(location: str) -> str:
    with suppress(UrlError):
        url = read_url(location)
        if url.scheme == "http" and url.port is None and not url.has_credentials:
            return str(replace(url, scheme="https"))
    return location


def _in_latin_1(headers: dict[str, str]) -> dict[bytes, bytes]:
    return {name.encode(): value.encode("latin-1") for name, value in headers.items()}
