"""The `turn` job: a document and a learner's message go in, and a reply comes out."""

from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import ReplyReady
from hornbook_kernel.run.agents import Agents
from hornbook_kernel.run.briefing import start_brief
from hornbook_kernel.run.delivery import Delivery, deliver
from hornbook_kernel.run.endings import ended
from hornbook_kernel.run.loaded import LoadedDocument, Notice
from hornbook_kernel.run.picking import pick
from hornbook_kernel.run.review_all import review_reply
from hornbook_kernel.run.screen import Screen
from hornbook_kernel.run.walk import Walker
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.content import file_of
from hornbook_kernel.step_protocol.conversation import Conversation, read_history
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.step_protocol.prompts import message
from hornbook_kernel.step_protocol.state import Graph, RunState, Turn
from hornbook_kernel.step_protocol.step import Reply
from hornbook_kernel.step_protocol.trace_form import trace_form
from hornbook_kernel.step_protocol.turn_brief import problem_after_turn
from hornbook_kernel.tasks import Task
from hornbook_kernel.teaching.resolving import attach, with_teaching_text
from hornbook_kernel.teaching.speaking_first import KINDS, stand_in_message
from hornbook_kernel.values import (
    Fields,
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    cut,
    in_key_order,
    seal,
)

_FIELDS: Final = (
    *("document", "agent", "models"),
    *("input", "context", "variables", "teaching", "section"),
    *("conversation", "history", "state", "learner", "silent", "stop_when_silent"),
    "review_all",
)
_NO_REPLY: Final[tuple[Map, Reply]] = ({"text": "", "attachments": []}, Reply("not_checked"))
# An agent with neither of these steps has nothing to say to a concern, and is not walked.
_HANDLE_CONCERNS: Final = ("vetting", "guardrail")
_FLAGGED_MS: Final = 10_000
"""How long a learner in danger waits for a writer, when a fixed line is ready."""


@dataclass(frozen=True, slots=True)
class _Start:
    document: Value
    agent: str | None
    models: ModelPlan
    turn: Turn
    variables: Map
    teaching: Value
    """Settings in place of the activity's; false for none."""
    section: str | None


def start_turn(fields: Fields, host: Host, loaded: LoadedDocument | None = None) -> Task[Map]:
    """Read a turn's input, and give the task that plays it.

    `loaded` is used only if it was made from the same document object that the input holds.
    """
    start = _read_start(fields, host)
    if loaded is None or loaded.document is not start.document:
        loaded = LoadedDocument(start.document)
    job = _TurnJob(start, host, loaded)
    return ended(job.run(), host, job.so_far, job.watch)


def _read_start(fields: Fields, host: Host) -> _Start:
    fields.only(_FIELDS)
    content = fields.value("input")
    if isinstance(content, list):
        fields.each("input")
    else:
        content = fields.text("input", "")
    if not content and as_map(fields.value("context")).get("speaks_first") in KINDS:
        content = stand_in_message(host.wording)
    teaching = False if fields.value("teaching") is False else fields.map("teaching", None)
    return _Start(
        document=fields.value("document"),
        agent=fields.text("agent", None),
        models=ModelPlan.from_json(fields.inner("models")),
        turn=Turn(
            typed_text(content),
            content,
            seal(fields.value("context")),
            _read_conversation(fields),
            fields.text("learner", None),
            fields.flag("silent"),
            fields.flag("stop_when_silent"),
            fields.flag("review_all"),
        ),
        variables=fields.map("variables", {}),
        teaching=teaching,
        section=fields.text("section", None),
    )


def _read_conversation(fields: Fields) -> Conversation:
    if fields.value("conversation") is None:
        return Conversation(read_history(fields), fields.map("state", {}))
    for key in ("history", "state"):
        if fields.value(key) is not None:
            raise fields.fault(key, "cannot be given beside a `conversation`, which holds its own")
    return Conversation.from_json(fields.inner("conversation"))


class _TurnJob:
    def __init__(self, start: _Start, host: Host, loaded: LoadedDocument) -> None:
        self._loaded = loaded
        self._start = start
        self._host = host
        self.watch = host.new_watch()
        self._screen = Screen(host, self.watch)
        self._state = RunState.begin(start.turn, {}, host, self.watch)
        self._walker: Walker | None = None
        self._about: Map = dict.fromkeys(("agent", "activity", "teaching"))

    def run(self) -> Task[Map]:
        host, said = self._host, _said(self._start.turn)
        self.watch.read(said)
        try:
            output, reply = yield from self._screen.beside(self._reply(), said)
        except HornbookError as error:
            # A learner who may need an adult gets an answer, whatever else went wrong.
            if not self.watch.flagged:
                raise
            if not isinstance(error, DistressError):
                host.warn(error.code, "The run failed, so the caring line was given.")
            output, reply = _NO_REPLY
        delivery = deliver(output, reply, self._state, host)
        if delivery.review == "unverified" and self._state.brief and self._state.brief.brief.first:
            # FIRST-6: nobody is waiting for this reply, so silence is better than a fallback.
            raise HornbookError("speaks_first_unverified", "No draft passed its review.", 502)
        output = delivery.output
        text, attachments = as_text(output["text"]), as_list(output["attachments"])
        host.emit(ReplyReady(text, delivery.review, attachments, as_list(output.get("citations"))))
        return {
            **self._about,
            "review": delivery.review,
            "delivered": delivery.delivered,
            "output": output,
            "archivedOutput": trace_form(output),
            "sourceStyle": reply.source_style,
            **self.so_far(),
            "traceOutputs": in_key_order(self._walker.trace.outputs) if self._walker else {},
            **_gathered(self._state, delivery),
        }

    def so_far(self) -> Map:
        """Give the fields that a result has even if the run fails or is cancelled."""
        budget = self._walker.budget if self._walker else Budget(0, 0)
        usage = budget.usage + self._screen.budget.usage
        if self._state.brief:
            usage += self._state.brief.brief.usage
        return {
            "steps": self._walker.trace.records if self._walker else [],
            "usage": usage.to_json(),
            "modelCalls": budget.calls,
            "stepCount": budget.steps,
            **({"brief": self._state.brief.brief.to_record()} if self._state.brief else {}),
        }

    def _reply(self) -> Task[tuple[Map, Reply]]:
        walker = self._begin()
        yield from self._brief_the_writer()
        if self.watch.flagged:
            if not any(step.type in _HANDLE_CONCERNS for step in walker.graph.steps.values()):
                return _NO_REPLY
            walker.budget.deadline = min(walker.budget.deadline, self._host.now + _FLAGGED_MS)
        try:
            output, reply = yield from walker.reply()
            if self._start.turn.review_all:
                output, reply = yield from review_reply(walker, output, reply)
        except HornbookError:
            yield from self._screen_transcript()
            raise
        yield from self._screen_transcript()
        return output, reply

    def _screen_transcript(self) -> Task[None]:
        return self._screen.read(as_text(as_map(self._state.transcript).get("text")))

    def _begin(self) -> Walker:
        start, host = self._start, self._host
        host.wording = host.wording.with_parts(self._loaded.course_lines())
        agent = self._loaded.agent(start.agent)
        settings = agent.teaching if start.teaching is None else start.teaching or None
        activity = agent.activity if settings and start.teaching is None else None
        self._about = {"agent": agent.name, "activity": activity, "teaching": settings}
        (graph, notices), state = self._loaded.graph(start.agent, start.models), self._state
        self._warn(notices)
        self._attach_teaching(settings, graph)
        saved = start.turn.conversation.state
        state.variables = in_key_order(graph.variables | saved | start.variables)
        budget = Budget.for_run(host, graph.run_limits)
        self._walker = Walker(host, budget, graph, state, Agents(start.document, start.models))
        return self._walker

    def _warn(self, notices: list[Notice]) -> None:
        for notice in notices:
            self._host.warn(notice.code, notice.message, notice.step)

    def _attach_teaching(self, settings: Value, graph: Graph) -> None:
        host, state, section = self._host, self._state, self._start.section
        teaching, slips = self._loaded.teaching(settings, section, host.wording)
        self._warn(slips)
        turn = self._start.turn
        context = attach(turn.context, teaching)
        state.brief = start_brief(
            turn, graph, settings, section, teaching, self.watch, host.wording
        )
        state.turn = replace(turn, context=context)

    def _brief_the_writer(self) -> Task[None]:
        state = self._state
        if not (held := state.brief):
            return
        if model := self._start.models.roles.get("picker"):
            held.brief, held.picker_answer = yield from pick(held.briefing, model, self._host)
        if text := held.brief.text:
            state.turn = replace(state.turn, context=with_teaching_text(state.turn.context, text))


def _said(turn: Turn) -> str:
    """The message's text, and the words of any recording that came with its transcript."""
    heard = (as_text(file_of(part).get("transcript")) for part in as_list(turn.content))
    return "\n".join(filter(None, (turn.text, *heard)))


def _gathered(state: RunState, delivery: Delivery) -> Map:
    before, after = state.turn.conversation, state.conversation
    reply, attachments = as_text(delivery.output["text"]), as_list(delivery.output["attachments"])
    if delivery.delivered == "caring_line":
        # The message was no answer to an Ask step, and no new question was put.
        after = replace(after, resume=before.resume)
    elif after.resume and delivery.output.get("awaiting_input"):
        after = replace(after, resume=replace(after.resume, question=cut(reply, 4000)))
    if state.drawn and not any(as_map(one).get("url") in state.drawn for one in attachments):
        # IMAGE-18: numbers stand for what the learner has seen.
        after = replace(after, pictures=before.pictures)
    problem = problem_after_turn(before, state.brief)
    said = [message("user", state.content), message("assistant", reply)]
    conversation = replace(after, history=[*after.history, *said], problem=problem).to_json()
    summary: Map = (
        {} if after.summary is before.summary else {"historySummary": conversation["summary"]}
    )
    return {
        **summary,
        "transcript": state.transcript,
        "outputs": in_key_order(state.outputs),
        "variables": state.variables,
        "state": None if after.state is before.state else after.state,
        "pictures": None if after.pictures is before.pictures else conversation["pictures"],
        "resume": conversation["resume"],
        "conversation": conversation,
    }
