"""What turns share: the work on a document that no message changes.

A host that plays many turns of one document keeps a `LoadedDocument` and gives it to each
machine. Results are the same with it as without. Nothing in it changes once it is made, so
threads may share it: at worst two of them do the same work once.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Final, TypeVar

from hornbook_kernel.formats.agents import Agent, course_lines, pick_agent
from hornbook_kernel.graph import graph_warnings
from hornbook_kernel.run.loading import load_graph
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.step_protocol.state import Graph
from hornbook_kernel.teaching import teaching_warnings
from hornbook_kernel.teaching.resolving import Teaching, resolve
from hornbook_kernel.values import Map, Value
from hornbook_kernel.vetting import DEFAULT_REVIEWER
from hornbook_kernel.wording import Wording

_T = TypeVar("_T")

_MOST_KEPT: Final = 256


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning that every run of an agent gives."""

    code: str
    message: str
    step: str | None = None


class LoadedDocument:
    def __init__(self, document: Value) -> None:
        """Keep the document, which must not change later. Each part is checked on first use."""
        self.document = document
        self._agents: dict[Hashable, Agent] = {}
        self._graphs: dict[Hashable, tuple[Graph, list[Notice]]] = {}
        self._teaching: dict[Hashable, tuple[Teaching | None, list[Notice]]] = {}

    def course_lines(self) -> Map:
        return course_lines(self.document)

    def agent(self, ref: str | None) -> Agent:
        """Find an agent by its ref. Raises `invalid_document` or `unknown_agent`."""
        return _once(self._agents, ref, lambda: pick_agent(self.document, ref))

    def graph(self, ref: str | None, models: ModelPlan) -> tuple[Graph, list[Notice]]:
        """The agent's graph with these models in it. Raises `invalid_graph`."""
        key = (ref, repr(models))
        return _once(self._graphs, key, lambda: _checked(models.apply(self.agent(ref).graph)))

    def teaching(
        self, settings: Value, section: str | None, wording: Wording
    ) -> tuple[Teaching | None, list[Notice]]:
        def resolved() -> tuple[Teaching | None, list[Notice]]:
            slips = [Notice("teaching_settings", text) for _, text in teaching_warnings(settings)]
            return resolve(settings, section, wording), slips

        return _once(self._teaching, (repr(settings), section, wording.replacements), resolved)


def _once(kept: dict[Hashable, _T], key: Hashable, make: Callable[[], _T]) -> _T:
    if (found := kept.get(key)) is None:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        found = kept[key] = make()
    return found


def _checked(written: Value) -> tuple[Graph, list[Notice]]:
    graph = load_graph(written)
    notices = [Notice(each.code, each.message, each.step) for each in graph_warnings(written)]
    for step in graph.steps.values():
        reviewer = step.setting("verification_model", DEFAULT_REVIEWER)
        if step.type == "vetting" and reviewer == step.setting("model"):
            advice = f"{reviewer} reviews its own replies. A second model catches more."
            notices.append(Notice("reviewer_is_writer", advice))
    return graph, notices
