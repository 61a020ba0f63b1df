"""Telling an adult of each concern by Apprise, without the learner's words or name."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Final
from urllib.parse import urlsplit

from hornbook._http.rates import PerMinute
from hornbook._store import Store, notices
from hornbook._store.notices import DueNotice
from hornbook_kernel.errors import HornbookError, bad_request

POLL_SECONDS: Final = 0.5
MOST_A_MINUTE: Final = 20
"""Past this, concerns wait for the next minute and share one notice."""

_SECONDS_TO_STOP: Final = 5

_log = logging.getLogger(__name__)


class _Address:
    """One `--notify` URL. It may hold a password, so it is never stored, logged or shown."""

    def __init__(self, number: int, url: str) -> None:
        # Apprise is slow to load, and most servers never need it.
        from apprise import Apprise

        if (service := Apprise.instantiate(url)) is None:
            raise bad_request(
                f"Address {number} for notices is not a URL that Apprise knows, such as "
                "mailtos://user:password@school.example?to=lead@school.example for mail, or "
                "jsons://school.example/hook for a webhook."
            )
        self.digest = hashlib.sha256(url.encode()).hexdigest()[:12]
        self.name = f"{service.service_name} (address {number})"
        self._apprise = Apprise(service)

    async def send(self, title: str, body: str) -> bool:
        return bool(await asyncio.to_thread(self._apprise.notify, body, title, "warning"))


def check_public_url(url: str | None) -> None:
    try:
        parts = urlsplit(url or "")
        is_usable = parts.scheme in ("http", "https") and parts.hostname and not parts.query
    except ValueError:
        is_usable = False
    if url is not None and not is_usable:
        raise bad_request(f"The public URL must look like https://school.example, not `{url}`.")


class Notifier:
    def __init__(self, store: Store, urls: Sequence[str], link: str) -> None:
        """`link` is the address of the list of concerns. Raises for a URL that cannot be used."""
        self._store = store
        self._link = link
        self._addresses = [_Address(number, url) for number, url in enumerate(urls, 1)]
        self._sent = PerMinute(MOST_A_MINUTE)
        self._stopping = asyncio.Event()
        self.failing = 0
        """How many open concerns have a notice that failed and will be tried again."""

    @property
    def names(self) -> list[str]:
        return [address.name for address in self._addresses]

    async def send_test(self) -> list[str]:
        """Send a test notice now. Gives the names of the addresses that did not take it."""
        body = f"This is a test. Notices of concerns will come here.\n\n{self._link}"
        sending = (each.send("Hornbook: a test notice", body) for each in self._addresses)
        taken = await asyncio.gather(*sending)
        return [name for name, is_taken in zip(self.names, taken, strict=True) if not is_taken]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._watch()) if self._addresses else None
        try:
            yield
        finally:
            self._stopping.set()
            if task:
                with suppress(TimeoutError):
                    await asyncio.wait_for(task, _SECONDS_TO_STOP)

    async def _watch(self) -> None:
        """The store is the queue, so a notice outlasts a restart and any replica can send it."""
        while True:
            is_last = self._stopping.is_set()
            with suppress(HornbookError):
                if await self._store.read(notices.is_any_due) and self._sent.take(None):
                    await self._send_due()
                    self.failing = await self._store.read(notices.count_failing)
                elif self.failing:
                    self.failing = await self._store.read(notices.count_failing)
            if is_last:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), POLL_SECONDS)

    async def _send_due(self) -> None:
        due = await self._store.run(notices.claim)
        taken = await asyncio.gather(*(self._tell(each, due) for each in self._addresses))
        reached, failed = [], {}
        for address, is_taken in zip(self._addresses, taken, strict=True):
            if is_taken:
                reached.append(address.digest)
            else:
                failed[address.digest] = f"{address.name} could not be reached, or refused it."
                _log.warning("A notice by %s failed, and will be tried again.", address.name)
        await self._store.run(notices.settle, due, reached, failed)

    async def _tell(self, address: _Address, due: Sequence[DueNotice]) -> bool:
        owed = [notice for notice in due if address.digest not in (notice.sent_to or ())]
        return not owed or await address.send(*self._words(owed))

    def _words(self, owed: Sequence[DueNotice]) -> tuple[str, str]:
        clear = sum(notice.level == "clear" for notice in owed)
        title = (
            "Hornbook: a learner needs an adult now" if clear else "Hornbook: a possible concern"
        )
        if len(owed) > 1:
            counts = f"{clear} clear and {len(owed) - clear} possible"
            return title, f"There are {len(owed)} new concerns, {counts}.\n\n{self._link}"
        what = "suggests someone is in danger" if clear else "may need an adult"
        link = f"{self._link}/{owed[0].concern}"
        return title, f"A learner wrote something that {what}. Please read it.\n\n{link}"
