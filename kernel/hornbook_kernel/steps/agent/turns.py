"""An Agent step's turns: ask the model, run the tools that it calls, and ask again."""

import re
from dataclasses import replace
from functools import partial
from typing import Final

from hornbook_kernel.chat.completion import Completion, Usage
from hornbook_kernel.chat.tokens import estimate_tokens
from hornbook_kernel.events import ToolsFinished
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.budget import MOST_TOKENS
from hornbook_kernel.step_protocol.history import usable_window
from hornbook_kernel.step_protocol.json_replies import in_json_mode
from hornbook_kernel.step_protocol.prompts import message
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.step_protocol.streaming import ReplyStream
from hornbook_kernel.step_protocol.trace_form import bounded
from hornbook_kernel.steps.agent.replies import AnswerText, RequestedTool, read_reply
from hornbook_kernel.steps.agent.tools import Toolbox, shorten_text
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, cut, json_text, to_text, trim

_CALLS_AT_ONCE: Final = 4
_NATIVE_MODEL: Final = re.compile(r"(?:\A|[/@:-])gpt-oss", re.A | re.I)
_MS_TO_ANSWER: Final = 15_000
_RESULTS_KEPT: Final = 2


class Turns:
    """The exchange with the model during one visit to an Agent step."""

    def __init__(self, step: Step, scope: Scope, most_calls: int) -> None:
        self._scope = scope
        self._most_calls = most_calls
        self._toolbox = Toolbox(step, scope)
        self._has_tools = bool(self._toolbox.tools)
        self._native = self._has_tools and bool(_NATIVE_MODEL.search(to_text(step.config["model"])))
        self._transcript: list[Value] = []
        self._results_at: list[int] = []
        """The places in the transcript of the results that have not been cleared."""
        self._may_stream = ReplyStream.wanted(scope)
        self.count = 0
        self.calls: list[Value] = []
        self.cleared = 0
        self.usage = Usage()
        self.model = ""

    def rules(self) -> str:
        """What the system message says of the tools and how to call them."""
        if not self._has_tools:
            return self._scope.wording("agent.no_tools")
        return self._scope.wording(
            "agent.tools",
            tools=self._toolbox.listing(),
            protocol=self._protocol(),
            most=self._most_calls,
        )

    def answer(self, opening: ChatRequest) -> Task[str]:
        """Take turns until the model answers. What it gives in the end may be blank."""
        last = reminded = False
        while True:
            if not last and self._must_answer():
                last = True
                self._say("user", self._answer_now())
            completion = yield from self._ask(opening, last)
            reading = read_reply(completion, native=self._native, has_tools=self._has_tools)
            if reading.calls and not last:
                room = min(_CALLS_AT_ONCE, self._most_calls - len(self.calls))
                yield from self._use_tools(reading.calls[:room])
            elif trim(reading.answer):
                return reading.answer
            elif reminded:
                return reading.last_resort
            else:
                reminded = True
                self._remind(completion.content, last)

    def _must_answer(self) -> bool:
        budget = self._scope.budget
        time_to_answer = min(_MS_TO_ANSWER, (budget.deadline - budget.started) // 4)
        nearly_out = (
            budget.calls_left <= 2
            or budget.deadline - self._scope.now < time_to_answer
            or budget.tokens_left <= MOST_TOKENS // 5
        )
        used_up = max(len(self.calls), self.count) >= self._most_calls
        return used_up or (self.count > 0 and nearly_out)

    def _ask(self, opening: ChatRequest, last: bool) -> Task[Completion]:
        self._make_room(opening.messages)
        request = replace(opening, messages=[*opening.messages, *self._transcript])
        if not self._native:
            request = in_json_mode(request)
        elif not last:
            tools = {"tools": self._toolbox.definitions(), "tool_choice": "auto"}
            request = replace(request, params=request.params | tools)
        # While a native model can call tools, its text may be no more than a preamble to them.
        if self._may_stream and (last or not self._native):
            stream = ReplyStream(self._scope, partial(AnswerText, native=self._native))
            completion = yield from stream.chat(request)
            self._may_stream = not stream.has_shown
        else:
            completion = yield from self._scope.chat(request)
        self.count += 1
        self.usage += completion.usage
        self.model = completion.model or request.model
        return completion

    def _make_room(self, opening: list[Value]) -> None:
        old = self._results_at[:-_RESULTS_KEPT]
        room = usable_window(self._scope) * 4 // 5
        if old and estimate_tokens([*opening, *self._transcript]) > room:
            for place in old:
                self._transcript[place] = message(
                    "user", self._scope.wording("agent.results_cleared")
                )
            self._results_at = self._results_at[-_RESULTS_KEPT:]
            self.cleared += len(old)

    def _use_tools(self, calls: list[RequestedTool]) -> Task[None]:
        """Run the calls.

        They and their results join the transcript as plain messages, which every endpoint takes.
        """
        scope, several = self._scope, len(calls) > 1
        results = yield from self._toolbox.use_all(calls)
        scope.emit(ToolsFinished(scope.step_id))
        shown = []
        for call, result in zip(calls, results, strict=True):
            arguments = bounded(call.arguments, 1_000)
            self.calls.append(
                {"tool": call.tool, "arguments": arguments, "result": bounded(result, 1_500)}
            )
            most = 14_000 if isinstance(result, str) else 10_000
            text = shorten_text(to_text(result), most, scope.wording)
            shown.append(f"{call.tool} {json_text(arguments)}\n{text}" if several else text)
        made: Map = {"tools": [call.to_json() for call in calls]} if several else calls[0].to_json()
        self._say("assistant", json_text(made))
        self._results_at.append(len(self._transcript))
        used, most = len(self.calls), self._most_calls
        self._say(
            "user", scope.wording("agent.results", results="\n\n".join(shown), used=used, most=most)
        )

    def _remind(self, reply: str, last: bool) -> None:
        # Some endpoints refuse a message that is empty.
        if trim(reply):
            self._say("assistant", cut(reply, 2_000))
        if last or not self._has_tools:
            self._say("user", self._answer_now())
        else:
            self._say("user", self._scope.wording("agent.reminder", protocol=self._protocol()))

    def _protocol(self) -> str:
        part = "agent.native_protocol" if self._native else "agent.json_protocol"
        return self._scope.wording(part, at_once=_CALLS_AT_ONCE)

    def _answer_now(self) -> str:
        part = "agent.native_answer_now" if self._native else "agent.json_answer_now"
        return self._scope.wording(part)

    def _say(self, role: str, text: str) -> None:
        self._transcript.append(message(role, text))
