"""The component's own work. Replace this; the two servers only carry it."""

import re
from typing import Any

MOST_WORDS = 20


def answer(payload: dict[str, Any]) -> dict[str, Any]:
    """Count the words in a reply's sentences, and flag the long ones."""
    reply = payload.get("reply")
    if not isinstance(reply, str):
        raise ValueError("`reply` must be text.")
    sentences = [sentence.split() for sentence in re.split(r"(?<=[.!?])\s", reply)]
    return {
        "output": {"longest_sentence": max(map(len, sentences))},
        "flags": [
            {"label": "long_sentence", "reason": f"{len(words)} words: {' '.join(words[:5])} …"}
            for words in sentences
            if len(words) > MOST_WORDS
        ],
    }
