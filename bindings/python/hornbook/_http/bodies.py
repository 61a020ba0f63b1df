"""A request's JSON body, read within a size and a time."""

import asyncio
import re
from typing import Final

from starlette.requests import ClientDisconnect, Request

from hornbook._http.callers import caller_left
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, kind_of, parse_json

RECEIVE_SECONDS: Final = 30
"""For a request's headers, and again for its body."""
MOST_VALUES: Final = 1_000_000
"""Once it is parsed, JSON made of tiny values takes up to 50 times its size."""

_STRING: Final = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


async def read_object(request: Request, most_bytes: int, too_large_code: str) -> Map:
    content = await read_json_bytes(request, most_bytes, too_large_code)
    if len(content) > MOST_VALUES:
        count_values(content, too_large_code)
    return parse_object(content)


async def read_json_bytes(request: Request, most_bytes: int, too_large_code: str) -> bytes:
    if not request.headers.get("content-type", "").lower().startswith("application/json"):
        raise HornbookError("unsupported_media_type", "Send the body as application/json.", 415)
    return await read_body(request, most_bytes, too_large_code)


def count_values(content: bytes, too_large_code: str) -> int:
    """Count the commas and opening brackets outside JSON's strings. Raises if past the limit."""
    count = sum(map(_STRING.sub(b"", content, MOST_VALUES).count, (b",", b"[", b"{")))
    if count > MOST_VALUES:
        raise HornbookError(too_large_code, f"The body has over {MOST_VALUES:,} JSON values.", 413)
    return count


def parse_object(content: bytes) -> Map:
    try:
        body = parse_json(content)
    except HornbookError as error:
        raise HornbookError("invalid_json", error.message, 400) from None
    if not isinstance(body, dict):
        raise HornbookError("invalid_json", f"The body is {kind_of(body)}, not an object.", 400)
    return body


async def read_body(request: Request, most_bytes: int, too_large_code: str) -> bytes:
    too_large = HornbookError(too_large_code, f"The body is over {most_bytes:,} bytes.", 413)
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > most_bytes:
        raise too_large
    content = bytearray()
    try:
        async with asyncio.timeout(RECEIVE_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > most_bytes:
                    raise too_large
    except TimeoutError:
        message = f"The body did not arrive within {RECEIVE_SECONDS} seconds."
        raise HornbookError("request_timeout", message, 408) from None
    except ClientDisconnect:
        raise caller_left() from None
    return bytes(content)
