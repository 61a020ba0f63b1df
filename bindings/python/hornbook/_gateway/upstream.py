"""The gateway's calls to a model endpoint, made with the client that the library uses."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

from hornbook._gateway.settings import Provider
from hornbook.services.openai.address import Address
from hornbook.services.openai.chat import ChatClient, CompletionOrChunks
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.exchange import Exchange
from hornbook_kernel.chat.failures import error_in, provider_error, reason_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map, Value, json_text, parse_json

_RETRIES: Final = 2
_LONGEST_WAIT: Final = 10
_RETURNED: Final = ("content-type", "retry-after", "x-request-id", "x-ratelimit-")


class Upstream:
    """Each call brings its caller's headers. The gateway's own key replaces a caller's."""

    def __init__(self, provider: Provider) -> None:
        self.address = Address(provider.url, provider.key or "")
        self._client = ChatClient()

    async def relay(
        self, path: str, body: Map | None, headers: Mapping[str, str], deadline: float
    ) -> Exchange:
        """POST the body as it is, once, or GET if there is none."""
        content = None if body is None else json_text(body).encode()
        return await Exchange.open(self._call(path, "", headers, deadline), content)

    async def chat(
        self, request: ChatRequest, headers: Mapping[str, str], deadline: float
    ) -> CompletionOrChunks:
        """Make one of a check's own calls, which is adapted or sent again if it is refused."""
        call = self._call("/chat/completions", request.model, headers, deadline)
        return await self._client.complete(call, request)

    def masked(self, content: bytes) -> bytes:
        """An error's body without the gateway's key, which some endpoints quote back."""
        return self.address.mask(content.decode("latin-1")).encode("latin-1")

    def _call(
        self, path: str, model: str, headers: Mapping[str, str], deadline: float
    ) -> EndpointCall:
        return _UpstreamCall(
            self.address,
            path,
            model,
            timeout_ms=round(1000 * (deadline - asyncio.get_running_loop().time())),
            deadline=deadline,
            most_bytes=DOCUMENT_BYTES,
            retries=_RETRIES,
            longest_wait=_LONGEST_WAIT,
            headers=headers,
        )


class _UpstreamCall(EndpointCall):
    """These failures go to a gateway's caller, who is told no address and no setting."""

    def timed_out(self) -> HornbookError:
        return HornbookError("upstream_timeout", "Upstream did not answer in time.", 504)

    def unreachable(self, error: BaseException) -> HornbookError:
        message = f"The connection to upstream failed ({type(error).__name__})."
        return HornbookError("upstream_unreachable", message, 502)

    cut_off = unreachable

    def too_large(self) -> HornbookError:
        message = f"Upstream's answer is over {self.most_bytes // MIB} MiB."
        return HornbookError("upstream_invalid", message, 502)

    def compressed(self) -> HornbookError:
        message = "Upstream's answer is compressed, which the gateway had not asked for."
        return HornbookError("upstream_invalid", message, 502)

    def refused(self, status: int, body: Value, why_final: str = "") -> HornbookError:
        reason = reason_of(error_in(body) or body or "no reason given")
        message = f"`{self.model}` answered HTTP {status}: {reason}"
        return provider_error(message, 502 if status < 300 else status)


def returned_headers(answer: Exchange) -> dict[str, str]:
    """Those of upstream's headers that a caller may see."""
    return {
        name: value
        for name, value in answer.headers.items()
        if name.startswith(_RETURNED) and is_plain(value)
    }


def is_plain(header: str) -> bool:
    return header.isascii() and header.isprintable()


def json_in(content: bytes) -> Value:
    """Null if it is not JSON."""
    with suppress(HornbookError):
        return parse_json(content)
    return None
