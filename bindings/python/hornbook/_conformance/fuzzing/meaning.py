"""For each suite that can be fuzzed, the part of a result that every port must agree on.

Messages and prompts are free, so none is compared.
"""

from collections.abc import Callable
from typing import Final

from hornbook_kernel.values import Map, as_list, as_map


def _keys(*keys: str) -> Callable[[Map], Map]:
    return lambda result: {key: result[key] for key in keys if key in result}


def _run(result: Map) -> Map:
    agreed = _keys("status", "code", "review", "path", "model_calls")(result)
    # A flagged turn may end on a caring line, whose words are the port's own.
    return agreed if result.get("review") == "attention" else agreed | _keys("text")(result)


def _statements(result: Map) -> Map:
    statements = [as_map(statement) for statement in as_list(result["statements"])]
    return {
        "statements": [
            _keys("id", "actor", "result", "timestamp")(statement)
            | {part: {"id": as_map(statement[part])["id"]} for part in ("verb", "object")}
            for statement in statements
        ]
    }


def _suggestions(result: Map) -> Map:
    suggestions = map(as_map, as_list(result.get("suggestions")))
    return {"suggestions": [_keys("id", "rule")(suggestion) for suggestion in suggestions]}


MEANING: Final[dict[str, Callable[[Map], Map]]] = {
    "expressions": _keys("value", "text"),
    "formats": _keys("valid", "errors"),
    "graph": _keys("valid"),
    "vetting": _keys("passed", "requires_attention", "content", "reached", "now", "checkable"),
    "run": _run,
    "measures": _keys("metrics", "skills", "writing"),
    "xapi": _statements,
    "suggest": _suggestions,
}
