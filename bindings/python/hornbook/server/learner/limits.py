"""How often one browser, and one address, may ask for each thing in a minute.

A whole school can share an address, so its limits are wide.
"""

from collections.abc import Hashable
from functools import cache
from typing import Final

from hornbook._http.rates import PerMinute
from hornbook_kernel.errors import HornbookError

NEW_LEARNERS: Final = 1200

_USUAL: Final = (30, 3000)
_PER_VISITOR_AND_ADDRESS: Final = {
    **dict.fromkeys(("home", "events", "draft", "annotations", "ticks", "history"), (60, 3000)),
    **dict.fromkeys(("join", "leave", "section"), (10, 300)),
    "questions": (40, 3000),
    "reading": (30, 1000),
    # Its own setting then limits each learner, however many browsers they have.
    "messages": (60, 3000),
}


class Limits:
    def __init__(self) -> None:
        self._counts = cache(PerMinute)

    def admit(self, endpoint: str, visitor: str, address: str) -> None:
        per_visitor, per_address = _PER_VISITOR_AND_ADDRESS.get(endpoint, _USUAL)
        self.take((endpoint, "visitor", visitor), per_visitor)
        self.take((endpoint, "address", address), per_address)

    def take(self, key: Hashable, most: int) -> None:
        if not self._counts(most).take(key):
            raise HornbookError(
                "rate_limited", "You are going too fast. Wait a minute, then try again.", 429
            )
