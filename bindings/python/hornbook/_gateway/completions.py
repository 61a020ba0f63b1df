"""`POST /v1/chat/completions`: one call, relayed as it comes or held for its check."""

import asyncio
import re
import secrets
from typing import Final

from starlette.responses import Response

from hornbook._gateway import events
from hornbook._gateway.backends import Backends
from hornbook._gateway.headers import REPORT_HEADERS, flat_report, response_headers
from hornbook._gateway.upstream import UpstreamResponse, json_in
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.log import log_line
from hornbook._http.responses import json_response
from hornbook._store.evidence import Evidence
from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.chat.failures import error_in, provider_error, reason_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway import delivery as decision
from hornbook_kernel.gateway import drafts
from hornbook_kernel.gateway.activities import is_pseudonym
from hornbook_kernel.gateway.calls import read_call
from hornbook_kernel.gateway.delivery import Delivery
from hornbook_kernel.gateway.records import AnsweredCall, record_of, run_of
from hornbook_kernel.gateway.streams import chunks
from hornbook_kernel.values import Map, as_map, export, iso_time, json_text

_CALLER_LEFT: Final = 499


async def complete(backends: Backends, visit: GatewayVisit) -> None:
    completing = _CompletionCall(backends, visit)
    await (completing.relay() if completing.call.why_relayed else completing.hold())


class _CompletionCall:
    def __init__(self, backends: Backends, visit: GatewayVisit) -> None:
        self._backends = backends
        self._visit = visit
        activity, user = visit.activity(required=True), visit.body.get("user")
        self._activity_id = visit.pseudonym("activity")
        self._learner = visit.pseudonym("learner") or (user if is_pseudonym(user) else None)
        self._conversation = visit.pseudonym("conversation")
        self.call = read_call(visit.body, activity, visit.section, backends.settings.policy)
        self._run = f"{re.sub('[-:.]', '', iso_time(visit.at))}-{secrets.token_hex(4)}"
        self._upstream_ms = 0
        self._added_ms = 0
        self._first_output_ms: int | None = None

    async def relay(self) -> None:
        async with self._backends.ask(
            "/chat/completions", self.call.upstream, self._visit
        ) as answer:
            if answer.is_success and "event-stream" in answer.headers.get("content-type", ""):
                return await self._relay_stream(answer)
            content = await self._read(answer)
        if not answer.is_success:
            return await self._refused(answer, content)
        read = drafts.read_relayed(said := json_in(content))
        report = self._close(decision.unchecked(self.call.why_relayed, read.content), read.usage)
        return await self._send(as_map(said), report, answer)

    async def hold(self) -> None:
        """A stream that is kept waiting begins without its report, so that no proxy drops it."""
        holding = asyncio.create_task(self._held())
        patience = self._backends.settings.keep_alive_seconds if self.call.wants_stream else None
        try:
            while not (await asyncio.wait([holding], timeout=patience))[0]:
                if not self._visit.is_streaming:
                    await self._visit.begin_stream({REPORT_HEADERS["run"]: self._run})
                await self._visit.write(events.KEEP_ALIVE)
        except asyncio.CancelledError:
            log_line(run=self._run, status=_CALLER_LEFT)
            raise
        finally:
            holding.cancel()
        answer, content, decided = holding.result()
        if decided is None:
            said = json_in(content)
            shown = drafts.without_drafts(said)
            return await self._refused(
                answer, content if shown == said else json_text(shown).encode()
            )
        draft, delivery = decided
        report = self._close(delivery, draft.completion.usage)
        completion = decision.completion(draft, delivery)
        if not self.call.wants_stream:
            return await self._send(completion, report, answer)
        if not self._visit.is_streaming:
            await self._visit.begin_stream(response_headers(answer, report, "text/event-stream"))
        stream = events.events(chunks(self.call, completion, report, self._visit.at))
        return await self._visit.write(stream + events.DONE, last=True)

    async def _held(self) -> tuple[UpstreamResponse, bytes, tuple[drafts.Draft, Delivery] | None]:
        async with self._backends.ask(
            "/chat/completions", self.call.upstream, self._visit
        ) as answer:
            content = await self._read(answer)
        said = json_in(content)
        if not answer.is_success and not drafts.shows_distress(said):
            return answer, content, None
        draft = drafts.read_draft(self.call, said)
        asked = drafts.check_for(self.call, draft)
        check = None if asked is None else await self._check(asked)
        return answer, content, (draft, decision.decide(self.call, draft, check))

    async def _check(self, asked: Map) -> Map:
        try:
            check = await self._backends.check(asked, self._visit)
        except HornbookError as error:
            log_line(code="check_failed", reason=error.code)
            check = decision.FAILED_CHECK
        self._added_ms = self._visit.elapsed_ms - self._upstream_ms
        return check

    async def _read(self, answer: UpstreamResponse) -> bytes:
        content = await answer.read()
        self._upstream_ms = self._visit.elapsed_ms
        return content

    async def _relay_stream(self, answer: UpstreamResponse) -> None:
        why, seen = self.call.why_relayed, bytearray()
        report = self._report(decision.unchecked(why))
        await self._visit.begin_stream(response_headers(answer, report, "text/event-stream"))
        try:
            async for block in answer.blocks():
                if not seen:
                    self._first_output_ms = self._visit.elapsed_ms
                seen += block
                await self._visit.write(block)
        finally:
            self._upstream_ms = self._visit.elapsed_ms
            read = events.seen_in(bytes(seen))
            self._close(decision.unchecked(why, read.content), read.usage)
        await self._visit.write(b"", last=True)

    async def _refused(self, answer: UpstreamResponse, content: bytes) -> None:
        content = self._backends.upstream.masked(content)
        report = self._report(decision.unchecked("upstream_error"))
        self._log(answer.status, report)
        if self._visit.is_streaming:
            reason = reason_of(error_in(json_in(content)) or "no reason given")
            raise provider_error(f"Upstream answered HTTP {answer.status}: {reason}")
        await self._visit.answer(Response(content, answer.status, response_headers(answer, report)))

    async def _send(self, completion: Map, report: Map, answer: UpstreamResponse) -> None:
        headers = response_headers(answer, report, "application/json")
        await self._visit.answer(
            json_response(export(completion | {"viable": report}), 200, headers)
        )

    def _close(self, delivery: Delivery, usage: Usage) -> Map:
        """Log the call and keep its records. Gives its report."""
        report = self._report(delivery)
        self._log(200, report, usage)
        if delivery.outcome == "attention":
            log_line(code="attention", run=self._run, activity=self._activity_id)
        if self._backends.record_writer:
            answered = AnsweredCall(
                call=self.call,
                delivery=delivery,
                report=report,
                usage=usage,
                at=self._visit.at,
                upstream_ms=self._upstream_ms,
                first_output_ms=self._first_output_ms or self._visit.elapsed_ms,
            )
            self._backends.record_writer.keep(self._evidence(answered))
        return report

    def _evidence(self, answered: AnsweredCall) -> list[Evidence]:
        about = (self._activity_id, self._learner, answered.at)
        items = [Evidence("run", *about, export(run_of(answered, self._learner)))]
        if self._learner:
            secret = self._backends.settings.password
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
