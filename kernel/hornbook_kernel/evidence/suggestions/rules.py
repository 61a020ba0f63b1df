"""Reading the input, running each rule in turn, and marking the suggestions that conflict."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.evidence.suggestions.from_records import misconception_heard, stuck_on_a_skill
from hornbook_kernel.evidence.suggestions.from_runs import answers_given_away, replies_unverified
from hornbook_kernel.evidence.suggestions.suggestion import ClassData, Suggestion, Thresholds
from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.teaching import normalise
from hornbook_kernel.values import Fields, Map, Value, is_number, trim

_RULES: Final = (answers_given_away, replies_unverified, misconception_heard, stuck_on_a_skill)
_COUNTS: Final = {"runs": 5, "learners": 3}
_SHARES: Final = {"give_away": 0.3, "unverified": 0.2, "stuck": 0.4}

_CONFLICT: Final = (
    "Another suggestion moves the help level the other way, so read both and choose one."
)


def suggest_from(summary: ClassSummary, fields: Fields) -> list[Value]:
    """Give the suggestions for a class's runs and records, once they are summed up (SUG-1)."""
    classroom = ClassData(
        settings=normalise(fields.value("teaching")) or {},
        summary=summary,
        known_misconceptions=_by_id(fields.each("known_misconceptions")),
        thresholds=_thresholds(fields.inner("thresholds")),
    )
    suggestions = [suggestion for rule in _RULES for suggestion in rule(classroom)]
    return [suggestion.to_json() for suggestion in _with_conflicts(suggestions)]


def _by_id(known: list[Fields]) -> dict[str, Map]:
    """Index the known misconceptions by id. Of two with one id, the first is kept."""
    return {trim(one.text("id")).lower(): one.entries for one in reversed(known)}


def _thresholds(given: Fields) -> Thresholds:
    given.only([*_COUNTS, *_SHARES])
    runs, learners = (given.whole(name, usual, least=1) for name, usual in _COUNTS.items())
    return Thresholds(runs, learners, **{name: _share(given, name) for name in _SHARES})


def _share(given: Fields, name: str) -> float:
    share = _SHARES[name] if given.value(name) is None else given.value(name)
    if not is_number(share) or not 0 < share <= 1:
        raise given.fault(name, "must be a number above 0 and at most 1")
    return share


def _with_conflicts(suggestions: list[Suggestion]) -> list[Suggestion]:
    """Mark the suggestions that move the help level in opposite ways (SUG-14)."""
    by_level: dict[Value, list[str]] = {}
    for suggestion in suggestions:
        if level := _activity_level(suggestion):
            by_level.setdefault(level, []).append(suggestion.id)
    marked = []
    for suggestion in suggestions:
        own = _activity_level(suggestion)
        others = [other for level, ids in by_level.items() if own and level != own for other in ids]
        why = f"{suggestion.why} {_CONFLICT}" if others else suggestion.why
        marked.append(replace(suggestion, why=why, conflicts_with=tuple(others)))
    return marked


def _activity_level(suggestion: Suggestion) -> Value:
    return (suggestion.patch or {}).get("help")
