"""The model that the servers' benchmarks call: it answers in 200 ms, and passes every reply."""

import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MODEL_SECONDS = 0.2


class _Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = "PASS" if asked["model"] == "reviewer" else "Which part could you try first?"
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        time.sleep(MODEL_SECONDS)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 1000

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A benchmark may kill a host in the middle of its call."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def start_model() -> int:
    """Its port on loopback. It stops with this process."""
    server = _Server(("127.0.0.1", 0), _Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
