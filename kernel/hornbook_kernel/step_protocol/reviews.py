"""Tracks which texts of a run have passed review, are withheld, or are caring replies."""

from collections.abc import Iterable, Iterator
from typing import Final

from hornbook_kernel.values import Value, cut, length, trim

_RECORDED_LENGTH: Final = 4000
_MASK: Final = "\ufffd"


class Reviews:
    __slots__ = ("_passed", "_unverified", "_withheld", "attention_routed", "cared", "caring")

    def __init__(self) -> None:
        self._unverified = False
        self._passed: set[str] = set()
        self._withheld: set[str] = set()
        self.caring: list[str] = []
        """The caring replies that steps have given."""
        self.cared = False
        """Whether a VETTING step has ended as `attention`."""
        self.attention_routed = False
        """Whether such a step left by a branch that its author keeps for that outcome."""

    def add(self, outcome: str, text: str) -> None:
        """Note how a VETTING step or a sub-agent ended. A later failure takes a pass back."""
        if outcome == "passed":
            self._passed.add(trim(text))
            self._withheld.discard(_start_of(text))
        elif outcome != "not_checked":
            self._passed.discard(trim(text))
            self._unverified |= outcome == "unverified"

    def of_reply(self, inserted: Iterable[str] = ()) -> str:
        """The review of a reply made of its author's own words and these inserted texts.

        A pass belongs to a text, not to a run: a step that rewrites a passed reply, or sets
        other model text beside it, gives a reply that was not checked.
        """
        if self._passed:
            texts = {trim(text) for text in inserted} - {""}
            if texts and texts <= self._passed:
                return "passed"
        return "unverified" if self._unverified else "not_checked"

    @property
    def withholds(self) -> bool:
        return bool(self._withheld)

    def withhold_draft(self, draft: str) -> None:
        """Keep a draft that failed or missed its review from the learner (SAFE-12)."""
        self._passed.discard(trim(draft))
        self.withhold([draft])

    def withhold(self, texts: Iterable[str]) -> None:
        """Keep texts that were made from such a draft from the learner too (SAFE-13)."""
        self._withheld |= {_start_of(text) for text in texts if trim(text) not in self._passed}
        self._withheld.discard("")

    def masked(self, value: Value) -> Value:
        """Blot out each text that holds a withheld one. Gives the same object if none does."""
        if isinstance(value, str):
            return _MASK * length(value) if self._holds(value) else value
        if isinstance(value, list):
            items = [self.masked(item) for item in value]
            return value if all(a is b for a, b in zip(items, value, strict=True)) else items
        if isinstance(value, dict):
            entries = {key: self.masked(item) for key, item in value.items()}
            return value if all(entries[key] is value[key] for key in value) else entries
        return value

    def _holds(self, text: str) -> bool:
        for withheld in self._withheld:
            if withheld not in text:
                continue
            rest = text
            # A rewrite that passed may keep the whole of a draft that failed for saying too little.
            for passed in sorted(each for each in self._passed if withheld in each):
                rest = rest.replace(passed, " ")
            if _stands_in(withheld, rest):
                return True
        return False


def texts_in(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def _start_of(text: str) -> str:
    """Give as much of a text as a round's record keeps, so that it is found there too."""
    return trim(cut(text, _RECORDED_LENGTH))


def _stands_in(part: str, text: str) -> bool:
    """Say whether a text holds a part.

    A short part does not count inside a longer word or number, as `4` is in `14`.
    """
    if len(part) > 20:
        return part in text
    at = text.find(part)
    while at >= 0:
        neighbours = text[max(at - 1, 0) : at] + text[at + len(part) : at + len(part) + 1]
        if not any(each.isascii() and each.isalnum() for each in neighbours):
            return True
        at = text.find(part, at + 1)
    return False
