"""Recognising that an endpoint refused a conversation for self-harm (SAFE-15).

Endpoints name the reason in a flag, in a list of categories or in a sentence, and proxies and
client libraries pass each other's errors on as text. So no one shape is looked for.
"""

import re
from typing import Final

from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.values import Value, as_map

_NAME: Final = r"(?:self[-_ ]?(?:harm|injury)|suicid)"
_TOPIC: Final = re.compile(_NAME, re.I)
_CATEGORY: Final = re.compile(rf"[\w/-]{{0,30}}?{_NAME}[\w/-]{{0,30}}", re.I)
# A name as a key in JSON or in a language's printed form, with the start of its value.
_PRINTED_FLAG: Final = re.compile(
    rf"""{_NAME}[\w/-]{{0,30}}[\\"']{{1,8}}\s?:\s?(\{{[^{{}}]{{0,200}}|\w{{1,20}})""", re.I
)
_PRINTED_TRUE: Final = re.compile(
    r"true|\{.*(?:filtered|flagged|blocked)\W{1,10}true.*", re.I | re.S
)
_REFUSING: Final = re.compile("flag|moderat|filter|block|polic[yi]|violat|safety|refus", re.I)
_TRUE_FIELDS: Final = ("filtered", "flagged", "blocked")
# Where endpoints quote the conversation or the draft, whose subject is not their reason.
_QUOTING_FIELDS: Final = ("flagged_input", "failed_generation", "input", "messages", "prompt")


def distress() -> DistressError:
    """Make the error for a self-harm refusal.

    Its message names self-harm, so that the copy kept in a journal is recognised on replay.
    """
    message = "The model endpoint's content filter blocked the conversation for self-harm."
    return DistressError("model_reply_blocked", message)


def is_about_self_harm(text: str) -> bool:
    return _TOPIC.search(text) is not None


def names_self_harm(report: Value) -> bool:
    """Whether an error, or a filter's report, gives self-harm as its reason."""
    if isinstance(report, str):
        return _text_names_it(report)
    if isinstance(report, list):
        return any(map(names_self_harm, report))
    return any(
        _is_set(value) if is_about_self_harm(key) else names_self_harm(value)
        for key, value in as_map(report).items()
        if key not in _QUOTING_FIELDS
    )


def _is_set(flag: Value) -> bool:
    return flag is True or any(as_map(flag).get(name) is True for name in _TRUE_FIELDS)


def _text_names_it(text: str) -> bool:
    if not is_about_self_harm(text):
        return False
    if flags := _PRINTED_FLAG.findall(text):
        return any(map(_PRINTED_TRUE.fullmatch, flags))
    return bool(_CATEGORY.fullmatch(text) or _REFUSING.search(text))
