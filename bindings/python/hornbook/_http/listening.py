"""Serving an app on a socket, so that no caller can hold a connection or a stop for ever."""

import asyncio
import gc
import signal
import socket
import sys
from contextlib import suppress
from typing import Final

import uvicorn
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from hornbook._http.bodies import RECEIVE_SECONDS
from hornbook._http.responses import json_response
from hornbook_kernel.errors import HornbookError, bad_request

MOST_CONNECTIONS: Final = 4000
STALLED_SECONDS: Final = 30

_OBJECTS_BETWEEN_COLLECTIONS: Final = 10_000
_SWITCH_SECONDS: Final = 0.0005
_OPEN_FILES: Final = 10_000
_LOCAL_NAMES: Final = ("localhost", "127.0.0.1", "::1")


def bind(host: str, port: int, has_token: bool) -> socket.socket:
    if host not in _LOCAL_NAMES and not has_token:
        raise bad_request(
            f"Serving other machines, on {host}, needs a token. Put one in an environment "
            "variable, and name that variable with --token-env."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except OSError as error:
        message = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise HornbookError("cannot_listen", message, 400) from None
    # Connections inherit this. Without it, a response's second write waits 40 ms on the first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def base_url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_until_stopped(
    app: ASGIApp, listener: socket.socket, grace_seconds: int, error_type: str = "provider_error"
) -> None:
    """On SIGINT or SIGTERM, requests under way get so long to finish, and then this returns.

    One that is still unanswered gets a 503, whose `type` is the one that the app gives its 5xx.
    """
    config = uvicorn.Config(
        _answering_at_a_stop(app, error_type),
        http=_BoundedConnection,
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=grace_seconds,
    )
    # Having stopped, uvicorn raises the signal again, which would end the process as killed.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server = uvicorn.Server(config)
    _allow_open_files()
    # What is loaded by now lives as long as the process, so the collector need not visit it.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A turn lets go of the interpreter many times, and each time a busy thread keeps it this long.
    sys.setswitchinterval(_SWITCH_SECONDS)
    server.run([listener])


def _allow_open_files() -> None:
    """Many systems allow 1,024 until a process asks, and each caller and model call needs one."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
        if 0 <= allowed < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _answering_at_a_stop(app: ASGIApp, error_type: str) -> ASGIApp:
    """uvicorn cancels what outlasts the grace, and would answer it with a 500 and a traceback."""
    message = "The server stopped before it could answer. Try again."
    body = {"error": {"message": message, "type": error_type, "code": "server_stopping"}}

    async def answering(scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = scope["type"] != "http"

        async def sending(part: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(part)

        try:
            await app(scope, receive, sending)
        except asyncio.CancelledError:
            if not has_begun:
                await json_response(body, 503, {"Retry-After": "1"})(scope, receive, send)

    return answering


class _BoundedConnection(H11Protocol):
    """uvicorn waits without end for a request's headers, and for a reader that has stalled."""

    _headers_due: asyncio.TimerHandle | None = None
    _reading_due: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MOST_CONNECTIONS:
            transport.abort()
        self._await_headers()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_headers()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._reading_due = self.loop.call_later(STALLED_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self._reading_due)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        _cancel(self._headers_due)
        _cancel(self._reading_due)

    def _await_headers(self) -> None:
        _cancel(self._headers_due)
        self._headers_due = self.loop.call_later(RECEIVE_SECONDS, self._abort_if_idle)

    def _abort_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.abort()


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()
