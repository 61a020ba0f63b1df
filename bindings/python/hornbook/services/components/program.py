"""A program that lives for one conversation over its pipes, and takes its children with it.

The pipes are served by threads, since not every event loop can run a subprocess. The threads
are daemons, so that a pipe which something else holds open can never keep Python from exiting.
"""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Final, TypeVar, cast

from hornbook.services.components.failure import failed
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.schema_check import quoted

_T = TypeVar("_T")

_GRACE_SECONDS: Final = 0.5
_POLL_SECONDS: Final = 0.005
_ERROR_BYTES: Final = 1000


class Program:
    def __init__(self, command: list[str], folder: Path | None, most_bytes: int) -> None:
        """Start it, with no shell and only `PATH`, as the leader of a process group."""
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={"PATH": os.environ.get("PATH", os.defpath)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise failed(f"{quoted(command[0])} could not be started: {error}.") from None
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self._most_bytes, self._bytes_read = most_bytes, 0
        self._last_errors = b""
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)

    async def run(self, converse: Callable[["Program"], _T]) -> _T:
        """What `converse` gives, which may block. However this ends, so does the program."""
        outcome: Future[_T] = Future()
        outcome.set_running_or_notify_cancel()
        try:
            self._error_reader.start()
            threading.Thread(target=self._converse, args=(converse, outcome), daemon=True).start()
            return await asyncio.wrap_future(outcome)
        finally:
            await self._end()

    def write(self, data: bytes) -> None:
        # If it has stopped reading, the next read tells why.
        with suppress(OSError):
            self._input.write(data)
            self._input.flush()

    def read_line(self) -> bytes:
        line = self._output.readline(self._most_bytes - self._bytes_read + 1)
        self._bytes_read += len(line)
        if self._bytes_read > self._most_bytes:
            raise failed(f"It printed more than the limit of {self._most_bytes:,} bytes.")
        if not line:
            raise self._ended_early()
        return line

    def _converse(self, converse: Callable[["Program"], _T], outcome: Future[_T]) -> None:
        with suppress(OSError), self._input, self._output:
            try:
                outcome.set_result(converse(self))
            except Exception as error:
                outcome.set_exception(error)

    def _read_errors(self) -> None:
        with cast(BufferedReader, self._process.stderr) as errors:
            while block := errors.read1():
                self._last_errors = (self._last_errors + block)[-_ERROR_BYTES:]

    def _ended_early(self) -> HornbookError:
        try:
            ending = f"exited with status {self._process.wait(_GRACE_SECONDS)}"
        except subprocess.TimeoutExpired:
            ending = "closed its output"
        self._error_reader.join(_GRACE_SECONDS)
        said = self._last_errors.decode(errors="replace").strip()
        return failed(f"It {ending} before answering.{said and ' It said: '}{said}")

    async def _end(self) -> None:
        """Ask it to stop, and soon insist."""
        try:
            self._stop(insist=False)
            with suppress(TimeoutError):
                async with asyncio.timeout(_GRACE_SECONDS):
                    while self._process.poll() is None:
                        await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._stop(insist=True)
            self._process.wait()

    def _stop(self, insist: bool) -> None:
        if sys.platform == "win32":
            tree = ["taskkill", "/T", "/F", "/PID", str(self._process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
        else:
            # macOS gives the second error for a group whose members have all exited.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL if insist else signal.SIGTERM)
