"""An OpenAI-compatible endpoint: posting to any of its paths, with retries."""

import asyncio
import json
import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Final

from hornbook.services.openai.address import Address
from hornbook.services.openai.errors import EndpointCall
from hornbook.services.openai.retries import PASSING_STATUSES, is_out_of_credit, wait_before_retry
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ANSWER_SIZE
from hornbook_kernel.values import Map, Value, export

if TYPE_CHECKING:
    from hornbook.services.openai.exchange import Exchange

_DEFAULT_TIMEOUT_MS: Final = 120_000


@dataclass(frozen=True)
class Refusal:
    """A last answer that was not a success. The caller raises `error`, or asks differently."""

    status: int
    body: Value
    error: HornbookError
    wait: float
    """The seconds to let pass before asking again."""


class Endpoint:
    """Settings are checked at first use, so a run that needs no model needs none."""

    def __init__(self, base_url: str | None, api_key: str | None, retries: int) -> None:
        self._base_url = os.environ.get("OPENAI_BASE_URL", "") if base_url is None else base_url
        self._api_key = os.environ.get("OPENAI_API_KEY", "") if api_key is None else api_key
        self._retries = retries

    def begin(
        self, path: str, model: str, timeout_ms: int, most_bytes: int = ANSWER_SIZE
    ) -> EndpointCall:
        """Start the clock of a call. A request made outside a run has a timeout of 0."""
        timeout_ms = timeout_ms or _DEFAULT_TIMEOUT_MS
        deadline = asyncio.get_running_loop().time() + timeout_ms / 1000
        return EndpointCall(
            self._address, path, model, timeout_ms, deadline, most_bytes, self._retries
        )

    @cached_property
    def _address(self) -> Address:
        return Address(self._base_url, self._api_key)


async def post(
    call: EndpointCall, content: bytes, content_type: str = "application/json"
) -> "Exchange | Refusal":
    """A success is returned with its body unread, for the caller to read or close."""
    # Importing httpx takes longer than most commands do.
    from hornbook.services.openai.exchange import Exchange

    retries_made = 0
    while True:
        exchange = await Exchange.open(call, content, content_type)
        if exchange.is_success:
            return exchange
        status, body = exchange.status, call.address.masked(await exchange.value())
        wait = wait_before_retry(exchange.headers, body, retries_made)
        time_left = call.deadline - asyncio.get_running_loop().time()
        if is_out_of_credit(status, body):
            why_final = "The account is out of credit or quota, so waiting will not help."
        elif status not in PASSING_STATUSES:
            why_final = ""
        elif wait > min(call.longest_wait, time_left):
            why_final = f"A retry would need a wait of {round(wait, 1):g} s, which is too long."
        elif retries_made >= call.retries:
            why_final = "Try again later."
        else:
            await asyncio.sleep(wait)
            retries_made += 1
            continue
        return Refusal(status, body, call.refused(status, body, why_final), wait)


def json_body(body: Map) -> bytes:
    text = json.dumps(export(body), ensure_ascii=False, separators=(",", ":"))
    return _well_formed(text).encode()


def form_body(
    fields: dict[str, str], filename: str, content: bytes, media_type: str
) -> tuple[bytes, str]:
    """A multipart form with one file, and its content type."""
    from hornbook.services.openai.exchange import multipart

    texts = {name: _well_formed(text) for name, text in fields.items()}
    return multipart(texts, (_well_formed(filename), content, media_type))


def _well_formed(text: str) -> str:
    """Half a surrogate pair becomes U+FFFD: some servers refuse one even when it is escaped."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
