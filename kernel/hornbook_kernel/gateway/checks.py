"""Builds the input of a check that a caller asks for on its own, with no chat call (GATE-18)."""

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.activities import CHECK_FIELDS, Activity
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.teaching.resolving import as_whole
from hornbook_kernel.values import Map, as_list, as_map
from hornbook_kernel.vetting.settings import MISNAMED_KEYS, misnamed_key


def read_check_request(body: Map, activity: Activity, section: str | None, policy: Policy) -> Map:
    names: tuple[str, ...] = (
        "reply",
        "message",
        "instructions",
        "teaching",
        "section",
        "rewrite",
        "model",
    )
    names += ("tries", "reached")
    for name in filter(body.__contains__, MISNAMED_KEYS):
        raise HornbookError("invalid_check", misnamed_key(name), 400)
    given = {name: body[name] for name in (*names, *CHECK_FIELDS) if body.get(name) is not None}
    turns = map(as_map, as_list(body.get("history")))
    return {
        "teaching": as_whole(activity.teaching) if policy.whole_settings else activity.teaching,
        "section": section,
        **activity.check,
        **given,
        "history": [
            {"role": turn["role"], "content": turn["content"]}
            for turn in turns
            if turn.get("role") in ("user", "assistant") and isinstance(turn.get("content"), str)
        ],
        "reviewer": body.get("reviewer") or policy.reviewer,
        **host_fields(activity, policy),
    }


def host_fields(activity: Activity, policy: Policy) -> Map:
    """What the operator and the activity set for any job that reads a learner's message."""
    fields: Map = {
        "wording": policy.wording | activity.wording,
        "concern_phrases": policy.concern_phrases,
        "screen_model": policy.screen_model,
    }
    return {name: value for name, value in fields.items() if value}
