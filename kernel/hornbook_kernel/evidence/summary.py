"""A class's records and runs, summed up one at a time, so that none has to be kept.

The suggestions and the teacher's page are both made from this. More may be added at any time.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.evidence.attempts import Attempts
from hornbook_kernel.evidence.measures.conduct import Conduct, Messages, conduct_of
from hornbook_kernel.evidence.misconceptions import Mentions
from hornbook_kernel.evidence.reasons import gave_answer_away
from hornbook_kernel.evidence.records import Learner, read_record
from hornbook_kernel.evidence.reviews import Run, read_run
from hornbook_kernel.values import Fields, Value, as_text

_EXAMPLES: Final = 3


@dataclass(slots=True)
class LearnerSummary:
    """The sum of all the records that name one `user`."""

    user: str | None
    group: str | None
    """The group that their first record names."""
    all_groups: dict[str, None] = field(default_factory=dict)
    messages: Messages = field(default_factory=Messages)
    attempts: Attempts = field(default_factory=Attempts)
    mentions: Mentions = field(default_factory=Mentions)
    flags: dict[str, None] = field(default_factory=dict)
    """Each `flag` that one of their turns has, in order of first appearance."""

    def conduct(self) -> Conduct:
        return conduct_of(self.messages, self.attempts.in_order())


@dataclass(slots=True)
class RunTally:
    """How many runs showed something, with a label and a quotation from the first few."""

    count: int = 0
    examples: list[tuple[str, str]] = field(default_factory=list)

    def add(self, run: Run, quotation: str) -> None:
        self.count += 1
        if len(self.examples) < _EXAMPLES:
            self.examples.append((run.label, quotation))


class ClassSummary:
    def __init__(self) -> None:
        self.record_count = 0
        self.run_count = 0
        self.reviewed_run_count = 0
        self.gave_away = RunTally()
        """The runs whose first draft gave the answer away, with the reviewer's reason (SUG-6)."""
        self.unverified = RunTally()
        """The runs whose last review ended unverified, with the learner's message (SUG-8)."""
        self.moments = Counter[str]()
        self.acts = Counter[str]()
        self._learners: dict[str | int, LearnerSummary] = {}
        self._misconception_ids: dict[str, None] = {}

    @property
    def learners(self) -> list[LearnerSummary]:
        """In order of first appearance. A record with no `user` is a learner of its own."""
        return list(self._learners.values())

    def misconception_ids(self) -> list[str]:
        """List each id that the records name, once, for a host to look up."""
        return list(self._misconception_ids)

    def add_all(self, fields: Fields) -> list[Run]:
        """Count an input's `runs` and `records` (SUG-1), and give the runs as they were read."""
        records = fields.items("records")
        runs = [self.add_run(run) for run in fields.items("runs")]
        for index, record in enumerate(records):
            self.add_record(read_record(record, f"records[{index}]"))
        return runs

    def add_record(self, record: Learner) -> None:
        key = record.user or self.record_count
        self.record_count += 1
        if (learner := self._learners.get(key)) is None:
            learner = self._learners[key] = LearnerSummary(record.user, record.group)
        if record.group:
            learner.all_groups[record.group] = None
        learner.messages.add(record.turns)
        learner.attempts.add(record)
        self._misconception_ids |= dict.fromkeys(learner.mentions.add(record))
        for turn in record.turns:
            self.moments[as_text(turn.get("moment"))] += 1
            self.acts[as_text(turn.get("act"))] += 1
            if flag := as_text(turn.get("flag")):
                learner.flags[flag] = None

    def add_run(self, document: Value) -> Run:
        """Count a run, and give it as it was read. Raises `invalid_run` if it is not an object."""
        run = read_run(document, self.run_count + 1)
        self.run_count += 1
        if run.reviews:
            self.reviewed_run_count += 1
            first = next((review.rounds[0] for review in run.reviews if review.rounds), None)
            if first and gave_answer_away(first):
                self.gave_away.add(run, first.feedback)
            if run.reviews[-1].outcome == "unverified":
                self.unverified.add(run, run.reviews[0].message or "")
        return run
