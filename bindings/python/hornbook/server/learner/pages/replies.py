"""The HTML that goes with an endpoint's answer: of a reply, whole or growing, and of a task."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Final

from hornbook.server.learner.pages.languages import Language
from hornbook.server.learner.pages.markup import block_html, inline_html
from hornbook_kernel.values import Map, Value, as_map, as_maps, as_text, as_whole

# Each rendering is of the whole reply so far, so a longer one is redrawn less often.
_LEAST_SECONDS: Final = 0.2
_CHARACTERS_A_SECOND: Final = 10_000

_AUTHORED: Final = ("prompt", "hint", "explanation", "model_answer", "text", "says")
_WORDED_BY_THE_KERNEL: Final = ("title", "label", "unfinished")
_HOLDERS: Final = ("panels", "step", "items")


def reply_html(text: str, citations: Iterable[Mapping[str, Value]] = ()) -> str:
    titles = {as_whole(each["index"]): as_text(each.get("title")) for each in citations}
    return block_html(text, titles)


class Streamed:
    """The data of a turn's `run.delta` events. A page adds `text`, or replaces all with `html`."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self._text = ""
        self._due = self._clock()

    def add(self, piece: str) -> Map:
        self._text += piece
        if (now := self._clock()) < self._due:
            return {"text": piece}
        self._due = now + max(_LEAST_SECONDS, len(self._text) / _CHARACTERS_A_SECOND)
        return {"text": piece, "html": block_html(self._text)}


def with_html(answer: Map) -> Map:
    """A copy with `<key>_html` beside each text that a teacher wrote for a learner to read."""
    copy: Map = dict(answer)
    for key, value in answer.items():
        if key in _AUTHORED and isinstance(value, str):
            copy[f"{key}_html"] = block_html(value)
        elif key == "hints" and isinstance(value, list):
            copy["hints_html"] = [block_html(str(hint)) for hint in value]
        elif key == "choices":
            copy[key] = [
                each | {"text_html": inline_html(as_text(each["text"]))} for each in as_maps(value)
            ]
        elif key in _HOLDERS and isinstance(value, list):
            copy[key] = [with_html(each) if isinstance(each, dict) else each for each in value]
        elif key == "items" and isinstance(value, dict):
            copy[key] = {name: with_html(as_map(each)) for name, each in value.items()}
        elif key == "step" and isinstance(value, dict):
            copy[key] = with_html(value)
    return copy


def translated(answer: Map, language: Language) -> Map:
    """A copy with the kernel's own words translated: advice, and the names of unnamed parts."""

    def inside(value: Value, key: str = "") -> Value:
        if isinstance(value, dict):
            return translated(value, language)
        if isinstance(value, list):
            return [inside(each) for each in value]
        is_worded = isinstance(value, str) and key in _WORDED_BY_THE_KERNEL
        return language.translate(as_text(value)) if is_worded else value

    return {key: inside(value, key) for key, value in answer.items()}
