"""A folder as a knowledge base."""

import os
from pathlib import Path
from typing import NoReturn

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.knowledge import Source
from hornbook_kernel.knowledge.bases import BaseFile, is_readable


def folder_files(base: str, folder: Path) -> list[BaseFile]:
    """Every text file at any depth, by path. Links and hidden names are passed over."""

    def refuse(error: OSError) -> NoReturn:
        message = f'Knowledge base "{base}": {error.filename}: {error.strerror}.'
        raise HornbookError("knowledge_folder_unreadable", message)

    paths: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in filter(is_readable, names):
            file = Path(parent, name)
            if not name.startswith(".") and file.is_file() and not file.is_symlink():
                paths.append(file.relative_to(folder).as_posix())
    if not paths:
        message = f'Knowledge base "{base}": {folder} has no text, Markdown or HTML files.'
        raise HornbookError("knowledge_folder_empty", message)
    return [_file(base, path) for path in sorted(paths)]


def _file(base: str, path: str) -> BaseFile:
    name = path.rpartition("/")[2]
    return BaseFile(Source(base, f"{base}:{path}", name, title=name), path)
