"""One call for a reply, relayed as it comes or held for its check."""

import asyncio
import re
import secrets
from collections.abc import AsyncGenerator, Mapping
from typing import Final, TypeAlias

from starlette.responses import Response

from hornbook._gateway import events
from hornbook._gateway.apis import ChatApi, ResponsesApi
from hornbook._gateway.backends import Backends
from hornbook._gateway.headers import REPORT_HEADERS, flat_report, response_headers
from hornbook._gateway.upstream import json_in
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.log import log_line
from hornbook._store.evidence import Evidence
from hornbook.services.openai.exchange import Exchange
from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.chat.failures import (
    error_in,
    first_choice,
    provider_error,
    reason_of,
    shows_distress,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway import delivery as decision
from hornbook_kernel.gateway import drafts
from hornbook_kernel.gateway.calls import read_call
from hornbook_kernel.gateway.delivery import Delivery
from hornbook_kernel.gateway.records import AnsweredCall, is_recorded, record_of, run_of
from hornbook_kernel.gateway.relaying import RelayedStream, relay
from hornbook_kernel.gateway.streams import chunks
from hornbook_kernel.values import Map, Value, adopt, as_list, as_map, export, iso_time, json_text

_CALLER_LEFT: Final = 499

_Held: TypeAlias = tuple[Exchange, bytes, tuple[drafts.Draft, Delivery] | None]
"""Upstream's answer, its body, and what is to be delivered unless upstream refused."""


async def complete(backends: Backends, visit: GatewayVisit) -> Response:
    return await _CompletionCall(backends, visit, ChatApi).answer()


async def respond(backends: Backends, visit: GatewayVisit) -> Response:
    return await _CompletionCall(backends, visit, ResponsesApi).answer()


class _CompletionCall:
    def __init__(self, backends: Backends, visit: GatewayVisit, api: type[ChatApi]) -> None:
        self._backends = backends
        self._visit = visit
        activity = visit.activity(required=True)
        self._activity_id = visit.pseudonym("activity")
        self._learner = visit.learner
        self._conversation = visit.pseudonym("conversation")
        self._run = f"{re.sub('[-:.]', '', iso_time(visit.at))}-{secrets.token_hex(4)}"
        self._api = api(visit.body, self._run, visit.at)
        self._caller = json_text([visit.upstream_headers.get("Authorization"), self._learner])
        body = backends.sender.with_reasoning(self._api.request, self._caller)
        self.call = read_call(body, activity, visit.section, backends.settings.policy)
        self._upstream_ms = 0
        self._added_ms = 0
        self._first_output_ms: int | None = None
        self._screening: asyncio.Task[None] | None = None
        self._closed = False

    async def answer(self) -> Response:
        if self.call.concerns.flagged:
            return self._respond(None, *self._caring())
        self._visit.resources.callback(self._keep_unanswered)
        if self.call.policy.screen_model:
            self._screening = asyncio.create_task(self._backends.screen(self.call, self._visit))
            self._visit.resources.callback(self._screening.cancel)
        try:
            await self._backends.take_place(self._visit, self._is_flagged_in_queue)
            return await (self._relay() if self.call.why_relayed else self._hold())
        except HornbookError as error:
            if not await self._is_flagged():
                self._backends.metrics.count_refusal(error.status)
                raise
            return self._respond(None, *self._caring())

    async def _is_flagged(self) -> bool:
        """Whether the call needs a caring reply, once any screen has answered."""
        if self._screening:
            await self._screening
        return self.call.concerns.flagged

    async def _is_flagged_in_queue(self) -> bool:
        """The end of the wait cancels this, and must not cancel the screen."""
        if self._screening:
            await asyncio.wait([self._screening])
        return self.call.concerns.flagged

    def _caring(self) -> tuple[drafts.Draft, Delivery]:
        """The reply to a flagged call for which upstream has written nothing."""
        draft = drafts.unasked_draft(self.call, self._run, self._visit.at)
        return draft, decision.decide(self.call, draft, None)

    async def _relay(self) -> Response:
        answer, refusal = await self._ask()
        if answer.is_success and answer.is_event_stream:
            report = self._report(decision.unchecked(self.call.why_relayed))
            return self._stream(self._relayed(answer), response_headers(answer, report))
        content = await self._read(answer, refusal)
        if shows_distress(said := json_in(content)):
            self.call.concerns.note_refusal()
        if await self._is_flagged():
            return self._respond(None, *self._caring())
        if not answer.is_success:
            return self._refused(answer, content)
        completion, delivery, read = relay(self.call, said)
        self._remember(first_choice(said).get("message"))
        return self._whole(completion, self._close(delivery, read.usage), answer)

    async def _hold(self) -> Response:
        """A stream that is kept waiting begins without its report, so that no proxy drops it."""
        holding = asyncio.create_task(self._held())
        self._visit.resources.callback(self._abandon, holding)
        patience = self._backends.settings.keep_alive_seconds
        await asyncio.wait([holding], timeout=patience if self.call.wants_stream else None)
        if not holding.done():
            return self._stream(self._late(holding), {REPORT_HEADERS["run"]: self._run}, patience)
        answer, content, decided = holding.result()
        if decided is None:
            return self._refused(answer, _without_drafts(content))
        return self._respond(answer, *decided)

    def _respond(self, answer: Exchange | None, draft: drafts.Draft, decided: Delivery) -> Response:
        completion, report = self._deliver(draft, decided)
        if not self.call.wants_stream:
            return self._whole(completion, report, answer)
        return self._stream(self._events(completion, report), response_headers(answer, report))

    async def _late(self, holding: asyncio.Task[_Held]) -> AsyncGenerator[bytes]:
        yield events.KEEP_ALIVE
        await asyncio.wait([holding])
        answer, content, decided = holding.result()
        if decided is None:
            said = json_in(bytes(self._refused(answer, _without_drafts(content)).body))
            reason = reason_of(error_in(said) or "no reason given")
            raise provider_error(f"Upstream answered HTTP {answer.status}: {reason}")
        async for block in self._events(*self._deliver(*decided)):
            yield block

    def _abandon(self, holding: asyncio.Task[_Held]) -> None:
        if holding.cancel():
            log_line(run=self._run, status=_CALLER_LEFT)

    def _deliver(self, draft: drafts.Draft, delivery: Delivery) -> tuple[Map, Map]:
        """Close the call, and give its completion and its report."""
        report = self._close(delivery, draft.completion.usage)
        return decision.completion(draft, delivery), report

    async def _events(self, completion: Map, report: Map) -> AsyncGenerator[bytes]:
        yield events.events(chunks(self.call, completion, report, self._visit.at)) + events.DONE

    async def _held(self) -> _Held:
        answer, refusal = await self._ask()
        content = await self._read(answer, refusal)
        if shows_distress(said := json_in(content)):
            self.call.concerns.note_refusal()
            return answer, content, self._caring()
        if not answer.is_success:
            return answer, content, self._caring() if await self._is_flagged() else None
        draft = drafts.read_draft(self.call, said)
        self._remember(first_choice(said).get("message"))
        asked = drafts.check_for(self.call, draft)
        check = None if asked is None else await self._check(asked)
        await self._is_flagged()
        return answer, content, (draft, decision.decide(self.call, draft, check))

    async def _check(self, asked: Map) -> Map:
        try:
            check = await self._backends.check(asked, self._visit)
        except HornbookError as error:
            log_line(code="check_failed", reason=error.code)
            check = decision.FAILED_CHECK
        self._added_ms = self._visit.elapsed_ms - self._upstream_ms
        return check

    async def _pick(self) -> None:
        """If the picker fails, the call keeps the brief that the rules gave."""
        if not (request := self.call.picker_request):
            return
        try:
            answer = await self._backends.pick(request, self._visit)
            self.call = self.call.with_pick(adopt(answer))
        except HornbookError as error:
            self.call = self.call.with_pick(error)
        if self.call.brief.picker_error:
            log_line(code="picker_failed", run=self._run)

    async def _ask(self) -> tuple[Exchange, bytes | None]:
        await self._pick()
        return await self._backends.sender.send(self.call.upstream, self._api, self._visit)

    def _remember(self, reply: Value) -> None:
        asked = as_list(self._api.request["messages"])
        self._backends.sender.remember(asked, as_map(reply), self._caller)

    async def _read(self, answer: Exchange, refusal: bytes | None) -> bytes:
        content = await answer.read() if refusal is None else refusal
        self._upstream_ms = self._visit.elapsed_ms
        return content

    async def _relayed(self, answer: Exchange) -> AsyncGenerator[bytes]:
        lines = events.EventFilter(stream := RelayedStream(self.call))
        try:
            async for block in answer.blocks():
                if self._first_output_ms is None:
                    self._first_output_ms = self._visit.elapsed_ms
                if passed := lines.feed(block):
                    yield passed
            if last := lines.finish():
                yield last
            await self._is_flagged()
        except HornbookError:
            if not (stream.is_stopped or await self._is_flagged()):
                raise
        finally:
            self._upstream_ms = self._visit.elapsed_ms
            delivery, read = stream.finish()
            self._remember(stream.message)
            report = self._close(delivery, read.usage)
        if closing := stream.closing(delivery, report):
            yield b"\n\n" + events.events(closing) + events.DONE
        elif lines.ending:
            yield lines.ending

    def _keep_unanswered(self) -> None:
        """A call that failed, or whose caller left, is recorded only if it raised a concern."""
        if not self._closed and self.call.concerns.to_json():
            delivery = decision.unchecked("upstream_error")
            self._keep(delivery, self._report(delivery), Usage())

    def _stream(
        self, blocks: AsyncGenerator[bytes], headers: Mapping[str, str], keep_alive: float = 0
    ) -> Response:
        address = self._backends.upstream.address
        return events.stream_response(blocks, headers, address, self._api, keep_alive)

    def _whole(self, completion: Map, report: Map, answer: Exchange | None) -> Response:
        headers = response_headers(answer, report, "application/json")
        return self._api.whole(completion | {"viable": report}, headers)

    def _refused(self, answer: Exchange, content: bytes) -> Response:
        report = self._report(decision.unchecked("upstream_error"))
        self._log(answer.status, report)
        self._backends.metrics.turns.labels("failed").inc()
        masked = self._backends.upstream.masked(content)
        return Response(masked, answer.status, response_headers(answer, report))

    def _close(self, delivery: Delivery, usage: Usage) -> Map:
        """Log the call and keep its records. Gives its report."""
        report = self._report(delivery)
        self._log(200, report, usage)
        self._backends.metrics.turns.labels(report["outcome"]).inc()
        if self._upstream_ms:
            self._backends.metrics.model_seconds.observe(self._visit.elapsed_ms / 1000)
        self._keep(delivery, report, usage)
        return report

    def _keep(self, delivery: Delivery, report: Map, usage: Usage) -> None:
        self._closed = True
        if concern := self.call.concerns.to_json():
            code = "attention" if concern["level"] == "clear" else "possible_concern"
            log_line(code=code, run=self._run, activity=self._activity_id)
        task = self._visit.request.headers.get("x-viable-task")
        if self._backends.record_writer and is_recorded(self.call, task):
            answered = AnsweredCall(
                call=self.call,
                delivery=delivery,
                report=report,
                usage=usage,
                at=self._visit.at,
                upstream_ms=self._upstream_ms,
                first_output_ms=self._first_output_ms or self._visit.elapsed_ms,
            )
            items = self._evidence(answered)
            self._backends.keep(self._run, self._visit, self.call.message, concern, *items)

    def _evidence(self, answered: AnsweredCall) -> list[Evidence]:
        about = (self._activity_id, self._learner, answered.at)
        items = [Evidence("run", *about, export(run_of(answered, self._learner)))]
        if self._learner:
            secret = self._backends.secret
            record = record_of(answered, self._learner, self._conversation, secret)
            items.append(Evidence("record", *about, export(record)))
        return items

    def _report(self, delivery: Delivery) -> Map:
        return decision.report(self.call, delivery, self._run, self._activity_id, self._added_ms)

    def _log(self, status: int, report: Map, usage: Usage | None = None) -> None:
        line = {"run": self._run, "status": status, "outcome": report["outcome"]}
        line |= {"why": report["why"], "stream": self.call.wants_stream}
        line["upstream_ms"] = self._upstream_ms
        if usage and usage.total:
            line["tokens"] = usage.to_json()
        if not self.call.why_relayed:
            flat = flat_report(report)
            line |= {
                name: flat[name] for name in ("delivered", "rounds", "added_ms", "added_tokens")
            }
        log_line(**line)


def _without_drafts(content: bytes) -> bytes:
    shown = drafts.without_drafts(said := json_in(content))
    return content if shown == said else json_text(shown).encode()
