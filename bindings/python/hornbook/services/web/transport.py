"""The guard between httpx and the network: no connection is made to a private address."""

import asyncio
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import httpx

from hornbook_kernel.addresses import is_public_ip
from hornbook_kernel.errors import HornbookError


class PublicTransport(httpx.AsyncBaseTransport):
    """Looks a name up once, checks every address, and connects to one of those very addresses.

    A second look-up could give another answer, so the network is never given the name to
    resolve. It still gets it for `Host`, for SNI and to check the certificate against.
    """

    def __init__(self) -> None:
        self._network = network()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        try:
            addresses = await resolve(host)
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(f"its name could not be looked up: {error}") from None
        if not all(map(is_public_ip, addresses)):
            raise HornbookError("http_url_not_allowed", f"{host} leads to a private address.")
        *others, last = addresses
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._send(request, host, address)
        return await self._send(request, host, last)

    async def aclose(self) -> None:
        await self._network.aclose()

    async def _send(self, request: httpx.Request, host: str, address: str) -> httpx.Response:
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": host.removesuffix(".")},
        )
        return await self._network.handle_async_request(pinned)


async def resolve(host: str) -> list[str]:
    # Not on the loop's own threads: a loop waits for those to close, and a look-up can hang.
    thread = ThreadPoolExecutor(max_workers=1)
    lookup = thread.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    thread.shutdown(wait=False)
    found = await asyncio.wrap_future(lookup)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def network() -> httpx.AsyncBaseTransport:
    # The pool knows only addresses, so a connection kept for one name could serve another.
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.AsyncHTTPTransport(verify=_ssl_context(), limits=limits)


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
