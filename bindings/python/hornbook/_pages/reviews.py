"""Reviews as the teacher's page shows them, each with its run's name and what came of it."""

from dataclasses import dataclass

from hornbook_kernel.evidence.reviews import Review, Run


@dataclass(frozen=True, slots=True)
class ReviewCard:
    place: int
    """Counting from 1, among all the reviews."""
    run: Run
    review: Review

    @property
    def was_reviewed(self) -> bool:
        """A first draft with the safety prefix goes to no reviewer."""
        return self.review.outcome != "attention" or self.was_sent_back

    @property
    def was_sent_back(self) -> bool:
        return any(each.verdict == "fail" for each in self.review.rounds)

    @property
    def passed_at_once(self) -> bool:
        verdicts = (each.verdict for each in self.review.rounds)
        return self.review.outcome == "passed" and all(each == "pass" for each in verdicts)

    @property
    def was_seen(self) -> bool:
        """Whether `reply` is what the learner saw. Of several reviews, none can claim that."""
        return len(self.run.reviews) == 1 and bool(self.run.reply)

    @property
    def reply(self) -> str:
        return self.run.reply if self.was_seen else self.review.content or self._last_draft

    @property
    def reply_is_last_draft(self) -> bool:
        return bool(self.reply) and self.reply == self._last_draft

    @property
    def _last_draft(self) -> str:
        draft = self.review.rounds[-1].reply if self.review.rounds else None
        return draft if isinstance(draft, str) else ""
