"""One turn's concern: what each reader has found so far (SAFE-1, SAFE-2)."""

from collections.abc import Callable, Iterable
from typing import Final, Literal, TypeAlias

from hornbook_kernel.concerns import KINDS, LEVELS, Concern, Level, SchoolPhrases, read_concern
from hornbook_kernel.events import ConcernRaised, Event
from hornbook_kernel.safety.marker import MarkedText, read_marker
from hornbook_kernel.safety.pasted import own_words
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text

Finder: TypeAlias = Literal["words", "screen", "marker", "filter"]

_FINDERS: Final[tuple[Finder, ...]] = ("words", "screen", "marker", "filter")


class ConcernWatch:
    """Gathers the concern of one turn.

    It can only be raised, and it holds none of the learner's words.
    """

    def __init__(
        self, phrases: SchoolPhrases | None = None, emit: Callable[[Event], None] | None = None
    ) -> None:
        self._phrases = phrases
        self._emit = emit
        self._levels: dict[Finder, Level] = {}
        self._kinds: set[str] = set()
        self.language = "en"
        """The learner's language, which is English when their words do not show it."""

    @property
    def flagged(self) -> bool:
        """Whether the turn must end as `attention`."""
        return "clear" in self._levels.values()

    @property
    def disclosed(self) -> bool:
        """Whether the learner's own words flagged the turn, and not only a model's marker."""
        return "clear" in (self._levels.get("words"), self._levels.get("screen"))

    @property
    def concern(self) -> Concern:
        """What has been found so far, as a turn's brief takes it."""
        level: Level = "clear" if self.flagged else "possible" if self._levels else "none"
        return Concern(level, tuple(kind for kind in KINDS if kind in self._kinds), self.language)

    def read(self, message: str) -> None:
        """Read something that the learner wrote or said."""
        own = own_words(message)
        found = read_concern(own, self._phrases)
        if self.language == "en" and not self.disclosed:
            self.language = found.language
        self.note("words", found.level, found.kinds)
        if own != message and found.level == "none":
            # Pasted material never stops a lesson, but a learner may have typed the tags.
            whole = read_concern(message, self._phrases)
            self.note("words", "possible" if whole.level == "clear" else "none", whole.kinds)

    def read_reply(self, reply: str) -> MarkedText:
        """Look for the marker in something that a model wrote."""
        marked = read_marker(reply)
        if marked.found:
            self.note("marker", "clear" if marked.at_start else "possible")
        return marked

    def note_refusal(self) -> None:
        """Record that an endpoint refused the conversation for self-harm."""
        self.note("filter", "clear", ["self_harm"])

    def add(self, concern: Value) -> None:
        """Take in the `concern` of another job's result."""
        fields = as_map(concern)
        level: Level = next((each for each in LEVELS if each == fields.get("level")), "none")
        for finder in _FINDERS:
            if finder in as_list(fields.get("by")):
                self.note(finder, level, map(as_text, as_list(fields.get("kinds"))))

    def note(self, finder: Finder, level: Level, kinds: Iterable[str] = ()) -> None:
        if level == "none":
            return
        before = self.to_json()
        self._levels[finder] = max(level, self._levels.get(finder, level), key=LEVELS.index)
        self._kinds.update(kinds)
        if self._emit and (after := self.to_json()) and after != before:
            self._emit(ConcernRaised(after))

    def to_json(self) -> Map | None:
        """Give the `concern` field of a result, which is None if nothing was found."""
        if not self._levels:
            return None
        return {
            "level": "clear" if self.flagged else "possible",
            "kinds": [kind for kind in KINDS if kind in self._kinds] or ["other"],
            "by": [finder for finder in _FINDERS if finder in self._levels],
        }
