"""All that the teacher's page shows of a class, gathered one record or run at a time."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Final, Literal

from hornbook._pages.reviews import ReviewCard
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.evidence.reviews import Run
from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.values import Value

_MOST_IN_TALLY: Final = 60


class _Cards:
    """Review cards in the order that the page shows them, up to a limit."""

    def __init__(self, most: int | None, newest_first: bool) -> None:
        self.kept: deque[ReviewCard] = deque(maxlen=most)
        self.count = 0
        self.is_newest_first = newest_first

    def add(self, card: ReviewCard) -> None:
        self.count += 1
        if self.is_newest_first:
            self.kept.appendleft(card)
        elif len(self.kept) != self.kept.maxlen:
            self.kept.append(card)


class PageSummary(ClassSummary):
    """A class's summary that also keeps the reviews which the page shows.

    `most_cards` limits how many replies that never passed are kept, and how many that passed
    after a rewrite. Every safety concern is kept. Runs are always added oldest first.
    """

    def __init__(self, *, most_cards: int | None = None, newest_first: bool = False) -> None:
        super().__init__()
        self._counts = Counter[str]()
        self._tallied = _Cards(_MOST_IN_TALLY, newest_first)
        self._cards = {
            "attention": _Cards(None, newest_first),
            "unverified": _Cards(most_cards, newest_first),
            "passed": _Cards(most_cards, newest_first),
        }

    def add(self, kind: Literal["run", "record"], document: Value) -> None:
        if kind == "run":
            self.add_run(document)
        else:
            self.add_record(read_record(document))

    def add_run(self, document: Value) -> Run:
        run = super().add_run(document)
        self._counts["untaught"] += not run.has_teaching
        for review in run.reviews:
            if not review.outcome:
                continue
            card = ReviewCard(self._tallied.count + 1, run, review)
            self._tallied.add(card)
            self._counts[review.outcome] += 1
            self._counts["sent_back"] += card.was_sent_back
            self._counts["reviewed"] += card.was_reviewed
            if not card.passed_at_once:
                self._cards[review.outcome].add(card)
        return run

    def review_values(self, rename: Callable[[str], str]) -> dict[str, Any]:
        """Give what the templates need about runs and reviews, with each run's label renamed."""

        def named(cards: Iterable[ReviewCard]) -> list[ReviewCard]:
            return [_with_label(card, rename(card.run.label)) for card in cards]

        return {
            "run_count": self.run_count,
            "has_vetting": self.reviewed_run_count > 0,
            "review_count": self._tallied.count,
            "counts": self._counts.copy(),
            "tallied": named(self._tallied.kept),
            "is_newest_first": self._tallied.is_newest_first,
            "flagged": named(self._cards["attention"].kept),
            "unverified": named(self._cards["unverified"].kept),
            "rewritten": named(self._cards["passed"].kept),
            "cards_left_out": sum(each.count - len(each.kept) for each in self._cards.values()),
        }


def _with_label(card: ReviewCard, label: str) -> ReviewCard:
    return card if label == card.run.label else replace(card, run=replace(card.run, label=label))
