"""Answer checks made in code, whatever a reviewer model says (spec/answers.md)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

_TERM = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30}|/[1-9][0-9]{0,30})?|[^\W\d]+")


@dataclass(frozen=True, slots=True)
class Reached:
    reached: bool
    now: bool
    checkable: bool


def _terms(text: str) -> list[Fraction | str]:
    return [Fraction(t) if t[-1].isdecimal() else t.lower() for t in _TERM.findall(text)]


def answer_reached(answer: str, question: str, said: Sequence[str]) -> Reached:
    """Whether one of the last six turns ends with the key, and offers nothing beside it."""
    key = _terms(answer)
    if not 0 < len(key) <= 6:
        return Reached(False, False, False)
    turns = [_terms(turn) for turn in said[-6:]]
    held = [turn[-len(key) :] == key and not {"or", "not"} & set(turn) for turn in turns]
    return Reached(any(held), any(held[-1:]), True)


def without_key(text: str, answer: str, explanation: str, question: str) -> str:
    """The text with the key and the explanation taken out."""
    for secret in filter(None, (explanation.strip(), answer.strip())):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "[…]", text, flags=re.IGNORECASE)
    return text
