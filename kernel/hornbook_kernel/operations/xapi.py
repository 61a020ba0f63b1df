"""`xapi`: one learner's record as statements."""

from hornbook_kernel.evidence.xapi import Options, statements
from hornbook_kernel.values import Fields, Map, Value, as_list, as_text, json_text


def perform(fields: Fields) -> Map:
    given = fields.inner("options")
    # Null is a base that is refused: only an absent one means the home page.
    base = as_text(given.value("activityBase")) if "activityBase" in given else None
    options = Options(as_text(given.value("homePage")), base, given.flag("includeText"))
    made: list[Value] = [*statements(_exported(fields.value("record")), options)]
    return {"count": len(made), "statements": made, "text": json_text(made)}


def _exported(record: Value) -> Value:
    """Remove the parts of a record that give no statement, so that they cannot refuse it.

    See XAPI-2.
    """
    if not isinstance(record, dict) or not isinstance(record.get("events"), list):
        return record
    lists: Map = {
        key: [entry for entry in as_list(record.get(key)) if isinstance(entry, dict)]
        for key in ("events", "turns")
    }
    return record | lists | {"learner_group": None}
