"""The misconceptions that learners' records name (SUG-4). They are counted, never detected."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hornbook_kernel.evidence.records import Learner
from hornbook_kernel.values import Value, as_map, as_text, to_list, trim


@dataclass(frozen=True, slots=True)
class Heard:
    id: str
    """In lower case. Empty for one that the records only describe."""
    description: str
    """The first that a record gives. It can be empty."""
    learners: tuple[int, ...]
    """Who named it, each by their place among the learners, from 0."""
    mentions: int


def misconceptions_heard(learners: Iterable[Learner]) -> list[Heard]:
    """Those named by most learners first, and then in order of first mention."""
    mentions: dict[tuple[str, str], list[tuple[int, str]]] = {}
    for place, learner in enumerate(learners):
        for named in _named(learner):
            given = named if isinstance(named, dict) else {"id": named}
            identifier = trim(as_text(given.get("id"))).lower()
            description = trim(as_text(given.get("description")))
            if identifier or description:
                key = (identifier, "" if identifier else description)
                mentions.setdefault(key, []).append((place, description))
    heard = [
        Heard(
            id=identifier,
            description=next((description for _, description in own if description), ""),
            learners=tuple(dict.fromkeys(place for place, _ in own)),
            mentions=len(own),
        )
        for (identifier, _), own in mentions.items()
    ]
    return sorted(heard, key=lambda one: -len(one.learners))


def _named(learner: Learner) -> Iterator[Value]:
    for turn in learner.turns:
        yield from to_list(turn.get("misconceptions"))
    for event in learner.events:
        yield from to_list(as_map(event.get("data")).get("misconception"))
