"""An uploaded file, made ready to be searched."""

import io
import mimetypes
from pathlib import PurePosixPath
from typing import NamedTuple

from pypdf import PdfReader

from hornbook._io.packages import FILE_BYTES
from hornbook.server.console.forms import Upload
from hornbook.server.console.spreadsheets import text_of
from hornbook.services.web import to_markdown
from hornbook_kernel.errors import bad_request, limit_exceeded
from hornbook_kernel.knowledge import split_passages
from hornbook_kernel.knowledge.bases import is_readable
from hornbook_kernel.limits import MIB


class KnowledgeFile(NamedTuple):
    name: str
    content: bytes
    text: bytes | None = None
    """The words of a file that is not itself text."""

    @property
    def ending(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def type(self) -> str:
        return mimetypes.guess_type(f"file{self.ending}")[0] or "text/plain"


def read_knowledge_file(upload: Upload) -> KnowledgeFile:
    """Text is kept as UTF-8, whatever it was saved in."""
    name, is_pdf = upload.name, upload.name.lower().endswith(".pdf")
    _check_size(name, upload.content)
    if not (is_pdf or is_readable(name)):
        kinds = "PDF, text, Markdown, CSV, JSON or HTML"
        raise bad_request(f"{name} is not of a kind that can be searched. Save it as {kinds}.")
    text = _words_of_pdf(upload) if is_pdf else text_of(upload.content)
    if not (text and text.strip()):
        raise bad_request(f"{name} holds no text that can be read. A scan is only a picture.")
    _check_size(name, words := text.encode("utf-8", "replace"))
    _check_passages(name, text)
    return KnowledgeFile(name, upload.content, words) if is_pdf else KnowledgeFile(name, words)


def _check_size(name: str, content: bytes) -> None:
    if len(content) > FILE_BYTES:
        raise limit_exceeded(f"{name} is over the limit of {FILE_BYTES // MIB} MiB.")


def _check_passages(name: str, text: str) -> None:
    """Refuse now a file that every search would refuse."""
    searched = to_markdown(text, "") if name.lower().endswith((".html", ".htm")) else text
    split_passages(searched, name)


def _words_of_pdf(upload: Upload) -> str:
    """Under the headings from which a citation takes its page (KNOW-14)."""
    try:
        pages = [
            page.extract_text().strip() for page in PdfReader(io.BytesIO(upload.content)).pages
        ]
    except Exception:  # A damaged PDF can fail in any of pypdf's readers.
        raise bad_request(f"{upload.name} is damaged, or needs a password.") from None
    return "\n\n".join(f"### Page {n}\n\n{words}" for n, words in enumerate(pages, 1) if words)
