"""What may be said of a reply, given the reviews that a run has made."""

from collections.abc import Iterable

from hornbook_kernel.values import trim


class Reviews:
    __slots__ = ("_outcomes", "_passed")

    def __init__(self) -> None:
        self._outcomes: list[str] = []
        self._passed: set[str] = set()

    def add(self, outcome: str, text: str) -> None:
        """Note how a VETTING step or a sub-agent ended. A later failure takes a pass back."""
        self._outcomes.append(outcome)
        if outcome == "passed":
            self._passed.add(trim(text))
        elif outcome != "not_checked":
            self.take_back(text)

    def take_back(self, text: str) -> None:
        self._passed.discard(trim(text))

    def of_reply(self, inserted: Iterable[str] = ()) -> str:
        """The review of a reply made of its author's own words and these inserted texts.

        A pass belongs to a text, not to a run: a step that rewrites a passed reply, or sets
        other model text beside it, gives a reply that was not checked.
        """
        if "attention" in self._outcomes:
            return "attention"
        if self._passed:
            texts = {trim(text) for text in inserted} - {""}
            if texts and texts <= self._passed:
                return "passed"
        return "unverified" if "unverified" in self._outcomes else "not_checked"
