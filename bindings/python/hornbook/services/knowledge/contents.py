"""From a file's bytes to its passages, once they are what the package says they are."""

import codecs
import hashlib
import logging

from hornbook.services.web import to_markdown
from hornbook_kernel.knowledge import MOST_PASSAGES, Passage, split_passages
from hornbook_kernel.knowledge.bases import BaseFile, unreadable_file


def passages_of(file: BaseFile, content: bytes) -> list[Passage]:
    _check(file, content)
    text = _decode(content)
    if file.is_html:
        text = to_markdown(text, file.source.url or "")
    passages = split_passages(text)
    if len(passages) == MOST_PASSAGES:
        logging.getLogger("hornbook").warning(
            "Only the first %d passages of %s are searched.", MOST_PASSAGES, file.source.ref
        )
    return passages


def _check(file: BaseFile, content: bytes) -> None:
    if file.size is not None and file.size != len(content):
        fault = f"It has {len(content):,} bytes, and the package says {file.size:,}."
    elif file.sha256 and file.sha256.lower() != hashlib.sha256(content).hexdigest():
        fault = "Its SHA-256 is not the one in the package."
    else:
        return
    raise unreadable_file(f"{fault} It was edited, or saved with other line ends or encoding.")


def _decode(content: bytes) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
