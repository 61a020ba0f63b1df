"""The misconceptions that learners' records name (SUG-4), diagnosed procedures among them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Final

from hornbook_kernel.evidence.records import Learner
from hornbook_kernel.evidence.xapi.ids import StatementIds
from hornbook_kernel.teaching.diagnosis import as_heard
from hornbook_kernel.teaching.diagnosis.procedures import TOPICS
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, to_list, trim
from hornbook_kernel.wording import Wording

_PROCEDURES_SOURCE: Final[Map] = {
    "name": "Hornbook's table of faulty procedures",
    "license": "https://opensource.org/license/mit",
}


@dataclass(frozen=True, slots=True)
class MisconceptionTally:
    id: str
    """In lower case. Empty for one that the records only describe."""
    description: str
    """The first that a record gives. It can be empty."""
    learners: tuple[int, ...]
    """Who named it, each by their place among the learners, from 0."""
    mentions: int


def misconceptions_heard(learners: Iterable[Learner]) -> list[MisconceptionTally]:
    """Those named by most learners first, and then in order of first mention."""
    mentions: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for place, learner in enumerate(learners):
        for identifier, description in _named(learner.turns, learner.events):
            if identifier or description:
                key = (identifier, "" if identifier else description)
                mentions.setdefault(key, []).append((place, description))
    heard = [
        MisconceptionTally(
            id=identifier,
            description=next((description for _, description in own if description), ""),
            learners=tuple(dict.fromkeys(place for place, _ in own)),
            mentions=len(own),
        )
        for (identifier, _), own in mentions.items()
    ]
    return sorted(heard, key=lambda one: -len(one.learners))


def procedure_entry(identifier: str) -> Map:
    """A diagnosed procedure as teaching settings would list it. Empty for any other id (SUG-18)."""
    if identifier not in TOPICS:
        return {}
    topic, ids = TOPICS[identifier], StatementIds(["diagnosis"])
    skill = Wording()(f"diagnosis.topic_{topic}")
    return as_heard(identifier) | {
        "id": ids.of({"procedure": identifier}),
        "construct": {"id": ids.of({"topic": topic}), "description": skill},
        "source": _PROCEDURES_SOURCE,
    }


def listed_id(identifier: str) -> str:
    """The id under which settings list a misconception, which is always a UUID."""
    return as_text(procedure_entry(identifier).get("id")) or identifier


def ids_named(records: Iterable[Mapping[str, Value]]) -> list[str]:
    """Each once, for a host to look up. Malformed parts are passed over."""
    found = (
        identifier
        for record in records
        if isinstance(record, Mapping)
        for identifier, _ in _named(as_list(record.get("turns")), as_list(record.get("events")))
    )
    return list(dict.fromkeys(filter(None, found)))


def _named(turns: Iterable[Value], events: Iterable[Value]) -> Iterator[tuple[str, str]]:
    """The id and the description of each. Either can be empty."""
    mentions = chain(
        (as_map(turn).get("misconceptions") for turn in turns),
        (
            event.get("misconception") or as_map(event.get("data")).get("misconception")
            for event in map(as_map, events)
        ),
    )
    for named in chain.from_iterable(map(to_list, mentions)):
        given = named if isinstance(named, dict) else {"id": named}
        yield trim(as_text(given.get("id"))).lower(), trim(as_text(given.get("description")))
