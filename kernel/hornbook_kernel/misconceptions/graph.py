"""Misconceptions, under the constructs (skills) that they hinder: by words, and by id."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.misconceptions.credit import Credit
from hornbook_kernel.misconceptions.terms import NO_TERMS, search_terms
from hornbook_kernel.values import Fields, Map, Value, cut, trim

LONGEST_TEXT: Final = 4000
_MOST_CONSTRUCTS: Final = 8
_FEWEST_SHARED: Final = 2


@dataclass(frozen=True, slots=True)
class _Described:
    id: str
    description: str

    @classmethod
    def read(cls, fields: Fields) -> "_Described":
        return cls(fields.text("id"), fields.text("description"))

    def to_json(self) -> Map:
        return {"id": self.id, "description": self.description}


@dataclass(frozen=True, slots=True)
class _Construct:
    itself: _Described
    terms: frozenset[str]
    misconceptions: list[_Described]

    @classmethod
    def read(cls, fields: Fields) -> "_Construct":
        itself = _Described.read(fields)
        listed = [_Described.read(one) for one in fields.each("misconceptions")]
        return cls(itself, frozenset(search_terms(itself.description)), listed)


class Graph:
    """A graph of misconceptions (MISC-4). It is read once, and can be searched many times."""

    def __init__(self, fields: Fields) -> None:
        self._credit = Credit.read(fields.inner("source"))
        self._constructs = [_Construct.read(one) for one in fields.each("constructs")]
        self._by_id: dict[str, tuple[_Described, _Described]] = {}
        for construct in self._constructs:
            for one in construct.misconceptions:
                self._by_id.setdefault(_folded(one.id), (one, construct.itself))

    def counts(self) -> dict[str, int]:
        return {"misconceptions": len(self._by_id), "constructs": len(self._constructs)}

    def find(self, text: str) -> Map:
        """Find the constructs that fit a text (MISC-5 to MISC-8).

        Raises `invalid_misconception_search`.
        """
        if not (terms := search_terms(cut(text, LONGEST_TEXT))):
            raise HornbookError("invalid_misconception_search", NO_TERMS, 400)
        wanted = frozenset(terms)
        scored = [(len(wanted & one.terms), one) for one in self._constructs]
        is_whole = any(shared == len(wanted) for shared, _ in scored)
        least = len(wanted) if is_whole else _FEWEST_SHARED
        # Between two that share as many, the larger share is that of the one with fewer terms.
        best = sorted(
            (pair for pair in scored if pair[0] >= least),
            key=lambda pair: (-pair[0], len(pair[1].terms)),
        )
        return {
            "object": "list",
            "match": "every_word" if is_whole else "most_words",
            "source": self._credit.for_a_search(),
            "data": [_hit(construct, terms) for _, construct in best[:_MOST_CONSTRUCTS]],
        }

    def misconception(self, identifier: str) -> Map | None:
        """Give one misconception as teaching settings list it, or None (MISC-9)."""
        if not (found := self._by_id.get(_folded(identifier))):
            return None
        itself, construct = found
        credit = self._credit.for_settings()
        return itself.to_json() | {"construct": construct.to_json(), "source": credit}


def _hit(construct: _Construct, terms: tuple[str, ...]) -> Value:
    return construct.itself.to_json() | {
        "matched": [term for term in terms if term in construct.terms],
        "misconceptions": [one.to_json() for one in construct.misconceptions],
    }


def _folded(identifier: str) -> str:
    return trim(identifier).lower()
