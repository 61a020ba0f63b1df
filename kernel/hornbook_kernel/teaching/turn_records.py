"""What a learner's record keeps of a turn's teaching decisions (BRIEF-18).

It holds none of the learner's words, so it is kept whether or not their text is.
"""

from hornbook_kernel.teaching.diagnosis.heard import as_heard
from hornbook_kernel.values import Map, Value, as_map, as_text
from hornbook_kernel.values.bounds import filled


def turn_fields(brief: Map, review: Map, step: Value = None) -> Map:
    """A turn's fields, from its run's `brief` and the output of its last `review`, if any."""
    procedure = as_text(as_map(brief.get("diagnosis")).get("id"))
    return filled(
        {
            "moment": brief.get("moment"),
            "flag": brief.get("flag"),
            "act": as_map(brief.get("act")).get("act"),
            "diagnosis": procedure,
            "misconceptions": [as_heard(procedure)] if procedure else None,
            "code_checks": review.get("code_checks"),
            "stepped_down": review.get("stepped_down"),
            "turn_record": filled({"step": step, "brief": brief}),
        }
    )
