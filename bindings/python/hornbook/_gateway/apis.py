"""The two APIs in which a caller may ask for a reply. Between them, every call is a chat call."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from starlette.responses import Response

from hornbook._gateway.upstream import json_in
from hornbook._http.event_streams import json_event
from hornbook._http.responses import json_response
from hornbook.services.openai.adaptation import limit_changes
from hornbook_kernel.gateway.responses import ResponseWriter, chat_request
from hornbook_kernel.values import Map, Value, as_map, as_text, export


class ChatApi:
    """`/v1/chat/completions`, which needs no translating."""

    def __init__(self, body: Map, run: str, now: int) -> None:
        self.request = body
        self.changes: frozenset[str] = frozenset()
        """Those that are made before upstream is first asked."""

    def whole(self, completion: Map, headers: Mapping[str, str]) -> Response:
        return json_response(export(completion), 200, headers)

    def stream(self, blocks: AsyncGenerator[bytes]) -> AsyncGenerator[bytes]:
        """`blocks` are whole lines of a stream of chunks."""
        return blocks


class ResponsesApi(ChatApi):
    """`/v1/responses`."""

    def __init__(self, body: Map, run: str, now: int) -> None:
        super().__init__(chat_request(body), run, now)
        self.changes = limit_changes(as_text(body.get("model")))
        self._writer = ResponseWriter(body, run, now)

    def whole(self, completion: Map, headers: Mapping[str, str]) -> Response:
        events = self._writer.read_whole(completion)
        if self.request["stream"]:
            return Response(_named(events), 200, {**headers, "content-type": "text/event-stream"})
        return json_response(export(as_map(events[-1])["response"]), 200, headers)

    async def stream(self, blocks: AsyncGenerator[bytes]) -> AsyncGenerator[bytes]:
        is_done = False
        async with aclosing(blocks):
            async for block in blocks:
                sent = []
                for line in block.splitlines():
                    if line.startswith(b":"):
                        sent.append(b": waiting\n\n")
                    elif line.startswith(b"data:"):
                        is_done |= line[5:].strip() == b"[DONE]"
                        sent.append(_named(self._writer.feed(json_in(line[5:]))))
                if joined := b"".join(sent):
                    yield joined
        yield _named(self._writer.finish(is_done))


def _named(events: list[Value]) -> bytes:
    return b"".join(json_event(export(each), as_text(as_map(each)["type"])) for each in events)
