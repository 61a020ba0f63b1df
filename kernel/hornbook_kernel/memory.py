"""What a store of learners' facts decides: which to keep, and which to recall (spec/memory.md).

A store holds each learner's facts as a list, oldest first.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.knowledge import rank_texts
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.values import Map, as_text, cut, trim

MOST_FACTS: Final = 200
DEFAULT_RECALL: Final = 8

_LONGEST_FACT: Final = 1000
_LEARNER: Final = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:-]{0,127}")


def check_learner(learner: str | None) -> None:
    if not _LEARNER.fullmatch(learner or ""):
        message = (
            "Memory needs a learner id of 1 to 128 ASCII letters, digits and the marks . _ : - "
            "that starts with a letter or a digit."
        )
        raise HornbookError("invalid_learner", message, 400)


def apply_request(
    stored: list[Map], request: MemoryRequest, make_fact: Callable[[str], Map]
) -> tuple[list[Map], list[Map]]:
    """Give the answer to a request, and the facts to keep from now on.

    `make_fact` is the host's, since a new fact needs an id and the time.
    """
    match request.action:
        case "list":
            return newest_first(stored, request.limit or MOST_FACTS), stored
        case "recall":
            return recall_facts(stored, request.query, request.limit or DEFAULT_RECALL), stored
        case "remove":
            return [], [fact for fact in stored if fact.get("id") not in request.ids]
        case "save":
            added = [make_fact(text) for text in new_texts(stored, request.facts)]
            return added, add_facts(stored, added) if added else stored


def newest_first(stored: Sequence[Map], limit: int) -> list[Map]:
    return list(reversed(stored[-max(limit, 1) :]))


def recall_facts(stored: Sequence[Map], query: str, limit: int) -> list[Map]:
    """Give the facts that match the query, best first, and then the others, newest first."""
    facts = newest_first(stored, MOST_FACTS)
    matches = rank_texts([_content(fact) for fact in facts], query)
    order = dict.fromkeys([*matches, *range(len(facts))])
    return [facts[position] for position in order][: max(limit, 1)]


def new_texts(stored: Sequence[Map], texts: Iterable[str]) -> list[str]:
    """Give the texts to store, trimmed and cut.

    Blank texts are left out, and so are those that are already stored in any letter case.
    """
    known = {_content(fact).lower() for fact in stored}
    new = []
    for text in texts:
        fact = trim(cut(trim(text), _LONGEST_FACT))
        if fact and fact.lower() not in known:
            known.add(fact.lower())
            new.append(fact)
    return new[-MOST_FACTS:]


def add_facts(stored: Sequence[Map], added: Sequence[Map]) -> list[Map]:
    return [*stored, *added][-MOST_FACTS:]


def _content(fact: Map) -> str:
    return as_text(fact.get("content"))
