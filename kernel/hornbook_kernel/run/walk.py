"""The walk: from step to step until one ends the run, or there is nowhere to go."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import StepStarted
from hornbook_kernel.run.agents import Agents
from hornbook_kernel.run.trace import Trace
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.reviews import texts_in
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.state import Graph, RunState, Turn, WalkPosition
from hornbook_kernel.step_protocol.step import Outcome, Reply, Step
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.tasks import NEXT_TURN, Task
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_text,
    is_nullish,
    size_of,
    to_text,
    trim,
)

_END_THE_RUN: Final = ("output", "ask")
# On a Parallel path these are recorded within the turn in which they fail; others on the next.
_FAIL_AT_ONCE: Final = ("condition", "loop", "transform", "state", *_END_THE_RUN)
_PASS_DRAFTS_ON: Final = ("llm", "agent", "subagent", "guardrail", "speech", "image")
_WRITTEN_FIELDS: Final = ("content", "json", "text", "redacted_text", "attachments", "url", "urls")


class Walker:
    """Walks one agent's graph. Steps know it as their `Run`."""

    def __init__(
        self,
        host: Host,
        budget: Budget,
        graph: Graph,
        state: RunState,
        agents: Agents,
        prefix: str = "",
    ) -> None:
        self.host = host
        self.budget = budget
        self.graph = graph
        self.state = state
        self.models = agents.models
        self.prefix = prefix
        self.trace = Trace()
        self._agents = agents

    def reply(self) -> Task[tuple[Map, Reply]]:
        """Walk from the entry, or from the Ask step that is waiting, to what the learner gets."""
        resume = self.state.conversation.resume
        waiting = self.graph.steps.get(resume.node) if resume else None
        if resume and (waiting is None or waiting.type != "ask"):
            waiting, self.state.conversation = None, replace(self.state.conversation, resume=None)
        outcome = yield from self.walk(waiting.id if waiting else self.graph.entry, WalkPosition())
        if outcome and outcome.reply:
            return as_map(outcome.output), outcome.reply
        return {"text": "", "attachments": []}, Reply(self.state.reviews.of_reply())

    def call_agent(self, scope: Scope, slug: str, message: str) -> Task[Map]:
        graph, agents = yield from self._agents.resolve(scope, slug)
        turn = Turn(
            message, message, learner=self.state.turn.learner, silent=self.state.turn.silent
        )
        state = RunState.begin(turn, graph.variables, self.host, self.state.concerns)
        # With one registry, a marker in the sub-agent's text cites the same passage in ours.
        state.sources = self.state.sources
        state.reviews = self.state.reviews
        budget = self.budget.for_sub_agent()
        walker = Walker(self.host, budget, graph, state, agents, f"{scope.step_id}/")
        routed_before = self.state.reviews.attention_routed
        output, reply = yield from walker.reply()
        self.state.reviews.add(reply.review, as_text(output["text"]))
        text, reviews = trim(as_text(output["text"])), self.state.reviews
        if reply.withheld:
            reviews.withhold([text])
        elif reviews.attention_routed and not routed_before and text:
            reviews.caring.append(text)
        # What a sub-agent says to a concern is of use only if its caller passes it on.
        reviews.attention_routed = routed_before
        return {
            "agent": slug,
            "text": output["text"],
            "attachments": output["attachments"],
            "steps": budget.steps,
            "usage": budget.usage.to_json(),
            "cost": 0,
        }

    def walk(self, start: Value, place: WalkPosition) -> Task[Outcome | None]:
        target = start
        while not is_nullish(target) and target != place.stop:
            outcome = yield from self.visit(self._admit(target), place)
            if outcome.reply:
                return outcome
            target = outcome.next
        return None

    def walk_for_output(self, start: Value, place: WalkPosition) -> Task[tuple[Step | None, Value]]:
        earlier = len(self.trace.records)
        yield from self.walk(start, place)
        for record in map(as_map, reversed(self.trace.records[earlier:])):
            if record.get("path") == place.label:
                last = self.graph.steps[as_text(record["nodeId"])]
                return last, self.trace.outputs[last.id]
        return None, None

    def _admit(self, target: Value) -> Step:
        """Find the step and count it against the budgets. A step refused here gets no record."""
        self.budget.check_steps()
        step = self.graph.steps.get(as_text(target))
        if not (step and STEP_TYPES[step.type].may_start_late(step.config)):
            self.budget.check_time(self.host.now)
        if step is None:
            message = f'The run was sent on to "{to_text(target)}", which is no step of the graph.'
            raise HornbookError("invalid_graph", message)
        self.budget.start_step()
        return step

    def visit(self, step: Step, place: WalkPosition) -> Task[Outcome]:
        scope, began = Scope(self, step.id, place), self.host.now
        try:
            started = self._start(step, scope)
            outcome = started if isinstance(started, Outcome) else (yield from started)
            # Input only shows what the run was given, and a history of photos is large.
            size = 0 if step.type == "input" else size_of(outcome.output)
            self.host.work.spend(size)
        except HornbookError as error:
            if place.takes_turns and step.type not in _FAIL_AT_ONCE:
                yield NEXT_TURN
            self.trace.failed(step, scope, began, error.message)
            raise
        if place.takes_turns:
            yield NEXT_TURN
        self._read_output(step, scope, as_map(outcome.output))
        self.state.outputs[step.id] = outcome.output
        for outputs in place.collectors:
            outputs[step.id] = outcome.output
        self.budget.finish_step()
        self.trace.finished(step, scope, began, outcome, size)
        return outcome

    def _read_output(self, step: Step, scope: Scope, output: Map) -> None:
        """Note a model's marker (SAFE-9), and what a step made from a withheld draft (SAFE-13)."""
        reviews = self.state.reviews
        if step.type in ("llm", "agent"):
            marked = self.state.concerns.read_reply(as_text(output["content"]))
            if marked.at_start and trim(marked.text):
                reviews.caring.append(trim(marked.text))
        if scope.read_withheld and step.type in _PASS_DRAFTS_ON:
            reviews.withhold(texts_in([output.get(key) for key in _WRITTEN_FIELDS]))

    def _start(self, step: Step, scope: Scope) -> Outcome | Task[Outcome]:
        if scope.place.label and step.type in _END_THE_RUN:
            raise HornbookError(
                "invalid_graph",
                f'Step "{step.id}" would end the run from inside {scope.place.label}. '
                "Move it to after the Parallel or For each step.",
            )
        scope.emit(StepStarted(step.id, step.type))
        return STEP_TYPES[step.type].run(step, scope)
