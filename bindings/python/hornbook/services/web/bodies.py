"""A response's body, of bounded size both as it arrives and once it is unpacked."""

import asyncio
import gzip
import io
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from hornbook.services.web.client import fetch_failed
from hornbook_kernel.errors import HornbookError

if TYPE_CHECKING:
    import httpx


async def read_body(response: "httpx.Response", most_bytes: int) -> bytes:
    """The whole body of a streamed response.

    Raises `http_response_too_large`, or `http_fetch_failed` if it cannot be unpacked.
    """
    if response.request.method == "HEAD":
        return b""
    host = response.url.host
    message = f"{host} sent more than the limit of {most_bytes:,} bytes."
    too_large = HornbookError("http_response_too_large", message, 400)
    if int(response.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    # httpx's own unpacking has no bound, so the bytes are taken as they came.
    received = bytearray()
    async for block in response.aiter_raw():
        received += block
        if len(received) > most_bytes:
            raise too_large
    encoding = response.headers.get("content-encoding", "").lower()
    if not received or encoding in ("", "identity"):
        return bytes(received)
    if encoding not in _UNPACKERS:
        raise fetch_failed(host, f"its answer is packed as {encoding!r}, which was not asked for")
    try:
        body = await asyncio.to_thread(_UNPACKERS[encoding], bytes(received), most_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise fetch_failed(host, f"its answer is not the {encoding} that it claims to be") from None
    if len(body) > most_bytes:
        raise too_large
    return body


def media_type(response: "httpx.Response") -> str:
    """In lower case, without parameters; empty if the server named none."""
    content_type: str = response.headers.get("content-type", "")
    return content_type.partition(";")[0].strip().lower()


def _gunzip(packed: bytes, most: int) -> bytes:
    return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(most)


def _inflate(packed: bytes, most: int) -> bytes:
    inflater = zlib.decompressobj()
    body = inflater.decompress(packed, most)
    if len(body) < most and not inflater.eof:
        raise EOFError
    return body


_UNPACKERS: Final[dict[str, Callable[[bytes, int], bytes]]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _inflate,
}
