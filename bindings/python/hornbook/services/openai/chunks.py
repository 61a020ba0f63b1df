"""A streamed chat response, as the chunk objects that the kernel reads."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress
from typing import TYPE_CHECKING, Any, Final, Self

from hornbook.services.openai.thinking import note_thinking
from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.chat.failures import error_in, first_choice
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, as_map, parse_json

if TYPE_CHECKING:
    from hornbook.services.openai.exchange import Exchange

_DONE: Final = "[DONE]"
_SECONDS_TO_END: Final = 1
"""After the last event, so that the body can end and its connection be kept."""


class Chunks:
    """An async iterator. Unlike a generator, it frees its connection even if closed unread."""

    def __init__(self, exchange: "Exchange") -> None:
        self._exchange = exchange
        self._chunks = _chunks(exchange)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        return await anext(self._chunks)

    async def aclose(self) -> None:
        with closing(self._exchange):
            await self._chunks.aclose()


async def _chunks(exchange: "Exchange") -> AsyncGenerator[Value, None]:
    finished = False
    written: list[str] = []
    try:
        async with aclosing(_frames(exchange)) as frames:
            async for frame in frames:
                if error_in(frame):
                    yield exchange.call.address.masked(frame)
                    return
                if frame == _DONE:
                    exchange.close(_SECONDS_TO_END)
                    if not finished:
                        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
                    return
                if isinstance(frame, dict):
                    choice = first_choice(frame)
                    finished |= bool(choice.get("finish_reason"))
                    written.append(written_text(as_map(choice.get("delta")).get("content")))
                    yield frame
    except HornbookError as error:
        # A connection that breaks after the finish loses only the usage.
        if not finished or error.code != "provider_error":
            raise
    finally:
        exchange.close()
        note_thinking(exchange.call, "".join(written))
    if not finished:
        raise exchange.call.failure("was cut off: its stream ended before the reply did.")


async def _frames(exchange: "Exchange") -> AsyncGenerator[Value, None]:
    async with aclosing(exchange.events()) as events:
        async for event in events:
            whole = _parsed(event.data)
            if event.event == "error" and not error_in(whole):
                yield {"error": whole or "no reason given"}
            elif isinstance(whole, str):
                # Some servers put no blank line between events.
                for line in event.data.split("\n"):
                    yield _parsed(line)
            else:
                yield whole


def _parsed(data: str) -> Value:
    with suppress(HornbookError):
        return parse_json(data)
    return data.strip()
