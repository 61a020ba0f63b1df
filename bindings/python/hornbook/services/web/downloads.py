"""A file from a public address, such as a package's reading or a learner's recording."""

from dataclasses import dataclass

from hornbook.services.web.bodies import media_type, read_body
from hornbook.services.web.client import fetch_failed, final_response
from hornbook_kernel.addresses import public_url
from hornbook_kernel.requests import FetchRequest


@dataclass(frozen=True)
class Downloaded:
    content: bytes
    media_type: str
    """In lower case, without parameters; empty if the server named none."""


async def download(url: str, *, most_bytes: int, timeout_ms: int) -> Downloaded:
    """Raises `invalid_http_url` or an `http_*` error, a status other than 2xx included."""
    request = FetchRequest(method="GET", url=url, timeout_ms=timeout_ms)
    async with final_response(request, public_url, upgrade=False) as response:
        if not response.is_success:
            raise fetch_failed(response.url.host, f"it answered with status {response.status_code}")
        return Downloaded(await read_body(response, most_bytes), media_type(response))
