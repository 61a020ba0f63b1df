"""The Agent step's tools: one table, what each does, and how one is called."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final

from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import ToolStarted
from hornbook_kernel.requests import KnowledgeRequest
from hornbook_kernel.step_protocol import knowledge, memory, web
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.steps.agent import drawn
from hornbook_kernel.steps.agent.replies import RequestedTool
from hornbook_kernel.tasks import Task, together
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, to_text, trim, truthy
from hornbook_kernel.wording import Wording

_PASSAGES: Final = 6
_FACTS: Final = 8
_ROOM_FOR_PASSAGES: Final = 13_000
_LONGEST_PASSAGE: Final = 4_000
_LONGEST_ERROR: Final = 500


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    kind: str
    """What a teacher can switch off as a group."""
    arguments: tuple[str, ...]
    is_on: Callable[[Step, Scope], bool]
    run: Callable[..., Task[Value]]
    """Takes the step, its scope, and each argument as text."""


class Toolbox:
    """The tools that one step may use."""

    def __init__(self, step: Step, scope: Scope) -> None:
        self._step = step
        self._scope = scope
        workspace = as_map(as_map(scope.state.turn.context).get("workspace"))
        off = as_list(as_map(workspace.get("teaching")).get("tools_off"))
        self._drawn = drawn.drawn_tools(step.config)
        self._drawn_calls = 0
        own = [
            Tool(name, name, ("input",), lambda step, scope: True, partial(self._run_drawn, name))
            for name in self._drawn
        ]
        self.tools = {
            tool.name: tool
            for tool in (*_TOOLS, *own)
            if tool.name not in off and tool.kind not in off and tool.is_on(step, scope)
        }

    def listing(self) -> str:
        """The tools as a prompt lists them."""
        return "\n".join(
            f"- {tool.name}({', '.join(tool.arguments)}): {self._description(tool)}"
            for tool in self.tools.values()
        )

    def definitions(self) -> list[Value]:
        """The tools as an OpenAI request defines them."""
        return [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": self._description(tool),
                    "parameters": {
                        "type": "object",
                        "properties": {name: {"type": "string"} for name in tool.arguments},
                        "required": [*tool.arguments],
                    },
                },
            }
            for tool in self.tools.values()
        ]

    def use_all(self, calls: list[RequestedTool]) -> Task[list[Value]]:
        """The result of each call. Drawn tools share the run's state, so they take turns."""
        places = range(len(calls))
        queues = [[at] for at in places if calls[at].tool not in self._drawn]
        if in_turn := [at for at in places if calls[at].tool in self._drawn]:
            queues = sorted([*queues, in_turn])
        results: list[Value] = [None] * len(calls)

        def use_each(queue: list[int]) -> Task[None]:
            for at in queue:
                results[at] = yield from self._use(calls[at])

        yield from together([use_each(queue) for queue in queues])
        return results

    def _use(self, call: RequestedTool) -> Task[Value]:
        """The call's result. A failure is a result too, for the model to work round."""
        scope, tool = self._scope, self.tools.get(call.tool)
        if tool is None:
            return {"error": scope.wording("agent.unknown_tool")}
        scope.emit(ToolStarted(scope.step_id, tool.name))
        arguments = [to_text(as_map(call.arguments).get(name)) for name in tool.arguments]
        try:
            return (yield from tool.run(self._step, scope, *arguments))
        except DistressError:
            raise
        except HornbookError as error:
            if call.tool in self._drawn and error.code == "agent_budget_exceeded":
                raise
            scope.warn("tool_failed", f"The tool {tool.name} failed with {error.code}.")
            # A memory service's message may name the learner, whom no model is told of.
            learner = scope.state.turn.learner
            cause = error.message.replace(learner, "…") if learner else error.message
            return {"error": cut(cause, _LONGEST_ERROR)}

    def _run_drawn(self, name: str, step: Step, scope: Scope, given: str) -> Task[Value]:
        self._drawn_calls += 1
        return drawn.run_body(step, scope, name, self._drawn_calls, given)

    def _description(self, tool: Tool) -> str:
        if tool.name in self._drawn:
            return trim(self._drawn[tool.name])
        agents = ", ".join(_names(self._step, "agents"))
        return self._scope.wording(f"agent.{tool.name}", agents=agents)


def shorten_text(text: str, most: int, wording: Wording) -> str:
    """The text cut to length, with a note if anything was lost."""
    start = cut(text, most)
    return text if start == text else wording("agent.result_cut", result=start)


def passage_label(number: Value, passage: Map, levels: int, wording: Wording) -> str:
    """A passage's marker and title, and the last few levels of its heading."""
    headings = [level for level in as_text(passage.get("heading")).split(" › ") if level]
    title = as_text(passage.get("title")) or wording("knowledge.untitled")
    return f"[{to_text(number)}] {' › '.join([title, *headings[-levels:]])}"


def _setting(step: Step, key: str) -> Value:
    return as_map(step.setting("tools")).get(key)


def _names(step: Step, key: str) -> list[str]:
    return [to_text(name) for name in as_list(_setting(step, key))]


def _can_search(step: Step, scope: Scope) -> bool:
    return bool(_names(step, "knowledge_bases")) and KnowledgeRequest.kind in scope.host.services


def _can_remember(step: Step, scope: Scope) -> bool:
    return truthy(_setting(step, "memory")) and memory.has_memory(scope)


def _can_fetch(step: Step, scope: Scope) -> bool:
    return truthy(_setting(step, "fetch"))


def _can_delegate(step: Step, scope: Scope) -> bool:
    return bool(_names(step, "agents"))


def _search(step: Step, scope: Scope, query: str) -> Task[Value]:
    query, wording = cut(query, knowledge.LONGEST_QUERY), scope.wording
    passages = yield from knowledge.search(scope, _names(step, "knowledge_bases"), query, _PASSAGES)
    if not passages:
        return wording("agent.found_nothing", query=query)
    room = min(_ROOM_FOR_PASSAGES // len(passages), _LONGEST_PASSAGE)
    parts = [wording("agent.found", query=query)]
    for passage in passages:
        label = passage_label(passage["index"], passage, levels=2, wording=wording)
        if document := to_text(passage.get("document_id")):
            label = wording("agent.passage", label=label, document=document)
        parts.append(f"{label}\n{shorten_text(as_text(passage.get('text')), room, wording)}")
    return "\n\n".join(parts)


def _recall(step: Step, scope: Scope, query: str) -> Task[Value]:
    return {"items": (yield from memory.recall(scope, query, _FACTS))}


def _save(step: Step, scope: Scope, fact: str) -> Task[Value]:
    return {"saved": (yield from memory.save(scope, [fact]))}


def _fetch(step: Step, scope: Scope, url: str) -> Task[Value]:
    page = yield from web.fetch(scope, {"url": url, "method": "GET"})
    part = "agent.fetched" if page["ok"] else "agent.fetch_failed"
    heading = scope.wording(part, url=to_text(page["url"]), status=to_text(page["status"]))
    return f"{heading}\n{to_text(page['data'])}"


def _delegate(step: Step, scope: Scope, agent: str, message: str) -> Task[Value]:
    agents = _names(step, "agents")
    if agent not in agents:
        return {"error": scope.wording("agent.unknown_agent", agents=", ".join(agents))}
    return (yield from scope.run.call_agent(scope, agent, message))


_TOOLS: Final = (
    Tool("search_knowledge", "knowledge", ("query",), _can_search, _search),
    Tool("recall_memory", "memory", ("query",), _can_remember, _recall),
    Tool("save_memory", "memory", ("fact",), _can_remember, _save),
    Tool("fetch_url", "web", ("url",), _can_fetch, _fetch),
    Tool("call_agent", "agents", ("agent", "input"), _can_delegate, _delegate),
)
