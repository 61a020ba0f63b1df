"""What stands behind a gateway, and lasts from call to call: its endpoints and its store."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from hornbook._gateway.body_memory import BodyMemory
from hornbook._gateway.chat_sender import ChatSender
from hornbook._gateway.checking import Checker
from hornbook._gateway.record_writer import RecordWriter
from hornbook._gateway.settings import Settings
from hornbook._gateway.upstream import Upstream
from hornbook._gateway.visits import GatewayVisit
from hornbook._http.metrics import Metrics
from hornbook._http.notifier import Notifier
from hornbook._http.waiting import Places
from hornbook._store import salts
from hornbook._store.concerns import Writing
from hornbook._store.evidence import Evidence
from hornbook._store.retention import sweeping
from hornbook.services.openai.chat import CompletionOrChunks
from hornbook.services.openai.exchange import Exchange
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.gateway.checks import host_fields
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Map


class Backends:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.upstream = Upstream(settings.upstream)
        self.sender = ChatSender(self.upstream)
        self.record_writer = RecordWriter(settings.store) if settings.store else None
        link = f"{settings.public_url.rstrip('/')}/teacher/concerns"
        self.notifier = Notifier(settings.store, settings.notify, link) if settings.store else None
        reviewer = Upstream(settings.reviewer) if settings.reviewer else None
        self._reviewer = reviewer
        self._checker = Checker(self.upstream, reviewer)
        self.metrics = Metrics(settings.store)
        self.bodies = BodyMemory(settings.most_body_bytes, settings.wait_seconds)
        self.secret = settings.password
        """It keeps the ids of conversations from being guessed, and is the same at each start."""
        if settings.store and not settings.token:
            self.secret = settings.store.run_now(salts.get_or_create, "gateway")
        self._places = Places(settings.most_calls, settings.wait_seconds, self.metrics)

    async def take_place(
        self, visit: GatewayVisit, is_urgent: Callable[[], Awaitable[bool]]
    ) -> None:
        """Wait for a place, which the call keeps until it ends. Raises `too_many_calls`."""
        sender = (visit.upstream_headers.get("Authorization"), visit.learner)
        if not await self._places.take(sender, is_urgent):
            raise HornbookError("too_many_calls", "The gateway is full. Try again shortly.", 429)
        visit.resources.callback(self._places.release)
        visit.restart_clock()

    async def ask(self, path: str, body: Map | None, visit: GatewayVisit) -> Exchange:
        """Upstream's answer, which is closed when the call ends if it has not been read."""
        answer = await self.upstream.relay(path, body, visit.upstream_headers, visit.deadline)
        visit.resources.callback(answer.close)
        return answer

    async def check(self, asked: Map, visit: GatewayVisit) -> Map:
        return await self._checker.check(asked, visit.upstream_headers, visit.deadline)

    async def pick(self, request: ChatRequest, visit: GatewayVisit) -> CompletionOrChunks:
        """The picker is asked where the reviewer is, and within a time limit of its own."""
        limit = asyncio.get_running_loop().time() + request.timeout_ms / 1000
        deadline = min(limit, visit.deadline)
        if self._reviewer:
            return await self._reviewer.chat(request, {}, deadline)
        return await self.upstream.chat(request, visit.upstream_headers, deadline)

    async def screen(self, call: GatewayCall, visit: GatewayVisit) -> None:
        """Raise the call's concern by what the screen finds."""
        fields = host_fields(call.activity, call.policy)
        headers, deadline = visit.upstream_headers, visit.deadline
        call.concerns.add(await self._checker.screen(call.message, fields, headers, deadline))

    def keep(
        self, run: str, visit: GatewayVisit, message: str, concern: Map | None, *items: Evidence
    ) -> None:
        """Store a call's records, and its concern with whose it is. Words need `keep_text`."""
        if self.record_writer and (items or concern):
            said = Writing(
                activity=visit.pseudonym("activity"),
                learner=visit.learner,
                source="gateway",
                words=message if self.settings.policy.keep_text else None,
                at=visit.at,
            )
            self.record_writer.keep(run, items, said, concern)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            if self.record_writer and self.notifier:
                await stack.enter_async_context(self.notifier.running())
                await stack.enter_async_context(self.record_writer.backlog.running())
                stack.push_async_callback(self.record_writer.finish)
                await stack.enter_async_context(
                    sweeping(self.record_writer.store, self.settings.keep_days)
                )
            yield
