"""The misconceptions that learners' records name (SUG-4). They are counted, never detected."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from hornbook_kernel.evidence.records import Learner
from hornbook_kernel.values import Value, as_list, as_map, as_text, to_list, trim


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
        (as_map(as_map(event).get("data")).get("misconception") for event in events),
    )
    for named in chain.from_iterable(map(to_list, mentions)):
        given = named if isinstance(named, dict) else {"id": named}
        yield trim(as_text(given.get("id"))).lower(), trim(as_text(given.get("description")))
