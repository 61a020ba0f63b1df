"""Knowledge: search course material for passages that a reply can cite."""

import math
from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.citations import citation
from hornbook_kernel.step_protocol.knowledge import LONGEST_QUERY, numbered_text, search
from hornbook_kernel.step_protocol.manifest import Manifest, Output, Setting, Whole, message_setting
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, to_number

_MOST_PASSAGES: Final = 20
_USUAL_PASSAGES: Final = 5

MANIFEST: Final = Manifest(
    "knowledge",
    "Knowledge",
    "knowledge",
    summary="Find the passages of course material that best match a query.",
    use="Put its `context` in a model's instructions, so that the reply can cite by number.",
    sentence=("Finds passages", " in {knowledge_bases}", " about {query}"),
    setup=(
        Setting("knowledge_bases", "Material", "Where to search.", widget="knowledge_bases"),
        message_setting("query"),
    ),
    option=(
        Whole("top_k", "Passages", "The most to keep.", 1, _MOST_PASSAGES, default=_USUAL_PASSAGES),
    ),
    outputs=(
        Output("context", "string", "The passages as numbered text"),
        Output("count", "number", "How many were found"),
        Output("results", "list", "The passages"),
        Output("citations", "list", "Where each came from"),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.names("knowledge_bases", config.get("knowledge_bases"), least=1)


def run(step: Step, scope: Scope) -> Task[Outcome]:
    query = cut(scope.text(step.setting("query", "{{input}}")), LONGEST_QUERY)
    scope.acted_on = {"query": query}
    bases = [as_text(base) for base in as_list(step.setting("knowledge_bases"))]
    top_k = checks.whole_setting(step.config, "top_k", 1, _MOST_PASSAGES, _USUAL_PASSAGES)
    least = to_number(step.setting("min_score", 0))
    passages = yield from search(scope, bases, query, top_k, least if math.isfinite(least) else 0)
    output: Map = {
        "query": query,
        "results": list(passages),
        "count": len(passages),
        "context": numbered_text(passages, scope.wording),
        "citations": [citation(passage, passage["index"]) for passage in passages],
    }
    return Outcome(output, step.next)


def shorten(output: Map, preview: Map) -> Map:
    results: list[Value] = [
        passage | {"text": cut(as_text(passage["text"]), 300)}
        for passage in map(as_map, as_list(output["results"]))
    ]
    return preview | {"query": output["query"], "count": output["count"], "results": results}


STEP: Final = StepType(MANIFEST, check=check, run=run, shorten=shorten)
