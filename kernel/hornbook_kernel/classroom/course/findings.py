"""What an agent says of a learner beside its reply: marks, and misconceptions (COURSE-20)."""

from typing import Final

from hornbook_kernel.values import Map, Value, as_map, to_list
from hornbook_kernel.values.bounds import filled, line

_MOST: Final = 10


def findings(data: Value) -> Map:
    """The fields that a kept turn takes from its Reply's `data`."""
    given = as_map(data)
    marks = (_mark(as_map(each)) for each in to_list(given.get("assessment"))[:_MOST])
    heard = map(_misconception, to_list(given.get("misconceptions"))[:_MOST])
    return filled(
        {"assessment": list(filter(None, marks)), "misconceptions": list(filter(None, heard))}
    )


def _mark(given: Map) -> Value:
    skill, correct = line(given.get("skill"), 120), given.get("correct")
    if not skill or not isinstance(correct, bool):
        return None
    return {"skill": skill, "correct": correct, **filled({"item": line(given.get("item"), 120)})}


def _misconception(given: Value) -> Value:
    named = given if isinstance(given, dict) else {"id": given}
    return filled(
        {"id": line(named.get("id"), 120), "description": line(named.get("description"), 400)}
    )
