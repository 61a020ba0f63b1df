"""The scripted model that a host under test calls: an OpenAI-compatible endpoint on loopback."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Final

from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, as_whole, parse_json

_UNLESS_SCRIPTED: Final[Map] = {"writer": ["Which part could you try first?"], "reviewer": ["PASS"]}
_USAGE: Final[Map] = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
_OTHER_ROUTES: Final[dict[str, Map]] = {
    "/v1/models": {"object": "list", "data": [{"id": "writer", "object": "model"}]},
    "/v1/models/writer": {"id": "writer", "object": "model"},
    "/v1/embeddings": {"object": "list", "data": [{"index": 0, "embedding": [0.5, 0.25]}]},
}
_PIECE: Final = re.compile(r"\S+\s*|\s+")


class Script:
    """What each model says during one step, and what each was asked."""

    def __init__(self, replies: Map) -> None:
        self._replies = _UNLESS_SCRIPTED | replies
        self._lock = threading.Lock()
        self._asked: dict[str, list[Value]] = {}
        self.released = threading.Event()
        """Set once the host has answered, so that a reply which waits can go."""

    def asked(self) -> Map:
        with self._lock:
            return {name: list(calls) for name, calls in self._asked.items()}

    def reply_to(self, name: str, call: Map) -> Map:
        """Note the call, and give the model's next reply. The last one repeats."""
        with self._lock:
            calls = self._asked.setdefault(name, [])
            calls.append(call)
            replies = as_list(self._replies.get(name))[: len(calls)]
        if not replies:
            return {"status": 404, "body": {"error": {"message": f"There is no model `{name}`."}}}
        return as_map(replies[-1]) or {"message": {"content": replies[-1]}}


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 100
    script = Script({})
    was_called = False

    def server_bind(self) -> None:
        # `HTTPServer` would also look up this machine's name, which can take seconds.
        TCPServer.server_bind(self)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_address[1]}/v1"


@contextmanager
def serve_model(port: int) -> Iterator[ScriptedModel]:
    try:
        model = ScriptedModel(("127.0.0.1", port), _Handler)
    except OSError as error:
        raise bad_request(
            f"The scripted model cannot listen on port {port}: {error.strerror}. "
            "Choose another with --model-port, and give the host the same."
        ) from None
    with model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(BaseHTTPRequestHandler):
    """Each answer closes its connection, so no call of one step is left over for the next."""

    server: ScriptedModel

    def do_GET(self) -> None:
        # A host that has timed out has hung up.
        with suppress(ConnectionError):
            self._answer()

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass

    def _answer(self) -> None:
        script, body = self.server.script, self._body()
        self.server.was_called = True
        call: Map = {"headers": {k.lower(): v for k, v in self.headers.items()}, "body": body}
        if self.path != "/v1/chat/completions":
            unscripted = script.reply_to(self.path, call)
            known = _OTHER_ROUTES.get(self.path)
            self._send_json(200 if known else 404, known or unscripted["body"])
            return
        reply = script.reply_to(as_text(body.get("model")), call)
        if reply.get("wait"):
            script.released.wait()
        if reply.get("drop"):
            return
        if "body" in reply:
            self._send_json(as_whole(reply.get("status")) or 200, reply["body"])
        elif body.get("stream") is True:
            self._send("text/event-stream", 200, "".join(_frames(body, as_map(reply["message"]))))
        else:
            self._send_json(200, _completion(body, as_map(reply["message"])))

    def _body(self) -> Map:
        received = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Transfer-Encoding", "").lower() == "chunked":
            while size := int(self.rfile.readline().partition(b";")[0], 16):
                received += self.rfile.read(size + 2)[:size]
            self.rfile.readline()
        with suppress(HornbookError):
            return as_map(parse_json(received.decode(errors="replace")))
        return {}

    def _send_json(self, status: int, body: Value) -> None:
        self._send("application/json", status, json.dumps(body))

    def _send(self, kind: str, status: int, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(text.encode("ascii"))


def _heading(asked: Map, kind: str) -> Map:
    return {"id": "chatcmpl-scripted", "object": kind, "created": 1, "model": asked.get("model")}


def _finish_reason(message: Map) -> str:
    return "tool_calls" if message.get("tool_calls") else "stop"


def _completion(asked: Map, message: Map) -> Map:
    said: Map = {"role": "assistant", "content": None, **message}
    choice: Map = {"index": 0, "message": said, "finish_reason": _finish_reason(message)}
    return _heading(asked, "chat.completion") | {"choices": [choice], "usage": _USAGE}


def _frames(asked: Map, message: Map) -> Iterator[str]:
    """The message's other fields, then its content a word at a time, then the end and the usage."""
    opening: Map = {"role": "assistant", **message, "content": ""}
    if calls := as_list(message.get("tool_calls")):
        opening["tool_calls"] = [{"index": n, **as_map(call)} for n, call in enumerate(calls)]
    pieces: list[Map] = [{"content": p} for p in _PIECE.findall(as_text(message.get("content")))]
    chunks: list[Map] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        for delta in (opening, *pieces)
    ]
    chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(message)}]}]
    if as_map(asked.get("stream_options")).get("include_usage"):
        chunks += [{"choices": [], "usage": _USAGE}]
    for chunk in chunks:
        yield f"data: {json.dumps(_heading(asked, 'chat.completion.chunk') | chunk)}\n\n"
    yield "data: [DONE]\n\n"
