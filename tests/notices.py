"""A webhook and a mail server on loopback, and a way to make a store fail for a while."""

import email
import email.policy
import json
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from hornbook._store import statements as compiled


def eventually(look, seconds=60):
    """What `look` gives, once it is true."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


@contextmanager
def webhook():
    """It answers with its `status`, and keeps what it accepted in `got`."""
    hook = SimpleNamespace(status=200, got=[], refused=0)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body, status = self.rfile.read(int(self.headers["Content-Length"])), hook.status
            if status == 200:
                hook.got.append(json.loads(body))
            else:
                hook.refused += 1
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        hook.url = f"json://hook:SECRET@127.0.0.1:{server.server_port}/SECRET-path"
        try:
            yield hook
        finally:
            server.shutdown()


@contextmanager
def mail_server():
    box = SimpleNamespace(got=[])

    class Handler:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            box.got.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Handler(), "127.0.0.1", port, server_hostname="test", ready_timeout=60)
    server.start()
    box.url = f"mailto://127.0.0.1:{port}?from=hornbook@school.test&to=lead@school.test"
    try:
        yield box
    finally:
        server.stop()


def break_store(store, statements=""):
    """Make every statement that holds these words fail. Gives a function that mends it."""

    def fail(connection, cursor, statement, *_):
        if is_broken and statements in statement:
            raise OperationalError(None, None, Exception("disk I/O error"))

    def send(db, sql, values=None):
        if is_broken and statements in sql and db.engine is store._engine:
            raise db.dialect.loaded_dbapi.OperationalError("disk I/O error")
        return real_send(db, sql, values)

    def mend():
        nonlocal is_broken
        is_broken = False

    is_broken, real_send = True, compiled.send
    event.listen(store._engine, "before_cursor_execute", fail)
    compiled.send = send
    return mend
