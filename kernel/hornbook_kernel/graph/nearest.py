"""Suggests the name that an author probably meant, for use in a warning."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Final

_LONGEST_COMPARED: Final = 80

# What people call a thing, and the names that it has in one type of step or another.
_ALSO_CALLED: Final = (
    (
        "system system_prompt prompt instructions system_message",
        "chat_prompt system instructions prompt",
    ),
    ("reviewer reviewer_model review_model verifier judge_model", "verification_model"),
    ("rubric criteria", "guideline"),
    ("answer key correct_answer", "answer_key"),
    ("message input user user_message", "user input query text"),
    ("text content output reply response message result answer", "content text"),
    ("condition expression if when", "expr while"),
    ("pass passed ok success yes true", "passed pass true"),
    ("fail failed failure rejected unverified no false else", "unverified fail false"),
    ("default else other otherwise", "fallback"),
)


def nearest(written: str, known: Iterable[str]) -> str | None:
    names = {name.lower(): name for name in sorted(known)}
    word = written[:_LONGEST_COMPARED].lower()
    meant = (n for others, own in _ALSO_CALLED if word in others.split() for n in own.split())
    if found := next(filter(names.__contains__, meant), None):
        return names[found]
    return next((names[close] for close in get_close_matches(word, names, 1, 0.7)), None)
