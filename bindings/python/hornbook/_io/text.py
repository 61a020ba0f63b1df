"""Turning a file's bytes into text."""

import io
import json
from typing import IO


def decode_text(content: bytes, errors: str = "strict") -> str:
    """Read UTF-8 or UTF-16, with or without a byte order mark. Line ends are kept."""
    return content.decode(json.detect_encoding(content), errors)


def open_text(file: IO[bytes]) -> IO[str]:
    """Read the same from a file of any size. Each line ends in a line feed."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding)


def decode_office_text(content: bytes, encoding: str = "cp1252") -> str:
    """Read what Excel or Notepad saved: Unicode, or else the Windows `encoding` of its user."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", encoding]).unicode_markup or ""
