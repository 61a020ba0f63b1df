"""`xapi`: one learner's record as statements."""

from hornbook_kernel.evidence.xapi import Options, statements
from hornbook_kernel.values import Fields, Map, Value, as_text, json_text


def perform(fields: Fields) -> Map:
    given = fields.inner("options")
    # Null is a base that is refused: only an absent one means the home page.
    base = as_text(given.value("activityBase")) if "activityBase" in given else None
    options = Options(as_text(given.value("homePage")), base, given.flag("includeText"))
    made: list[Value] = [*statements(fields.value("record"), options)]
    return {"count": len(made), "statements": made, "text": json_text(made)}
