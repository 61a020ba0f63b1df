"""How old each message of a stored conversation is, and removing those that are too old."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import Connection, select

from hornbook._store.tables import conversations, evidence
from hornbook_kernel.step_protocol.conversation import Conversation, Summary
from hornbook_kernel.values import Fields, Map, as_list, as_map, export


@dataclass(frozen=True)
class Ages:
    messages: list[int]
    """When each message of the history was written."""
    summary: int | None = None
    """When the oldest message that the summary may tell of was written."""

    @property
    def oldest(self) -> int | None:
        times = [*self.messages[:1], *([] if self.summary is None else [self.summary])]
        return min(times, default=None)

    def after_turn(self, content: Map, time: int) -> Self:
        """The ages for `content`, which has two new messages and may have lost its oldest."""
        times = [*self.messages, time, time]
        since = times[0] if self.summary is None else self.summary
        kept = len(as_list(content["history"]))
        return replace(self, messages=times[-kept:], summary=since if content["summary"] else None)


def read_ages(db: Connection, id: str, turns: int, content: Map, stored: object) -> Ages:
    """A conversation from before ages were stored takes them from its turns' evidence."""
    if isinstance(stored, dict):
        return Ages(**stored)
    c = evidence.c
    ends = list(db.scalars(select(c.at).filter_by(conversation=id, kind="run").order_by(c.id)))
    # A turn whose evidence has been swept away is older than anything that may be kept.
    first = ends[0] if len(ends) >= max(1, turns) else 0
    count = len(as_list(content["history"]))
    times = [first] * count + [time for time in ends for _ in range(2)]
    return Ages(times[len(times) - count :], first if content.get("summary") else None)


def without_old(content: Map, ages: Ages, since: int) -> tuple[Map, Ages]:
    """The conversation with nothing from before `since`, nor a summary that may tell of it."""
    if ages.summary is not None and ages.summary < since:
        content, ages = content | {"summary": None}, Ages(ages.messages)
    count = sum(time < since for time in ages.messages)
    return without_oldest(content, count), replace(ages, messages=ages.messages[count:])


def without_oldest(content: Map, count: int) -> Map:
    if count <= 0:
        return content
    whole = Conversation.from_json(Fields(content))
    summary = whole.summary and Summary(whole.summary.text, max(0, whole.summary.through - count))
    return as_map(export(replace(whole, history=whole.history[count:], summary=summary).to_json()))


def columns(content: Map, ages: Ages) -> dict[str, object]:
    return {"content": content, "ages": vars(ages), "oldest": ages.oldest}


def with_old_messages(db: Connection, since: int) -> list[str]:
    """The conversations that are still going on, and hold something from before `since`."""
    c = conversations.c
    return list(db.scalars(select(c.id).where(c.oldest < since, c.at >= since)))


def remove_old(db: Connection, ids: Sequence[str], since: int) -> None:
    for id in ids:
        if row := db.execute(select(conversations).filter_by(id=id).with_for_update()).first():
            ages = read_ages(db, id, row.turns, row.content, row.ages)
            kept = columns(*without_old(row.content, ages, since))
            db.execute(conversations.update().filter_by(id=id), kept)
