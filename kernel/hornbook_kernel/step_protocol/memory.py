"""What a step or a tool may ask of the learner's memory. Call `has_memory` first."""

from hornbook_kernel.requests import MemoryRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Value, as_map, trim


def has_memory(scope: Scope) -> bool:
    return "memory" in scope.host.services and bool(_learner(scope))


def newest(scope: Scope, limit: int) -> Task[list[Value]]:
    request = MemoryRequest(action="list", learner=_learner(scope), limit=limit)
    return (yield from _facts(scope, request))[:limit]


def recall(scope: Scope, query: str, limit: int) -> Task[list[Value]]:
    """Up to `limit` facts, the most relevant first, each `{id, content, created_at}`."""
    request = MemoryRequest(action="recall", learner=_learner(scope), query=query, limit=limit)
    return (yield from _facts(scope, request))[:limit]


def save(scope: Scope, facts: list[str]) -> Task[list[Value]]:
    """The facts that were new. Blank ones are never sent."""
    if not (facts := [fact for fact in map(trim, facts) if fact]):
        return []
    request = MemoryRequest(action="save", learner=_learner(scope), facts=facts)
    return (yield from _facts(scope, request))


def remove(scope: Scope, ids: list[str]) -> Task[None]:
    if ids:
        yield from scope.ask(MemoryRequest(action="remove", learner=_learner(scope), ids=ids))


def _learner(scope: Scope) -> str:
    return scope.state.turn.learner or ""


def _facts(scope: Scope, request: MemoryRequest) -> Task[list[Value]]:
    answer = yield from scope.ask(request)
    if not isinstance(answer, list) or not all(
        isinstance(as_map(fact).get("content"), str) for fact in answer
    ):
        raise SERVICES["memory"].failed("its answer must be a list of facts, each with `content`.")
    # A host's rows may also say whose facts they are, which no model may learn.
    return [
        {key: as_map(fact).get(key) for key in ("id", "content", "created_at")} for fact in answer
    ]
