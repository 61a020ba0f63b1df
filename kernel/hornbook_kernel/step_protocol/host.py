"""The host as the kernel sees it: its clock, its services, its choices, and what it is told."""

from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.chat.recent import RECENT_MESSAGES
from hornbook_kernel.concerns import SchoolPhrases, read_school_phrases
from hornbook_kernel.events import Event
from hornbook_kernel.limits import Work
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.values import Fields, Map, Value, trim
from hornbook_kernel.wording import Wording

_DEFAULT_WINDOW: Final = 128_000


@dataclass(slots=True)
class Host:
    """What one run knows of its host. The run's sub-agents share it."""

    FIELDS = (
        *("services", "stream", "context_window", "timeout_seconds"),
        *("wording", "code_checks", "concern_phrases", "screen_model"),
        *("max_history", "prices"),
    )

    now: int
    """The latest time that the host has stamped on anything the kernel has taken."""
    services: frozenset[str]
    streaming: bool
    context_window: int
    timeout_seconds: int | None
    """The host's own time limit, which replaces an agent's."""
    wording: Wording
    code_checks: bool
    phrases: SchoolPhrases | None = None
    """What a school has added to the word lists."""
    screen_model: str = ""
    max_history: int = RECENT_MESSAGES
    """The most earlier messages that a model is sent."""
    work: Work = field(default_factory=Work)
    events: list[Event] = field(default_factory=list)
    warnings: list[Value] = field(default_factory=list)

    @classmethod
    def from_start(cls, start: Fields, now: int) -> "Host":
        phrases = start.value("concern_phrases")
        return cls(
            now=now,
            services=frozenset(start.texts("services") if "services" in start else ["chat"]),
            streaming=start.flag("stream"),
            context_window=start.whole("context_window", _DEFAULT_WINDOW, least=1),
            timeout_seconds=start.whole("timeout_seconds", 0, least=1, most=86_400) or None,
            wording=Wording(start.map("wording", None)),
            code_checks=start.flag("code_checks", default=True),
            phrases=None if phrases is None else read_school_phrases(phrases, "concern_phrases"),
            screen_model=trim(start.text("screen_model", "")),
            max_history=start.whole("max_history", RECENT_MESSAGES),
        )

    def new_watch(self) -> ConcernWatch:
        """Make the watch for one turn's concern, which reports to this host."""
        return ConcernWatch(self.phrases, self.emit)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def warn(self, code: str, message: str, step: str | None = None) -> None:
        warning: Map = {"code": code, "step": step, "message": message}
        if warning not in self.warnings:
            self.warnings.append(warning)
