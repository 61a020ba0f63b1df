"""The words in a message's content, which is text or a list of parts."""

from typing import Final

from hornbook_kernel.values import Value, as_map, as_text

TEXT_PARTS: Final = ("text", "input_text")


def typed_text(content: Value, separator: str = "\n") -> str:
    """The words of a message, without its pictures and files."""
    if not isinstance(content, list):
        return as_text(content)
    parts = map(as_map, content)
    return separator.join(
        as_text(part.get("text")) for part in parts if part.get("type") in TEXT_PARTS
    )
