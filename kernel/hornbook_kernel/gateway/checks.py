"""The input of a check that a caller asks for outright, over an activity's own (GATE-18)."""

from hornbook_kernel.gateway.activities import CHECK_FIELDS, Activity
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.values import Map, as_list, as_map


def read_check_request(body: Map, activity: Activity, section: str | None, policy: Policy) -> Map:
    names = ("reply", "message", "instructions", "teaching", "section", "rewrite", "model")
    given = {name: body[name] for name in (*names, *CHECK_FIELDS) if body.get(name) is not None}
    turns = map(as_map, as_list(body.get("history")))
    return {
        "teaching": activity.teaching,
        "section": section,
        **activity.check,
        **given,
        "history": [
            {"role": turn["role"], "content": turn["content"]}
            for turn in turns
            if turn.get("role") in ("user", "assistant") and isinstance(turn.get("content"), str)
        ],
        "reviewer": body.get("reviewer") or policy.reviewer,
    }
