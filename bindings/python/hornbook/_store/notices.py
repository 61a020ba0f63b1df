"""Which concerns an adult has yet to be told of. Any replica may send a notice that is due."""

from collections.abc import Collection, Mapping, Sequence
from typing import Final, NamedTuple

from sqlalchemy import Connection, func, select

from hornbook._io.clock import now
from hornbook._store.concern_tables import concerns

FIRST_WAIT_MS: Final = 2000

_LONGEST_WAIT_MS: Final = 5 * 60_000
_LEASE_MS: Final = 2 * 60_000
_MOST_AT_ONCE: Final = 500
_c: Final = concerns.c


class DueNotice(NamedTuple):
    concern: str
    level: str
    failures: int
    sent_to: list[str] | None
    """The digests of the addresses that have had it."""


def is_any_due(db: Connection) -> bool:
    return db.scalar(select(_c.id).where(_c.notice_due <= now()).limit(1)) is not None


def claim(db: Connection) -> list[DueNotice]:
    """Take the notices that are due. If the sender dies, they fall due again."""
    due = select(_c.id).where(_c.notice_due <= now()).limit(_MOST_AT_ONCE)
    taken = concerns.update().where(_c.id.in_(due), _c.notice_due <= now())
    columns = (_c.id, _c.level, _c.notice_failures, _c.notice_sent_to)
    rows = db.execute(taken.values(notice_due=now() + _LEASE_MS).returning(*columns))
    return [DueNotice(*row) for row in rows]


def settle(
    db: Connection, due: Sequence[DueNotice], reached: Collection[str], failed: Mapping[str, str]
) -> None:
    """Note which addresses were reached, and why the others were not. Those are tried again."""
    for notice in due:
        sent_to = sorted({*(notice.sent_to or ()), *reached})
        errors = [error for address, error in failed.items() if address not in sent_to]
        wait = min(_LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** min(notice.failures, 16))
        changes = {
            "notice_sent_to": sent_to,
            "notice_failures": notice.failures + bool(errors),
            "notice_error": " ".join(errors) or None,
            "notified_at": None if errors else now(),
        }
        # A concern that was raised to `clear` meanwhile is owed a new notice.
        same = concerns.update().filter_by(id=notice.concern, level=notice.level)
        db.execute(same, changes)
        db.execute(
            same.where(_c.notice_due.is_not(None)), {"notice_due": now() + wait if errors else None}
        )


def count_failing(db: Connection) -> int:
    failing = (_c.notice_due.is_not(None), _c.notice_error.is_not(None))
    return db.scalar(select(func.count()).where(*failing)) or 0
