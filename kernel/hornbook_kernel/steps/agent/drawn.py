"""Tools drawn in the graph: an Agent step's tools whose bodies are other steps."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, length, trim

MOST_TOOLS: Final = 8
_LONGEST_DESCRIPTION: Final = 600
_RESERVED: Final = (
    *("next", "fetch_url", "search_knowledge", "browse_knowledge", "read_document"),
    *("recall_memory", "save_memory", "call_agent"),
)
_SHOWN_OF_A_REVIEW: Final = ("content", "passed", "outcome")
"""The rest holds the reviewer's reasons, which may quote the answer key."""


def drawn_tools(config: Map) -> dict[str, str]:
    """The description of each, by its name."""
    entries = map(as_map, as_list(as_map(config.get("tools")).get("steps")))
    return {as_text(entry.get("name")): as_text(entry.get("description")) for entry in entries}


def check(written: Value) -> Iterator[str]:
    """SET-27. The graph's own checks see to the bodies."""
    if not isinstance(written, list) or len(written) > MOST_TOOLS:
        yield checks.must("tools.steps", f"a list of at most {MOST_TOOLS} tools")
        return
    uses: Counter[str] = Counter()
    for index, entry in enumerate(map(as_map, written)):
        key, name, description = (
            f"tools.steps[{index}]",
            entry.get("name"),
            entry.get("description"),
        )
        uses[as_text(name)] += 1
        if not checks.is_handle(name):
            yield checks.must(f"{key}.name", checks.HANDLE)
        elif name in _RESERVED or uses[name] > 1:
            yield f"`{key}.name` cannot be {name}, which is taken."
        if not trim(as_text(description)) or length(as_text(description)) > _LONGEST_DESCRIPTION:
            yield checks.must(
                f"{key}.description", f"text of 1 to {_LONGEST_DESCRIPTION} characters"
            )


def run_body(step: Step, scope: Scope, name: str, number: int, given: str) -> Task[Value]:
    """Walk a tool's body for the step's `number`th drawn call, and give its last output."""
    outer = scope.place
    place = replace(
        outer,
        label=f"tool:{step.id}/{name}#{number}",
        stop=step.id,
        items=outer.items | {"tool": {"name": name, "input": given}},
        loop_visits=dict(outer.loop_visits),
    )
    last, output = yield from scope.run.walk_for_output(step.branches.get(name), place)
    if last and last.type == "vetting":
        return {key: as_map(output).get(key) for key in _SHOWN_OF_A_REVIEW}
    return output
