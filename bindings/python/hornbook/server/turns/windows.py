"""How much of a long conversation a run reads, and how much is kept."""

import json
from typing import Final

from hornbook._store.message_ages import without_oldest
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    json_text,
    utf8_length,
)

_READ: Final = 100
_KEPT: Final = 400
_KEPT_BYTES: Final = 900 * 1024


def trim_for_run(kept: Map, graph: Value) -> Map:
    """An agent that summarises its history is given all that is kept."""
    nodes = map(as_map, as_list(as_map(graph).get("nodes")))
    inputs = (as_map(node.get("config")) for node in nodes if node.get("type") == "input")
    summarises = any(config.get("history") == "summarize" for config in inputs)
    return kept if summarises else without_oldest(kept, len(as_list(kept["history"])) - _READ)


def trim_for_store(kept: Map, after: Map) -> Map:
    """The conversation as a run gave it back, on the whole history, within the bounds."""
    history = [*as_list(kept["history"]), *as_list(after["history"])[-2:]]
    dropped = max(0, len(history) - _KEPT)
    # As ASCII, which is quick to write, the history is never shorter than it is as UTF-8.
    if len(json.dumps(history[dropped:])) > _KEPT_BYTES:
        sizes = [utf8_length(json_text(message)) for message in history]
        while sum(sizes[dropped:]) > _KEPT_BYTES and len(history) - dropped > 2:
            dropped += 2
    return without_oldest(after | {"history": history}, dropped)
