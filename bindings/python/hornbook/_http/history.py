"""Reading the part of an activity's history that a request for the teacher's page asks for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final
from urllib.parse import urlencode

from starlette.requests import Request

from hornbook._pages.class_summary import PageSummary
from hornbook._store import Store, periods
from hornbook._store.evidence import Evidence
from hornbook._store.periods import Period
from hornbook_kernel.errors import bad_request

MOST_CARDS: Final = 100

_PARAMETER: Final = "history"
_WHOLE: Final = "all"


@dataclass(frozen=True)
class History:
    """What `history.html` tells a teacher about the part that their page covers."""

    summary: PageSummary
    period: Period
    is_whole: bool
    request: Request

    @property
    def whole_address(self) -> str:
        return self.address(_WHOLE)

    def address(self, part: int | str | None) -> str:
        """Give the query of the same page for another part. With None, that is the latest."""
        query = {k: v for k, v in self.request.query_params.items() if k != _PARAMETER}
        return "?" + urlencode(query | ({} if part is None else {_PARAMETER: part}))


async def read_history(
    store: Store,
    request: Request,
    activity: str | None,
    also_take: Callable[[Evidence], None] = lambda _: None,
) -> History:
    """Sum up the latest period, the one that the request names, or the whole history.

    It is read in short steps off the event loop, and no further step is taken once this is
    cancelled.
    """
    asked = request.query_params.get(_PARAMETER)
    if asked == _WHOLE:
        period = await store.read(periods.whole_history, activity)
    elif asked is None or re.fullmatch("[0-9]{1,15}", asked):
        period = await store.read(periods.find_period, activity, int(asked) if asked else None)
    else:
        raise bad_request(f"`{_PARAMETER}` must be `{_WHOLE}`, or a number from this page's links.")
    summary, first = PageSummary(most_cards=MOST_CARDS, newest_first=True), period.first

    def take(item: Evidence) -> None:
        summary.add(item.kind, item.document)
        also_take(item)

    while first <= period.last:
        first = await store.read(periods.read_step, period, first, take)
    return History(summary, period, period.is_latest and period.earlier is None, request)
