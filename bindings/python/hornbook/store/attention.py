"""Where a safety concern was raised, found without reading every run."""

from typing import Final

from sqlalchemy import Connection, Text, func, select, type_coerce

from hornbook.store.tables import evidence

# Inside a JSON string these quotation marks would be escaped, so no one's words can match.
_CONCERN: Final = '"outcome":"attention"'


def concerns(db: Connection) -> dict[str, int]:
    """The number of such runs, by the place that they were filed under."""
    c = evidence.c
    flagged = (
        c.kind == "run",
        c.origin != "try_out",
        type_coerce(c.content, Text).contains(_CONCERN),
    )
    rows = db.execute(select(c.activity, func.count()).where(*flagged).group_by(c.activity))
    return {place: count for place, count in rows if place}
