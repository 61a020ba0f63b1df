"""What stands behind a gateway, and lasts from call to call: its endpoints and its store."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager

from hornbook._gateway.checking import Checker
from hornbook._gateway.record_writer import RecordWriter
from hornbook._gateway.settings import Settings
from hornbook._gateway.upstream import Upstream, UpstreamResponse
from hornbook._gateway.visits import GatewayVisit
from hornbook._store.retention import sweeping
from hornbook_kernel.values import Map


class Backends:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.upstream = Upstream(settings.upstream)
        self.record_writer = RecordWriter(settings.store) if settings.store else None
        self._reviewer = Upstream(settings.reviewer) if settings.reviewer else None
        self._checker = Checker(self.upstream, self._reviewer)

    def ask(
        self, path: str, body: Map | None, visit: GatewayVisit
    ) -> AbstractAsyncContextManager[UpstreamResponse]:
        return self.upstream.open(path, body, visit.upstream_headers, visit.deadline)

    async def check(self, asked: Map, visit: GatewayVisit) -> Map:
        return await self._checker.check(asked, visit.upstream_headers, visit.deadline)

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for upstream in filter(None, (self.upstream, self._reviewer)):
                await stack.enter_async_context(aclosing(upstream))
            if self.record_writer:
                stack.push_async_callback(self.record_writer.finish)
                await stack.enter_async_context(
                    sweeping(self.record_writer.store, self.settings.keep_days)
                )
            yield
