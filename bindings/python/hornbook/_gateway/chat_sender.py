"""Sending a caller's chat request upstream, with what the gateway has kept for its model."""

from typing import Final

from cachetools import TTLCache

from hornbook._gateway.apis import ChatApi
from hornbook._gateway.upstream import Upstream, json_in
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.log import log_line
from hornbook.services.openai.adaptation import REASONING, changed, next_change
from hornbook.services.openai.exchange import Exchange
from hornbook_kernel.chat.call import TOKEN_LIMITS
from hornbook_kernel.chat.failures import is_blocked
from hornbook_kernel.gateway.reasoning import hidden_parts, restored
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, Value, as_list, json_text

_KEPT_CHARACTERS: Final = 32 * MIB
_KEPT_SECONDS: Final = 3600
_SMALLEST_ENTRY: Final = 1024
_TUNING: Final = (
    *("temperature", "top_p", "top_k", "seed", "frequency_penalty", "presence_penalty"),
    *("reasoning_effort", "verbosity", "stream_options"),
)
_MAY_CHANGE: Final = frozenset({*_TUNING, *TOKEN_LIMITS, "messages", REASONING})
"""What is mended if upstream refuses it (PROXY-9). A caller's code may rely on the rest."""


class ChatSender:
    """Reasoning is kept in memory alone, and the entry that was used longest ago goes first."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._kept: TTLCache[str, Map] = TTLCache(_KEPT_CHARACTERS, _KEPT_SECONDS, getsizeof=_size)

    def remember(self, messages: list[Value], reply: Map, caller: str) -> None:
        for key, parts in hidden_parts(messages, reply, caller).items():
            if _size(parts) <= _KEPT_CHARACTERS:
                self._kept[key] = parts

    def with_reasoning(self, body: Map, caller: str) -> Map:
        messages = restored(as_list(body.get("messages")), caller, self._kept.get)
        return body | {"messages": messages}

    async def send(
        self, body: Map, api: ChatApi, visit: GatewayVisit
    ) -> tuple[Exchange, bytes | None]:
        """Upstream's answer, and its body if that is a refusal."""
        changes = api.changes
        while True:
            sent = changed(body, changes)
            headers, deadline = visit.upstream_headers, visit.deadline
            answer = await self._upstream.relay("/chat/completions", sent, headers, deadline)
            visit.resources.callback(answer.close)
            if answer.is_success:
                return answer, None
            refusal = json_in(content := await answer.read())
            change = next_change(sent, changes, answer.status, refusal)
            if change is None or change not in _MAY_CHANGE or is_blocked(refusal):
                return answer, content
            log_line(code="request_adapted", field=change)
            changes |= {change}


def _size(parts: Map) -> int:
    return max(_SMALLEST_ENTRY, len(json_text(parts)))
