"""One life of a program under test: its pipes, its exit, and the processes that it starts."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from typing import Final, Self, cast

from hornbook._conformance.matching import format_value
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES, MIB

FAILED: Final = "program_failed"

_STDIN: Final = 0
_STDOUT: Final = 1
_STDERR_KEPT: Final = 300
_SECONDS_TO_END: Final = 1


class BreakdownError(Exception):
    """What a program did that leaves it unfit to be asked again."""


class ChildProcess(asyncio.SubprocessProtocol):
    """It leads a process group, which ends with it."""

    _process: asyncio.SubprocessTransport

    def __init__(self) -> None:
        self._stdout = asyncio.StreamReader(DOCUMENT_BYTES)
        self._stderr_end = b""
        self._ended = asyncio.Event()

    @classmethod
    async def start(cls, arguments: list[str]) -> Self:
        loop = asyncio.get_running_loop()
        try:
            return (await loop.subprocess_exec(cls, *arguments, start_new_session=True))[1]
        except OSError as error:
            message = f"Cannot start `{arguments[0]}`: {error.strerror}."
            raise HornbookError(FAILED, message) from None

    def send(self, line: str) -> None:
        self._stdin().write(f"{line}\n".encode())

    async def read_line(self) -> str:
        try:
            return (await self._stdout.readuntil()).decode().rstrip("\r\n")
        except asyncio.IncompleteReadError:
            await self._wait()
            cause = _describe_exit(self._process.get_returncode())
        except asyncio.LimitOverrunError:
            cause = f"flooded its standard output with a line of over {DOCUMENT_BYTES // MIB} MiB"
        except UnicodeDecodeError:
            cause = "printed bytes that are not UTF-8"
        raise BreakdownError(cause)

    def last_words(self) -> str:
        words = self._stderr_end.decode(errors="replace").strip()
        return f" Its standard error ended: {format_value(words)}" if words else ""

    async def finish(self) -> None:
        """The end of input lets a program stop by itself, and save its coverage or profile."""
        self._stdin().close()
        try:
            await self._wait()
        finally:
            await self.kill()

    async def kill(self) -> None:
        if self._process.get_returncode() is None:
            self._kill_group()
        self._pipe(_STDOUT).close()
        await self._wait()
        self._process.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        # The reader pauses the pipe when it is full.
        self._stdout.set_transport(self._pipe(_STDOUT))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDOUT:
            self._stdout.feed_data(data)
        else:
            self._stderr_end = (self._stderr_end + data)[-_STDERR_KEPT:]

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDOUT:
            self._stdout.feed_eof()

    def process_exited(self) -> None:
        # A process left behind would hold the pipes open, and the exit would pass for a hang.
        self._kill_group()

    def connection_lost(self, exc: Exception | None) -> None:
        self._ended.set()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.get_pid(), signal.SIGKILL)

    async def _wait(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), _SECONDS_TO_END)

    def _stdin(self) -> asyncio.WriteTransport:
        return cast(asyncio.WriteTransport, self._pipe(_STDIN))

    def _pipe(self, fd: int) -> asyncio.BaseTransport:
        return cast(asyncio.BaseTransport, self._process.get_pipe_transport(fd))


def _describe_exit(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
