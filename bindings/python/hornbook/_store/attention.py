"""Where a safety concern was raised, found without reading every run."""

from typing import Final, NamedTuple

from sqlalchemy import Connection, Text, func, select, type_coerce

from hornbook._store.tables import evidence

# Inside a JSON string these quotation marks would be escaped, so no one's words can match.
_CONCERN: Final = '"outcome":"attention"'


class Concerns(NamedTuple):
    place: str | None
    runs: int
    latest: int


def concerns(db: Connection) -> list[Concerns]:
    c = evidence.c
    flagged = (
        c.kind == "run",
        c.origin != "try_out",
        type_coerce(c.content, Text).contains(_CONCERN),
    )
    rows = db.execute(
        select(c.activity, func.count(), func.max(c.at)).where(*flagged).group_by(c.activity)
    )
    return [Concerns(*row) for row in rows]
