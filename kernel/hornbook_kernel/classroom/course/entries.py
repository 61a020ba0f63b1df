"""What a learner types to be known: a code, or a name or the like (COURSE-14 to COURSE-16)."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import WHITESPACE, Value, as_text, cut, spaced, trim

CODE_ALPHABET: Final = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH: Final = 8

_LONGEST_ENTRY: Final = 120
_MOST_READ: Final = 1000
_UNSEEN: Final = ("Cf", "Cc", "Cs")


@dataclass(frozen=True, slots=True)
class Namesake:
    """A learner of the course whose name has the entry's key."""

    listed: bool
    has_come: bool
    is_this_browser: bool


def clean_code(typed: Value) -> str:
    return re.sub("[^A-Z0-9]", "", _normal(typed).upper())


def shown_code(code: str) -> str:
    return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"


def clean_entry(typed: Value) -> str:
    seen = (
        character
        for character in _normal(typed)
        if character in WHITESPACE or unicodedata.category(character) not in _UNSEEN
    )
    words = trim(spaced("".join(seen).replace("\ufeff", "")))
    return trim(cut(words, _LONGEST_ENTRY))


def entry_key(typed: Value) -> str:
    return clean_entry(typed).lower()


def admit(
    entry: str, namesakes: Sequence[Namesake], roster_only: bool, confirmed: bool
) -> int | None:
    """Give the index of the namesake who signs in with this entry, or None for a new learner."""
    if not entry:
        raise HornbookError("invalid_entry", "Type something first.", 400)
    listed = [index for index, each in enumerate(namesakes) if each.listed]
    matches = listed if listed or roster_only else list(range(len(namesakes)))
    if len(matches) > 1:
        message = "More than one learner goes by that. Enter your code instead."
        raise HornbookError("entry_ambiguous", message, 409)
    if matches:
        if (match := namesakes[matches[0]]).has_come and not match.is_this_browser:
            message = "Someone has already started as that. If it was you, enter your code."
            raise HornbookError("code_required", message, 409)
        return matches[0]
    if roster_only:
        message = "That is not on the class list. Check the spelling, or ask your teacher."
        raise HornbookError("entry_not_listed", message, 404)
    if not confirmed:
        raise HornbookError("entry_new", "Nobody has started as that yet. Is it right?", 409)
    return None


def _normal(typed: Value) -> str:
    return unicodedata.normalize("NFKC", cut(as_text(typed), _MOST_READ))
