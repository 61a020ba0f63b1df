"""The `memory` operation: how a store answers one request, and what it then keeps (MEM-7)."""

from typing import Final

from hornbook_kernel.memory import apply_request, check_learner
from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.values import Fields, Map

_ACTIONS: Final = ("list", "recall", "save", "remove")


def perform(fields: Fields) -> Map:
    action = next((name for name in _ACTIONS if name == fields.value("action")), None)
    if action is None:
        raise fields.fault("action", f"must be one of {', '.join(_ACTIONS)}")
    request = MemoryRequest(
        action=action,
        learner=fields.text("learner", ""),
        query=fields.text("query", ""),
        limit=fields.whole("limit", 0),
        facts=fields.texts("facts"),
        ids=fields.texts("ids"),
    )
    check_learner(request.learner)
    stored = [fact.entries for fact in fields.each("stored")]
    answer, kept = apply_request(stored, request, lambda text: {"content": text})
    return {"answer": [*answer], "stored": [*kept]}
