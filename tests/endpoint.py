"""A scripted OpenAI-compatible endpoint on loopback.

    with Endpoint("A draft.", error(429, "Slow down"), "PASS") as endpoint:
        ...  # point a client at endpoint.url
        assert endpoint.bodies[0]["model"] == "m"

Each request takes the next reply, which is one of:

- text: a completion holding it, streamed word by word if the request asks for a stream;
- a dict: that JSON, with status 200;
- a `Response`, for any other status, header, body or timing;
- a function from the `Request` to one of those.

When the script runs out, `otherwise` answers.
"""

import json
import re
import select
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = b"data: [DONE]\n\n"
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


@dataclass
class Request:
    path: str
    headers: Message
    content: bytes

    @property
    def body(self):
        return json.loads(self.content)


@dataclass
class Response:
    parts: Iterable[bytes | float] = ()
    """Bytes to send and seconds to pause, in turn. It may be endless."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    """Seconds before the headers."""


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {"object": "chat.completion", "choices": [choice], "usage": USAGE}


def chunk(content=None, finish_reason=None):
    delta = {} if content is None else {"content": content}
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def json_response(body, status=200, headers=None):
    headers = {"Content-Type": "application/json", **(headers or {})}
    return Response([json.dumps(body).encode()], status, headers)


def error(status, message="", headers=None, **fields):
    return json_response({"error": {"message": message, **fields}}, status, headers)


def stream(*parts):
    """An event stream. A dict is sent as a `data:` event; bytes and pauses go as they are."""
    parts = [f"data: {json.dumps(p)}\n\n".encode() if isinstance(p, dict) else p for p in parts]
    return Response(parts, headers={"Content-Type": "text/event-stream"})


class Endpoint:
    def __init__(self, *replies, otherwise=None):
        self.replies = deque(replies)
        self.otherwise = error(500, "The script ran out.") if otherwise is None else otherwise
        self.requests = []
        self.hung_up = threading.Event()
        """Set when a client leaves before its response has ended."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def respond(self, request):
        self.requests.append(request)
        reply = self.replies.popleft() if self.replies else self.otherwise
        if callable(reply):
            reply = reply(request)
        if isinstance(reply, str) and request.body.get("stream"):
            words = map(chunk, re.findall(r"\S+\s*|\s+", reply))
            return stream(*words, chunk(None, "stop"), {"choices": [], "usage": USAGE}, DONE)
        if isinstance(reply, str):
            reply = completion(reply)
        return json_response(reply) if isinstance(reply, dict) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.endpoint.respond(Request(self.path, self.headers, content))
        try:
            self._pause(response.delay)
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for part in response.parts:
                if isinstance(part, bytes):
                    self.wfile.write(part)
                else:
                    self._pause(part)
        except ConnectionError:
            self.server.endpoint.hung_up.set()

    do_GET = do_POST  # noqa: N815

    def _pause(self, seconds):
        # The request has been read, so a readable socket is one that the client has closed.
        if select.select([self.connection], [], [], seconds)[0]:
            raise ConnectionAbortedError

    def log_message(self, *_):
        pass
