"""A school's own safety settings: the operator's, over those saved in the console."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypedDict

from hornbook.server.settings import Settings
from hornbook_kernel.concerns import SchoolPhrases, read_school_phrases
from hornbook_kernel.formats.agents import course_lines
from hornbook_kernel.safety import ConcernWatch, own_lines
from hornbook_kernel.values import Map, Value, adopt, as_map
from hornbook_kernel.wording import Wording


class SafetyKeywords(TypedDict):
    wording: Mapping[str, str] | None
    concern_phrases: list[Any] | None
    screen_model: str | None


@dataclass(frozen=True, eq=False)
class Safety:
    saved: Map
    """The console's `caring_line`, `fallback`, `concern_phrases`, `screen_model`, `review_all`."""
    wording: Mapping[str, Any]
    concern_phrases: list[Any]
    screen_model: str | None
    review_all: bool

    @classmethod
    def in_force(cls, saved: Mapping[str, Any] | None, settings: Settings) -> Self:
        """Both lists of phrases apply. Raises `HornbookError` for a setting that cannot be used."""
        saved = dict(saved or {})
        safety = cls(
            saved,
            own_lines(saved) | dict(settings.wording or {}),
            [*(settings.concern_phrases or ()), *saved.get("concern_phrases", ())],
            settings.screen_model or saved.get("screen_model"),
            settings.review_all or bool(saved.get("review_all")),
        )
        Wording(as_map(adopt(safety.wording)))
        _ = safety.phrases
        return safety

    @cached_property
    def phrases(self) -> SchoolPhrases | None:
        return read_school_phrases(adopt(self.concern_phrases)) if self.concern_phrases else None

    def read(self, message: str) -> ConcernWatch:
        """Read a message with the word lists and the school's phrases."""
        watch = ConcernWatch(self.phrases)
        watch.read(message)
        return watch

    def wording_for(self, document: Value) -> Wording:
        """A course's own lines win over the server's."""
        return Wording(as_map(adopt(self.wording))).with_parts(course_lines(document))

    def options(self) -> SafetyKeywords:
        return {
            "wording": self.wording or None,
            "concern_phrases": self.concern_phrases or None,
            "screen_model": self.screen_model,
        }
