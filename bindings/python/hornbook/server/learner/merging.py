"""Putting together two texts that grew from the same one, as on two devices.

The unit is a sentence or a line. One that either side added is in the result once. One that a
side removed or rewrote is left out. So where both rewrote a sentence, both new ones are kept.
It takes linear time, which a general diff does not.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Final

# A sentence, with the space before it. Chinese and Japanese put no space after a stop.
_SENTENCE: Final = re.compile(r"(\s*)(\S[^\n]*?(?:[.!?…]['\"’”)]?(?=\s)|[。！？]|(?=\n)|\Z))")

_Key = tuple[str, int]
"""A sentence's words, and how many times they have come before in its text."""
_Sentences = dict[_Key, str]
"""In order, each with the space before it."""


@dataclass
class _Addition:
    """What one side added between two sentences that both sides have."""

    text: str = ""
    follows_removed: bool = False
    """Whether it comes after a sentence that the other side removed or rewrote."""

    @property
    def starts_line(self) -> bool:
        return self.text.lstrip(" \t").startswith("\n")


def merge_texts(base: str, stored: str, sent: str) -> str:
    if stored in (base, sent):
        return sent
    if sent == base:
        return stored
    before, theirs, ours = _split(base), _split(stored), _split(sent)
    is_reordered = [key for key in ours if key in before] != [key for key in before if key in ours]
    shared = [key for key in (ours if is_reordered else theirs) if key in ours and key in theirs]
    their_additions, our_additions = _added(theirs, ours, before), _added(ours, theirs, before)
    pieces = []
    for key in [None, *shared]:
        if key:
            space = theirs[key] if ours[key] == before.get(key) else ours[key]
            pieces.append(space + key[0])
        their, our = their_additions[key], our_additions[key]
        ours_is_first = their.follows_removed or (their.starts_line and not our.starts_line)
        pieces += [our.text, their.text] if ours_is_first else [their.text, our.text]
    # The sender may be about to type the next word.
    return _join(pieces) + sent[len(sent.rstrip()) :]


def _split(text: str) -> _Sentences:
    seen, sentences = Counter[str](), {}
    for space, written in _SENTENCE.findall(text.rstrip()):
        words = written.rstrip()
        sentences[words, seen[words]] = space
        seen[words] += 1
    return sentences


def _added(side: _Sentences, other: _Sentences, before: _Sentences) -> dict[_Key | None, _Addition]:
    """By the shared sentence that each comes after, or None for the start."""
    additions: dict[_Key | None, _Addition] = {None: (current := _Addition())}
    for key, space in side.items():
        if key in other:
            additions[key] = current = _Addition()
        elif key not in before:
            current.text += space + key[0]
        elif not current.text:
            current.follows_removed = True
    return additions


def _join(pieces: list[str]) -> str:
    """A piece that began its own text has no space before it, so it is given a paragraph."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        runs_on = joined and not piece[0].isspace() and joined[-1][-1] not in "。！？"
        joined.append(f"\n\n{piece}" if runs_on else piece)
    return "".join(joined).lstrip()
