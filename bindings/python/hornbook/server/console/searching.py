"""Which knowledge an agent searches, and making it search more."""

import re
from typing import Final

from hornbook._io.contents import objects
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.wording import Wording

_BASES: Final = ("knowledge_bases", "knowledge_base_refs")
_STEP: Final = "class_files"
_PASSAGES: Final = f"{{{{{_STEP}.context}}}}"
_INSTRUCTION: Final = (
    "Passages from the teacher's files follow, if any matched. Use those that help, within the "
    f"rules above, and put a passage's number, as in [1], after what you take from it.\n{_PASSAGES}"
)
_WORDS_OF_A_STEP: Final = re.compile(r"\{\{\s*([\w-]+)\.content\s*\}\}")


def bases_searched(graph: Value) -> list[str]:
    return [as_text(ref) for refs in _lists_of_bases(graph) for ref in refs]


def connect(agent: Map, base: str) -> bool:
    """Add the base to each search that the agent makes, or else give it one before its reply.

    False, with nothing changed, if no step of it could be shown what is found.
    """
    graph = as_map(agent.get("graph"))
    if lists := _lists_of_bases(graph):
        for refs in lists:
            refs += [] if base in refs else [base]
        return True
    steps = {as_text(step.get("id")): step for step in objects(graph, "nodes[]")}
    start, writers = steps.get(as_text(graph.get("entry")), {}), _writers(steps)
    if start.get("type") != "input" or not start.get("next") or _STEP in steps or not writers:
        return False
    search: Map = {"id": _STEP, "type": "knowledge", "config": {"knowledge_bases": [base]}}
    as_list(graph["nodes"]).append(search | {"next": start["next"]})
    start["next"] = _STEP
    for step in writers:
        _show_passages(as_text(step["type"]), as_map(step.setdefault("config", {})))
    return True


def _lists_of_bases(graph: Value) -> list[list[Value]]:
    """The graph's own lists."""
    holders = (*objects(graph, "nodes[].config"), *objects(graph, "nodes[].config.tools"))
    return [refs for holder in holders for key in _BASES if (refs := as_list(holder.get(key)))]


def _writers(steps: dict[str, Map]) -> list[Map]:
    """The model steps whose words a Reply gives. One that only sorts or scores is left alone."""
    replies = (
        as_map(step.get("config")) for step in steps.values() if step.get("type") == "output"
    )
    named = {id for reply in replies for id in _WORDS_OF_A_STEP.findall(as_text(reply.get("text")))}
    return [
        step
        for id, step in steps.items()
        if step.get("type") in ("llm", "agent", "vetting") and (id in named or not named)
    ]


def _show_passages(kind: str, config: Map) -> None:
    """A step with no instructions of its own has the usual ones written out, so none is lost."""
    wording, key = Wording(), "chat_prompt" if kind == "vetting" else "system"
    usual = wording("agent.role") if kind == "agent" else ""
    if kind == "vetting" and config.get("mode") == "full":
        usual = wording("vetting.default_tutor")
    elif kind == "vetting":
        usual = as_text(config.get("guideline")) or wording("vetting.default_guideline")
        config["reference"] = f"{as_text(config.get('reference'))}\n\n{_PASSAGES}".strip()
    config[key] = f"{as_text(config.get(key)).strip() or usual}\n\n{_INSTRUCTION}".strip()
