"""The misconceptions that learners' records name (SUG-4), diagnosed procedures among them."""

from collections import Counter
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


class Mentions:
    """How often one learner's records name each id with each description."""

    __slots__ = ("_in_events", "_in_turns")

    def __init__(self) -> None:
        self._in_turns = Counter[tuple[str, str]]()
        self._in_events = Counter[tuple[str, str]]()

    def add(self, record: Learner) -> list[str]:
        """Count a record's mentions, and give the ids among them."""
        ids = []
        for counts, mentions in (
            (self._in_turns, _in_turns(record.turns)),
            (self._in_events, _in_events(record.events)),
        ):
            for identifier, description in mentions:
                counts[identifier, description] += 1
                ids.append(identifier)
        return list(filter(None, ids))

    def counts(self) -> Iterator[tuple[tuple[str, str], int]]:
        """Give the counts in order of first mention, with all the turns before the events."""
        return chain(self._in_turns.items(), self._in_events.items())


def misconceptions_heard(learners: Iterable[Mentions]) -> list[MisconceptionTally]:
    """Tally the misconceptions.

    Those named by most learners come first, and then the first mentioned.
    """
    mentions: dict[tuple[str, str], list[tuple[int, str, int]]] = {}
    for place, learner in enumerate(learners):
        for (identifier, description), count in learner.counts():
            if identifier or description:
                key = (identifier, "" if identifier else description)
                mentions.setdefault(key, []).append((place, description, count))
    heard = [
        MisconceptionTally(
            id=identifier,
            description=next((description for _, description, _ in own if description), ""),
            learners=tuple(dict.fromkeys(place for place, _, _ in own)),
            mentions=sum(count for _, _, count in own),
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
    """List each id that the records name, once. Malformed parts are passed over."""
    found = (
        identifier
        for record in records
        if isinstance(record, Mapping)
        for identifier, _ in chain(
            _in_turns(as_list(record.get("turns"))), _in_events(as_list(record.get("events")))
        )
    )
    return list(dict.fromkeys(filter(None, found)))


def _in_turns(turns: Iterable[Value]) -> Iterator[tuple[str, str]]:
    for turn in turns:
        if named := as_map(turn).get("misconceptions"):
            yield from map(_id_and_description, to_list(named))


def _in_events(events: Iterable[Value]) -> Iterator[tuple[str, str]]:
    for event in map(as_map, events):
        if named := event.get("misconception") or as_map(event.get("data")).get("misconception"):
            yield from map(_id_and_description, to_list(named))


def _id_and_description(named: Value) -> tuple[str, str]:
    """Read one mention's id and description, either of which can be empty."""
    given = named if isinstance(named, dict) else {"id": named}
    return trim(as_text(given.get("id"))).lower(), trim(as_text(given.get("description")))
