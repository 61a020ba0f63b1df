"""Telling a learner's own words from material that an app pasted around them (SAFE-17)."""

import re
from typing import Final

_MATERIAL: Final = (
    "context|source|document|doc|file|attachment|knowledge|memory|memories|reference|passage"
    "|excerpt|result|history"
)
_NAME: Final = rf"(?:[a-z]{{1,20}}[_-]){{0,2}}(?:{_MATERIAL})s?(?:[_-][a-z]{{1,20}})?"
_TAG: Final = re.compile(rf"<(/?)({_NAME})(?:\s[^<>]{{0,500}})?>", re.A | re.I)
_QUERY: Final = re.compile(r"<(/?)(?:user_)?query>", re.A | re.I)
_TEMPLATE: Final = re.compile(r"\s*+#++ ")
_CONTEXT_LABEL: Final = re.compile(
    r"^[#* ]{0,6}context(?: information is below\.|\**:)", re.I | re.M
)
_QUERY_LABEL: Final = re.compile(r"^[#* ]{0,6}(?:user )?(?:question|query)\**:\**", re.I | re.M)


def own_words(message: str) -> str:
    """The message without the documents and instructions that a chat app added to it."""
    if "<" not in message and ":" not in message:
        return message
    if spans := _pasted_spans(message):
        return _outside(message, spans)
    if context := _CONTEXT_LABEL.search(message):
        labels = list(_QUERY_LABEL.finditer(message, context.end()))
        return message[labels[-1].end() :].strip() if labels else message
    return message


def _pasted_spans(message: str) -> list[tuple[int, int]]:
    """For each name of material, from its first opening tag to its last closing one."""
    opened: dict[str, int] = {}
    closed: dict[str, int] = {}
    for tag in _TAG.finditer(message):
        name = tag[2].lower()
        if not tag[1]:
            opened.setdefault(name, tag.start())
        elif name in opened:
            closed[name] = tag.end()
    return sorted((opened[name], end) for name, end in closed.items())


def _outside(message: str, spans: list[tuple[int, int]]) -> str:
    # A message that opens with a heading is the app's template as far as the material.
    done = spans[0][0] if _TEMPLATE.match(message) else 0
    kept = []
    for start, end in spans:
        kept.append(message[done:start])
        done = max(done, end)
    rest = " ".join(filter(None, map(str.strip, [*kept, message[done:]])))
    match list(_QUERY.finditer(rest))[-2:]:
        case [opening, closing] if closing[1] and not opening[1]:
            return rest[opening.end() : closing.start()].strip()
    return rest
