"""From a file's bytes to its passages, once they are what the package says they are."""

import hashlib
import logging

from hornbook._io.text import decode_text
from hornbook_kernel.knowledge import Passage, split_passages
from hornbook_kernel.knowledge.bases import BaseFile, unreadable_file


def passages_of(file: BaseFile, content: bytes) -> list[Passage]:
    _check(file, content)
    return split_passages(text_of(file, content), file.source.name)


def text_of(file: BaseFile, content: bytes) -> str:
    text = _text(file, content)
    if not file.is_html:
        return text
    # The demo runs this module in a browser, which has no library for HTML.
    from hornbook.services.web import to_markdown

    return to_markdown(text, file.source.url or "")


def _check(file: BaseFile, content: bytes) -> None:
    if file.size is not None and file.size != len(content):
        fault = f"It has {len(content):,} bytes, and the package says {file.size:,}."
    elif file.sha256 and file.sha256.lower() != hashlib.sha256(content).hexdigest():
        fault = "Its SHA-256 is not the one in the package."
    else:
        return
    raise unreadable_file(f"{fault} It was edited, or saved with other line ends or encoding.")


def _text(file: BaseFile, content: bytes) -> str:
    try:
        return decode_text(content)
    except UnicodeDecodeError:
        logging.getLogger("hornbook").warning(
            "Some letters of %s cannot be read. Save it as UTF-8.", file.source.ref
        )
        return decode_text(content, "replace")
