"""The picker: a model that reads the moment in place of the rules (BRIEF-13 to BRIEF-15).

It only labels and chooses by number, so none of its words can enter a brief.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.teaching.choosing import MOST_CHOSEN, Items
from hornbook_kernel.teaching.moments import Exchange, Kind
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    cut,
    is_whole,
    json_text,
    spaced,
)
from hornbook_kernel.wording import Wording

TIME_LIMIT_MS: Final = 15_000
MOST_MESSAGES: Final = 8

_SHAPE: Final[Map] = {"learner": ["attempt"], **{name: [] for name in MOST_CHOSEN}}


class Picked(NamedTuple):
    labels: Sequence[Kind]
    """One for each message that the picker was shown."""
    items: Items


def picker_request(
    model: str, question: str, exchanges: Sequence[Exchange], lists: Items, wording: Wording
) -> ChatRequest:
    """Build the request. It shows the present problem's last few messages, and never the key."""
    shown = exchanges[-MOST_MESSAGES:]
    messages = [cut(exchange.learner, 200) for exchange in shown[:-1]]
    parts = {
        "question": cut(question, 1000),
        "tutor_last_turn": cut(shown[-1].tutor, 500),
        "learner_messages": _numbered([*messages, cut(shown[-1].learner, 1000)]),
        **{
            name: _numbered([as_text(item.get("description") or item["text"]) for item in items])
            for name, items in zip(Items._fields, lists, strict=True)
        },
    }
    rules = wording("brief.picker", count=len(shown), shape=json_text(_SHAPE))
    data = "\n\n".join(quote(name, text) for name, text in parts.items() if text)
    return ChatRequest(
        model=model,
        messages=[{"role": "system", "content": rules}, {"role": "user", "content": data}],
        params={"temperature": 0},
        purpose="data",
        timeout_ms=TIME_LIMIT_MS,
    )


def read_pick(reply: str, exchanges: Sequence[Exchange], lists: Items) -> Picked | None:
    """Read the picker's reply, or give None unless it labels each message that it was shown."""
    given = as_map(read_json(reply))
    labels = as_list(given.get("learner"))
    known = [kind for label in labels for kind in Kind if kind == label]
    if not len(known) == len(labels) == min(len(exchanges), MOST_MESSAGES):
        return None
    chosen = (
        _by_number(given.get(name), items)[:most]
        for (name, most), items in zip(MOST_CHOSEN.items(), lists, strict=True)
    )
    return Picked(known, Items(*chosen))


def _numbered(texts: Sequence[str]) -> str:
    return "\n".join(f"{number}. {spaced(text)}" for number, text in enumerate(texts, 1))


def _by_number(numbers: Value, items: Sequence[Map]) -> list[Map]:
    valid = (int(n) for n in as_list(numbers) if is_whole(n) and 1 <= n <= len(items))
    return [items[number - 1] for number in dict.fromkeys(valid)]
