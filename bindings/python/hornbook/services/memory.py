"""The memory service: a JSON file of facts for each learner (docs/authors/fetch-and-memory.md)."""

import asyncio
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, Final

from hornbook._io.files import read_json, write_atomically
from hornbook.services.facts import answer_from
from hornbook_kernel import memory
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Fields, Map, export

_FORMAT: Final = "hornbook.memory"
_VERSION: Final = 1
_DEFAULT_TIMEOUT_MS: Final = 10_000
_LONGEST_FILE_NAME: Final = 255
_WINDOWS_DEVICE: Final = re.compile(r"(?:con|prn|aux|nul|com[0-9]|lpt[0-9])\.", re.I)


class MemoryFiles:
    """A memory service that keeps each learner's facts in a file in `folder`.

    The folder is made when it is first needed. Several processes may share it.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).absolute()

    async def __call__(self, request: MemoryRequest, /) -> list[dict[str, Any]]:
        memory.check_learner(request.learner)
        return [export(fact) for fact in await asyncio.to_thread(self._serve, request)]

    def _serve(self, request: MemoryRequest) -> list[Map]:
        from filelock import FileLock, Timeout

        timeout_ms = request.timeout_ms or _DEFAULT_TIMEOUT_MS
        try:
            if request.action in ("list", "recall"):
                # A file is only ever replaced whole, so reading needs no lock.
                return self._answer(request)
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / ".lock").acquire(timeout_ms / 1000, poll_interval=0.01):
                return self._answer(request)
        except Timeout:
            raise SERVICES["memory"].timed_out(timeout_ms) from None
        except OSError as error:
            raise SERVICES["memory"].failed(f"{self._folder}: {error.strerror}.") from None

    def forget(self, learner: str) -> bool:
        """Delete every fact about a learner, and return whether there was any."""
        memory.check_learner(learner)
        path = self._file_of(learner)
        found = path.exists()
        path.unlink(missing_ok=True)
        return found

    def _answer(self, request: MemoryRequest) -> list[Map]:
        path = self._file_of(request.learner)
        stored = self._read(path)
        answer, kept = answer_from(stored, request)
        if kept != stored:
            self._write(path, kept)
        return answer

    def _file_of(self, learner: str) -> Path:
        """Named for the id, unless that name cannot be used or opens another learner's file.

        Where letter case does not count, `ada.json` opens the file of `Ada`.
        """
        name = learner.replace(":", "%3A") + ".json"
        digest = hashlib.sha256(learner.encode()).hexdigest()[:16]
        plain, spare = (
            self._folder / name,
            self._folder / f"{digest}~{learner.replace(':', '_')}.json",
        )
        if spare.exists() or len(name) > _LONGEST_FILE_NAME:
            return spare
        if plain.exists():
            return plain if name in os.listdir(self._folder) else spare  # noqa: PTH208
        return spare if _WINDOWS_DEVICE.match(name) else plain

    def _read(self, path: Path) -> list[Map]:
        if not path.exists():
            return []
        try:
            stored = read_json(path)
            if isinstance(stored, list):
                stored = {"format": _FORMAT, "version": _VERSION, "facts": stored}
            fields = Fields(stored, "file")
            fields.expect_format(_FORMAT, _VERSION)
            if fields.value("facts") is None:
                raise fields.fault("facts", "is required")
            for fact in fields.each("facts"):
                fact.text("content")
            return [fact.entries for fact in fields.each("facts")]
        except HornbookError as error:
            message = (
                f"{self._unnamed(path, error)} The file was not changed. Repair it, or move "
                "it away."
            )
            raise HornbookError("memory_file_unreadable", message, 500) from None

    def _write(self, path: Path, facts: list[Map]) -> None:
        stored = {"format": _FORMAT, "version": _VERSION, "facts": [export(f) for f in facts]}
        text = json.dumps(stored, ensure_ascii=False, indent=2) + "\n"
        try:
            # UTF-8 has no room for half a surrogate pair, so this escapes exactly those.
            write_atomically(path, text.encode("utf-8", "backslashreplace"))
        except HornbookError as error:
            raise SERVICES["memory"].failed(self._unnamed(path, error)) from None

    def _unnamed(self, path: Path, error: HornbookError) -> str:
        """A model may be told why its tool failed, and the file's name is the learner's id."""
        cause = error.message.removeprefix(f"{path}: ")
        return f"This learner's memory file in {self._folder} cannot be used. {cause}"
