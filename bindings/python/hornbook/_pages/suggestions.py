"""A suggestion as the `suggestion` macro shows it, with its patch read as a teacher's next step."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.teaching.settings import help_level
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, json_text, to_list

_NOT_IN_ANCHORS: Final = re.compile(r"[^A-Za-z0-9_-]")


@dataclass(frozen=True, slots=True)
class HelpChange:
    section: str | None
    current: str | None
    proposed: str


@dataclass(frozen=True, slots=True)
class SuggestionCard:
    id: str
    anchor: str
    change: str
    why: str
    evidence: list[str]
    help: HelpChange | None
    adds_misconception: bool
    patch: str | None
    """As JSON."""


def suggestion_cards(suggestions: Iterable[Map], teaching: Map) -> list[SuggestionCard]:
    """`teaching` is the normalised settings that the patches would change."""
    cards: dict[str, SuggestionCard] = {}
    for place, suggestion in enumerate(suggestions, 1):
        anchor = "suggestion-" + _NOT_IN_ANCHORS.sub("-", as_text(suggestion.get("id")))
        # Two ids in another script can come to the same dashes.
        while anchor in cards:
            anchor += f"-{place}"
        patch = as_map(suggestion.get("patch"))
        cards[anchor] = SuggestionCard(
            as_text(suggestion.get("id")),
            anchor,
            as_text(suggestion.get("change")),
            as_text(suggestion.get("why")),
            [_shown(item) for item in to_list(suggestion.get("evidence")) if item is not None],
            _help_change(patch, teaching),
            bool(as_list(patch.get("misconceptions"))),
            json_text(patch) if patch else None,
        )
    return list(cards.values())


def _shown(item: Value) -> str:
    return item if isinstance(item, str) else json_text(item)


def _help_change(patch: Map, teaching: Map) -> HelpChange | None:
    current = help_level(teaching.get("help"))
    if proposed := help_level(patch.get("help")):
        return HelpChange(None, current, proposed)
    for section, entry in as_map(patch.get("sections")).items():
        own = help_level(as_map(as_map(teaching.get("sections")).get(section)).get("help"))
        if (proposed := help_level(as_map(entry).get("help"))) and proposed != own:
            return HelpChange(section, own or current, proposed)
    return None
