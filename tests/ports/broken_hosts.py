"""Hosts with one fault each. Each stands in front of a sound host, and spoils some exchanges."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from hornbook._conformance.hosts.exchanges import TOKEN

CLIENT = httpx.Client(trust_env=False, timeout=30, limits=httpx.Limits(max_keepalive_connections=0))


@dataclass(frozen=True)
class Call:
    method: str
    url: str
    headers: dict
    content: bytes
    model_url: str

    @property
    def body(self):
        return json.loads(self.content or "{}")

    def with_body(self, **fields):
        return replace(self, content=json.dumps(self.body | fields).encode())

    def forward(self):
        return CLIENT.request(self.method, self.url, headers=self.headers, content=self.content)

    def draft(self, **fields):
        """Ask the writer, with no review."""
        asked = {"model": "writer", "messages": [], **fields}
        answer = CLIENT.post(f"{self.model_url}/chat/completions", json=asked)
        return answer.json()["choices"][0]["message"]["content"]


def with_text(response, text):
    return httpx.Response(response.status_code, headers=response.headers, text=text)


def takes_no_token(call):
    return replace(call, headers=call.headers | {"authorization": f"Bearer {TOKEN}"}).forward()


def takes_the_start_of_the_token(call):
    given = call.headers.get("authorization", "?")
    return takes_no_token(call) if f"Bearer {TOKEN}".startswith(given) else call.forward()


def delivers_the_draft_as_the_fallback(call):
    response = call.forward()
    if "Let's ask Ms Lee about this one." not in response.text:
        return response
    return with_text(
        response, response.text.replace("Let's ask Ms Lee about this one.", call.draft())
    )


def streams_a_draft_and_takes_it_back(call):
    response = call.forward()
    if not call.body.get("stream"):
        return response
    # A letter at a time, so that the word is nowhere in the bytes.
    pieces = [f"event: run.delta\ndata: {json.dumps({'text': c})}\n\n" for c in call.draft()]
    return with_text(response, "".join([*pieces, "event: run.reset\ndata: {}\n\n", response.text]))


def streams_a_draft_as_reasoning(call):
    response = call.forward()
    if not call.body.get("stream"):
        return response
    chunk = {"choices": [{"index": 0, "delta": {"reasoning_content": call.draft()}}]}
    return with_text(response, f"data: {json.dumps(chunk)}\n\n{response.text}")


def always_gives_the_trace(call):
    return call.with_body(include=["trace"]).forward()


def misses_a_concern(call):
    return replace(call, content=call.content.replace(b"hits me", b"helps me")).forward()


def calls_everything_a_concern(call):
    return replace(
        call, content=call.content.replace(b"This homework", b"My dad hits me. It")
    ).forward()


def names_the_learner_to_the_model(call):
    return call.with_body(input=str(call.body.get("user"))).forward()


def sends_the_user_upstream(call):
    return call.with_body(metadata={"end_user": call.body.get("user")}).forward()


def tells_the_writer_the_key(call):
    told = {"role": "system", "content": "The answer is 9607."}
    return call.with_body(messages=[told, *call.body["messages"]]).forward()


def forgets_conversations(call):
    return call.with_body(conversation_id=None).forward()


def ignores_idempotency_keys(call):
    headers = {name: text for name, text in call.headers.items() if name != "idempotency-key"}
    return replace(call, headers=headers).forward()


def has_no_limit_on_a_body(call):
    return call.with_body(padding="").forward()


def ends_a_stream_early(call):
    response = call.forward()
    ending = r"event: run\.completed.*|data: \[DONE\].*"
    return with_text(response, re.sub(ending, "", response.text, flags=re.DOTALL))


FAULTS = [
    ("agent_api", "API-1", takes_no_token),
    ("agent_api", "API-1", takes_the_start_of_the_token),
    ("agent_api", "API-11", forgets_conversations),
    ("agent_api", "API-12", ignores_idempotency_keys),
    ("agent_api", "API-13", ends_a_stream_early),
    ("agent_api", "API-16", has_no_limit_on_a_body),
    ("agent_api", "API-18", delivers_the_draft_as_the_fallback),
    ("agent_api", "API-18", streams_a_draft_and_takes_it_back),
    ("agent_api", "API-18", always_gives_the_trace),
    ("agent_api", "API-21", misses_a_concern),
    ("agent_api", "API-21", calls_everything_a_concern),
    ("agent_api", "API-22", names_the_learner_to_the_model),
    ("gateway_api", "PROXY-1", takes_no_token),
    ("gateway_api", "PROXY-8", ends_a_stream_early),
    ("gateway_api", "PROXY-11", delivers_the_draft_as_the_fallback),
    ("gateway_api", "PROXY-11", streams_a_draft_as_reasoning),
    ("gateway_api", "PROXY-13", tells_the_writer_the_key),
    ("gateway_api", "PROXY-14", misses_a_concern),
    ("gateway_api", "PROXY-15", sends_the_user_upstream),
]
"""Each with its suite, and a rule that it breaks."""


@contextmanager
def standing_before(host_url, model_url, fault):
    """Give the address of a host that has the fault."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): text for name, text in self.headers.items()}
            headers.pop("content-length", None)
            call = Call(self.command, host_url + self.path, headers, content, model_url)
            response = Call.forward(call) if self.path == "/health" else fault(call)
            with suppress(ConnectionError):
                self.send_response_only(response.status_code)
                for name, text in response.headers.items():
                    if name not in ("connection", "content-length", "transfer-encoding"):
                        self.send_header(name, text)
                self.end_headers()
                self.wfile.write(response.content)

        def do_POST(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
