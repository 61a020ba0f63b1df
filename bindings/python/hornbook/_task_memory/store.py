"""A data root: where its files are, its format's version, and the records that it holds."""

import os
from functools import partial
from pathlib import Path
from typing import Final

from hornbook._io.files import add_file_name, read_json, unreadable_error
from hornbook._task_memory.reading import records_in
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.task_memory.layout import ARTIFACTS, MEMORIES, StorePath
from hornbook_kernel.task_memory.ranking import History, history_of
from hornbook_kernel.task_memory.records import Artifact, Memory
from hornbook_kernel.values import Fields

FORMAT: Final = "hornbook.loop-store"
VERSION: Final = 1
FORMAT_FILE: Final = ("FORMAT",)
"""Beside the folders that other tools read. A store without it is of version 1."""


class Store:
    """Opening one writes nothing. It need not exist."""

    def __init__(self, data_root: str) -> None:
        if not data_root.strip() or "\0" in data_root:
            raise bad_request("The data root must name a folder.")
        if data_root.startswith("--"):
            # So that `--log-to $UNSET --json` makes no folder named `--json`.
            raise bad_request(f"The data root must name a folder, and {data_root} is a flag.")
        self._root = data_root
        self.warnings: list[str] = []
        """One for each file that `history` has skipped so far."""
        for folder in (Path(data_root), Path(self.path(()))):
            if os.path.exists(folder) and not folder.is_dir():  # noqa: PTH110 - never raises
                raise unreadable_error(folder, "Not a folder")
        if os.path.exists(marker := self.path(FORMAT_FILE)):  # noqa: PTH110
            stated = read_json(marker)
            try:
                Fields(stated, "store").expect_format(FORMAT, VERSION)
            except HornbookError as error:
                raise add_file_name(marker, error) from None

    def path(self, place: StorePath) -> str:
        return os.path.normpath(Path(self._root, "data", *place))

    def history(self) -> History:
        """Each file is read when the ranking comes to it."""
        return history_of(
            records_in(self.path((MEMORIES,)), Memory, partial(self._skip, "memory")),
            records_in(self.path((ARTIFACTS,)), Artifact, partial(self._skip, "artifact")),
        )

    def _skip(self, kind: str, path: str, cause: str) -> None:
        self.warnings.append(f"warning: skipped {kind} {path}: {cause}")
