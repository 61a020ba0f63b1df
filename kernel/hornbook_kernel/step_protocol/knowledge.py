"""Asking the host for passages, and showing them to a model under the numbers that cite them."""

from typing import Final

from hornbook_kernel.requests import KnowledgeRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_list, as_map, cut, to_text
from hornbook_kernel.wording import Wording

LONGEST_QUERY: Final = 2000


def search(
    scope: Scope, knowledge_bases: list[str], query: str, top_k: int, min_score: float = 0
) -> Task[list[Map]]:
    """The best passages, each with the `index` that it has in the run's registry."""
    request = KnowledgeRequest(
        knowledge_bases=knowledge_bases,
        query=cut(query, LONGEST_QUERY),
        top_k=top_k,
        min_score=min_score,
    )
    answer = yield from scope.ask(request)
    passages = [as_map(passage) for passage in as_list(answer)[:top_k]]
    if not (isinstance(answer, list) and all(isinstance(p.get("text"), str) for p in passages)):
        raise SERVICES[request.kind].failed("its answer must be a list of objects with `text`.")
    return [
        passage | {"index": scope.state.sources.register(passage, position)}
        for position, passage in enumerate(passages)
    ]


def numbered_text(passages: list[Map], wording: Wording) -> str:
    def one(passage: Map) -> str:
        index, title, url, text = (
            to_text(passage.get(k)) for k in ("index", "title", "url", "text")
        )
        return f"[{index}] {title or wording('knowledge.untitled')}{url and f' ({url})'}\n{text}"

    return "\n\n".join(map(one, passages))
