"""Wraps material for a model in tags that the material cannot close or imitate (VET-21)."""

import re
from typing import Final

# `think` is here since a model that repeated `</think>` would hide all it had said before it.
_TAGS: Final = (
    *("response", "student_message", "reference", "tutor_instructions"),
    *("conversation", "settings", "think"),
)
_TAG_START: Final = re.compile(rf"[<＜](?=[^\w<＜]*(?:{'|'.join(_TAGS)}))", re.IGNORECASE)


def quote(tag: str, text: str) -> str:
    return f"<{tag}>\n{_TAG_START.sub('&lt;', text)}\n</{tag}>"
