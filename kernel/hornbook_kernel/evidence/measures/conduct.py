"""What a learner did, as the counts and numbers that the metrics are computed from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from hornbook_kernel.evidence.attempts import Attempt, Skill, skills
from hornbook_kernel.evidence.measures.words import count_words
from hornbook_kernel.evidence.records import number
from hornbook_kernel.values import Map, Value, as_map, as_text, length, parse_time, truthy

SESSION_GAP_MS: Final = 30 * 60_000

_MOSTLY: Final = 0.8


@dataclass(slots=True)
class Messages:
    """A tally of the turns in which a learner sent something. It keeps none of their text."""

    count: int = 0
    conversations: set[str | float] = field(default_factory=set)
    times: list[int] = field(default_factory=list)
    words: list[float] = field(default_factory=list)
    waits_ms: list[float] = field(default_factory=list)
    active_ms: float = 0.0
    sources: Counter[str] = field(default_factory=Counter)
    """How the messages were sent, of those that say."""
    keys: float = 0.0
    deleted: float = 0.0
    mostly_pasted: int = 0
    """This, `keys` and `deleted` count only typed messages."""
    follow_ups: int = 0
    """The messages that have signals and follow a reply."""
    think_ms: list[float] = field(default_factory=list)
    interrupted: int = 0

    def add(self, turns: Iterable[Map]) -> None:
        for turn in turns:
            signals = as_map(turn.get("signals"))
            source = as_text(signals.get("source"))
            if source == "ai_first":
                continue
            self._add_message(turn)
            self.active_ms += number(signals.get("active_2m_ms")) or 0
            if source:
                self.sources[source] += 1
            if source == "typed":
                self._add_typing(turn.get("message"), signals)
            if isinstance(turn.get("signals"), dict) and (number(turn.get("turn_index")) or 0) > 1:
                self._add_follow_up(signals)

    def _add_message(self, turn: Map) -> None:
        self.count += 1
        conversation, message = turn.get("conversation_id"), turn.get("message")
        if known := as_text(conversation) or number(conversation):
            self.conversations.add(known)
        if (time := parse_time(turn.get("started_at"))) is not None:
            self.times.append(time)
        if (wait := number(turn.get("first_output_ms"))) is not None:
            self.waits_ms.append(wait)
        words = count_words(message) if isinstance(message, str) else number(turn.get("words"))
        self.words.append(words or 0)

    def _add_typing(self, message: Value, signals: Map) -> None:
        self.keys += number(signals.get("keys")) or 0
        self.deleted += number(signals.get("deleted")) or 0
        if (pasted := number(signals.get("pasted"))) and isinstance(message, str):
            self.mostly_pasted += pasted >= _MOSTLY * max(1, length(message))

    def _add_follow_up(self, signals: Map) -> None:
        self.follow_ups += 1
        self.interrupted += truthy(signals.get("interrupted"))
        if (think_ms := number(signals.get("think_ms"))) is not None:
            self.think_ms.append(think_ms)


@dataclass(frozen=True, slots=True)
class Conduct:
    messages: Messages
    sessions: int
    attempts: list[Attempt]
    skills: list[Skill]


def conduct_of(messages: Messages, attempts: list[Attempt]) -> Conduct:
    gaps = (later - earlier for earlier, later in pairwise(sorted(messages.times)))
    sessions = 1 + sum(gap >= SESSION_GAP_MS for gap in gaps) if messages.count else 0
    return Conduct(messages, sessions, attempts, skills(attempts))
