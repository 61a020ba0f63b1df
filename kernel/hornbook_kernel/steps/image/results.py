"""Numbers an Image step's pictures, remembers them, and builds its output."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Final

from hornbook_kernel.step_protocol.pictures import Picture
from hornbook_kernel.step_protocol.state import RunState
from hornbook_kernel.steps.image.tries import Drawing
from hornbook_kernel.values import Map, Value
from hornbook_kernel.wording import Wording

_STATUSES: Final = ("ready", "blocked", "failed")
_SENTENCES: Final = ("ready", "refused", "edit_refused", "failed")


@dataclass(slots=True)
class Result:
    """One picture of a step."""

    picture: Picture
    drawing: Drawing
    number: int
    item: int
    slot: int | None = None
    """The number that the learner sees, once it is remembered."""

    @property
    def status(self) -> str:
        if self.picture.url:
            return "ready"
        return "blocked" if self.picture.reason == "safety" else "failed"

    @property
    def is_fallback(self) -> bool:
        """Whether it was drawn from the fallback prompt."""
        return bool(self.picture.url) and self.drawing.used_fallback

    def to_json(self) -> Map:
        picture = self.picture
        return {
            "number": self.number,
            "url": picture.url,
            **picture.texts,
            "status": self.status,
            **({"reason": picture.reason} if picture.reason else {}),
            **({"fallback": True} if self.is_fallback else {}),
            **picture.origin,
            "slot": self.slot,
            "item": self.item,
        }


def results_of(drawings: list[Drawing]) -> list[Result]:
    results: list[Result] = []
    for item, drawing in enumerate(drawings, 1):
        order = drawing.order
        reason = drawing.failure.reason if drawing.failure else order.fault or "missing"
        drawn = [replace(order.picture, url=url, prompt=drawing.prompt) for url in drawing.urls]
        undrawn = [replace(order.picture, reason=reason)] * order.copies
        for picture in (drawn + undrawn)[: order.copies]:
            results.append(Result(picture, drawing, len(results) + 1, item))
    return results


def remember(results: list[Result], state: RunState) -> None:
    """Give each picture its slot, and put it in the conversation's memory (IMAGE-15)."""
    memory, first = state.conversation.pictures, results[0]
    to_fill = {result.item: result.drawing.order.slot or 0 for result in results}
    kept, replacing = results, False
    if len(results) == 1 and isinstance(first.picture.source, int) and not to_fill[first.item]:
        first.slot = first.picture.source
        kept = results if first.picture.url else []
    elif all(to_fill.values()):
        unused = count(max([*dict(memory.current), *to_fill.values()]) + 1)
        for result in results:
            result.slot = to_fill.pop(result.item, 0) or next(unused)
    else:
        replacing = True
        for result in results:
            result.slot = result.number
    slotted = {result.slot: result.picture for result in kept if result.slot}
    memory = memory.after(slotted, replacing=replacing)
    state.conversation = replace(state.conversation, pictures=memory)
    state.drawn = (*state.drawn, *(result.picture.url for result in kept if result.picture.url))


def common_output(results: list[Result]) -> Map:
    urls: list[Value] = [result.picture.url for result in results if result.picture.url]
    numbers: dict[str, list[Value]] = {
        status: [result.number for result in results if result.status == status]
        for status in _STATUSES
    }
    is_partial = 0 < len(urls) < len(results)
    status = "partial" if is_partial else "completed" if urls else "failed"
    return {
        "pictures": [result.to_json() for result in results],
        "urls": urls,
        "url": urls[0] if urls else None,
        "requested_count": len(results),
        **{f"{status}_count": len(numbers[status]) for status in _STATUSES},
        "partial": is_partial,
        **{f"{status}_numbers": numbers[status] for status in _STATUSES},
        "unfinished": [_unfinished(result) for result in results if not result.picture.url],
        "status": status if results else "skipped",
    }


def summary(results: list[Result], wording: Wording) -> str:
    """How it went, for the learner. It never gives the cause of a failure."""
    sentences = []
    for name in _SENTENCES:
        shown = sorted({one.slot or one.number for one in results if _sentence(one) == name})
        if len(shown) == 1:
            sentences.append(wording(f"media.{name}_one", numbers=shown[0]))
        elif shown:
            others = ", ".join(map(str, shown[:-1]))
            numbers = wording("media.numbers", others=others, last=shown[-1])
            sentences.append(wording(f"media.{name}_several", numbers=numbers))
    return " ".join(sentences)


def _sentence(result: Result) -> str:
    if result.status != "blocked":
        return result.status
    return "edit_refused" if result.drawing.order.operation == "edit" else "refused"


def _unfinished(result: Result) -> Map:
    slot: Map = {"slot": result.slot} if result.slot else {}
    return result.picture.texts | result.picture.origin | slot
