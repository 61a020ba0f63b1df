"""What stands behind a gateway, and lasts from call to call: its endpoints and its store."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager

from hornbook._gateway.checking import Checker
from hornbook._gateway.keeping import Keeper
from hornbook._gateway.settings import Settings
from hornbook._gateway.upstream import Answer, Upstream
from hornbook._gateway.visits import Visit
from hornbook._store.retention import sweeping
from hornbook_kernel.values import Map


class Backends:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.upstream = Upstream(settings.upstream)
        self.keeper = Keeper(settings.store) if settings.store else None
        self._reviewer = Upstream(settings.reviewer) if settings.reviewer else None
        self._checker = Checker(self.upstream, self._reviewer)

    def ask(self, path: str, body: Map | None, visit: Visit) -> AbstractAsyncContextManager[Answer]:
        return self.upstream.open(path, body, visit.upstream_headers, visit.deadline)

    async def check(self, asked: Map, visit: Visit) -> Map:
        return await self._checker.check(asked, visit.upstream_headers, visit.deadline)

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for upstream in filter(None, (self.upstream, self._reviewer)):
                await stack.enter_async_context(aclosing(upstream))
            if self.keeper:
                stack.push_async_callback(self.keeper.finish)
                await stack.enter_async_context(
                    sweeping(self.keeper.store, self.settings.keep_days)
                )
            yield
