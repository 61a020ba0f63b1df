"""The picture memory: what a conversation keeps of its pictures (IMAGE-15 to IMAGE-19)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

from hornbook_kernel.values import Fields, Map, Value, cut, length
from hornbook_kernel.wording import Wording

_MOST_CURRENT: Final = 24
_MOST_HISTORY: Final = 20
_LONGEST_ADDRESS: Final = 2048
_LONGEST_TEXT: Final = 1000
_LONGEST_LABEL: Final = 200
_BRIEF: Final = 300


@dataclass(frozen=True, slots=True)
class Picture:
    """One picture that was asked for. It has a `url`, or else a `reason`."""

    prompt: str
    label: str
    description: str
    url: str | None = None
    reason: str | None = None
    source: int | str | None = None
    """What it is an edit of: a picture's number, else an address."""
    turn: int = 0

    @property
    def texts(self) -> Map:
        return {"prompt": self.prompt, "label": self.label, "description": self.description}

    @property
    def origin(self) -> Map:
        return {} if self.source is None else {"source": self.source}


@dataclass(frozen=True)
class Pictures:
    current: tuple[tuple[int, Picture], ...] = ()
    """The set that the learner sees, by ascending number."""
    history: tuple[Picture, ...] = ()
    turn: int = 0

    @classmethod
    def from_json(cls, stored: Fields) -> "Pictures":
        current = {one.whole("number", least=1): _read(one) for one in stored.each("current")}
        history = [_read(one) for one in stored.each("history")]
        return _bounded(current, history, stored.whole("turn", 0))

    def to_json(self) -> Map | None:
        if not (self.current or self.history or self.turn):
            return None
        return {
            "current": [{"number": number} | _stored(one) for number, one in self.current],
            "history": [_stored(one) for one in self.history],
            "turn": self.turn,
        }

    def after(self, slotted: Mapping[int, Picture], *, replacing: bool) -> "Pictures":
        """The memory once a step has put these pictures in, or in place of, the current set."""
        turn = self.turn + 1
        new = {number: replace(one, turn=turn) for number, one in slotted.items()}
        kept = {} if replacing else dict(self.current)
        return _bounded(kept | new, [*self.history, *new.values()], turn)

    @cached_property
    def for_templates(self) -> Map:
        """The name `conversation`. Every template is offered it, so it is built only once."""
        return {
            "pictures": [
                {"number": number, "url": one.url, **one.texts}
                for number, one in self.current
                if one.url
            ],
            "unfinished": [
                {"number": number, "slot": number, **one.texts, **one.origin, "reason": one.reason}
                for number, one in self.current
                if not one.url
            ],
            "picture_history": [_stored(one) for one in self.history],
        }

    def for_models(self, wording: Wording) -> str:
        """The picture list, a line for each number."""
        if not self.current:
            return wording("media.no_pictures")
        turns = [one.turn for _, one in self.current if one.url]
        newest = max(turns) if len(turns) > 1 and turns.count(max(turns)) == 1 else None
        lines = [_line(number, one, one.turn == newest, wording) for number, one in self.current]
        return wording("media.pictures", pictures="\n".join(lines))


def _line(number: int, picture: Picture, is_newest: bool, wording: Wording) -> str:
    if picture.url:
        part = "media.picture_newest" if is_newest else "media.picture"
    else:
        part = "media.picture_refused" if picture.reason == "safety" else "media.picture_failed"
    about = " - ".join(filter(None, (picture.label, cut(picture.description, _BRIEF))))
    return wording(part, number=number, about=" ".join(about.split()))


def _read(stored: Fields) -> Picture:
    url, source = stored.text("url", None) or None, stored.value("source")
    return Picture(
        stored.text("prompt", ""),
        stored.text("label", ""),
        stored.text("description", ""),
        url,
        None if url else stored.text("reason", "error"),
        source if isinstance(source, str | None) else stored.whole("source"),
        stored.whole("turn", 0),
    )


def _stored(picture: Picture) -> Map:
    if picture.url:
        return {"url": picture.url, **picture.texts, "turn": picture.turn}
    return {"url": None, **picture.texts, **picture.origin, "reason": picture.reason}


def _bounded(current: Mapping[int, Picture], history: list[Picture], turn: int) -> Pictures:
    numbers = sorted(
        n for n, one in current.items() if one.url is None or _is_lasting_address(one.url)
    )
    drawn = [one for one in history if _is_lasting_address(one.url)]
    return Pictures(
        tuple((n, _shortened(current[n], _LONGEST_TEXT)) for n in numbers[:_MOST_CURRENT]),
        tuple(_shortened(one, _BRIEF) for one in drawn[-_MOST_HISTORY:]),
        turn,
    )


def _shortened(picture: Picture, most: int) -> Picture:
    source = picture.source
    return replace(
        picture,
        prompt=cut(picture.prompt, most),
        label=cut(picture.label, _LONGEST_LABEL),
        description=cut(picture.description, most),
        source=source if isinstance(source, int) or _is_lasting_address(source) else None,
    )


def _is_lasting_address(address: Value) -> bool:
    """Say whether an address can be remembered.

    A path may mean nothing on the next turn's machine, and a data URI is too long to store.
    """
    return (
        isinstance(address, str)
        and address.startswith(("http://", "https://"))
        and length(address) <= _LONGEST_ADDRESS
    )
