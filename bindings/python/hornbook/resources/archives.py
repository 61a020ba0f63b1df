"""Files inside a zip, and the text of a Word document, which is one."""

import io
import zipfile
from pathlib import PurePosixPath
from typing import Final
from xml.etree import ElementTree

from hornbook.resources.source import Source
from hornbook_kernel.limits import MIB

_UNPACKED_BYTES: Final = 128 * MIB
_WORD: Final = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}


def table_name(source: Source, url: str) -> str | None:
    """That of a zipped table, or else of the table itself, since Safari unpacks a download."""
    stem = PurePosixPath(url).stem
    return source.name_among(url, f"{stem}.zip", f"{stem}.csv")


def zipped_table(source: Source, url: str, ending: str, password: bytes | None = None) -> bytes:
    name = table_name(source, url)
    content = source.read(url, name=name)
    return content if name and name.endswith(".csv") else _unzipped(content, ending, password)


def _unzipped(content: bytes, ending: str, password: bytes | None = None) -> bytes:
    """The file whose name ends so, leaving aside the metadata that macOS adds."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.filename.endswith(ending) and not entry.filename.startswith("__MACOSX"):
                if entry.file_size > _UNPACKED_BYTES:
                    raise ValueError(f"it unpacks to more than {_UNPACKED_BYTES // MIB} MiB")
                with archive.open(entry, pwd=password) as file:
                    return file.read(_UNPACKED_BYTES)
    raise ValueError(f"no name in it ends in {ending}")


def word_paragraphs(content: bytes) -> list[str]:
    return _paragraphs(_document(content))


def word_rows(content: bytes) -> list[list[str]]:
    """The cells of each row of its tables."""
    return [
        [" ".join(_paragraphs(cell)) for cell in row.iterfind("w:tc", _WORD)]
        for row in _document(content).iterfind(".//w:tr", _WORD)
    ]


def _document(content: bytes) -> ElementTree.Element:
    return ElementTree.fromstring(_unzipped(content, "word/document.xml"))


def _paragraphs(within: ElementTree.Element) -> list[str]:
    texts = (
        "".join(run.text or "" for run in paragraph.iterfind(".//w:t", _WORD))
        for paragraph in within.iterfind(".//w:p", _WORD)
    )
    return [" ".join(words) for words in map(str.split, texts) if words]
