"""Choosing the few items of the teacher's lists that fit one turn (BRIEF-6 to BRIEF-9)."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from hornbook_kernel.misconceptions.terms import search_terms
from hornbook_kernel.teaching.moments.phrases import LONGEST_MESSAGE
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.values.remembering import remembered
from hornbook_kernel.wording import Wording

MOST_CHOSEN: Final = {"misconceptions": 2, "components": 2, "prior": 1, "guidance": 2}

_MOST_MISCONCEPTIONS: Final = 40
_FEWEST_SHARED: Final = 2
_NARROWING: Final = ("when", "about", "component")

# A child's words, and the words that curriculum texts use for the same things.
_FORMAL_WORDS: Final = {
    "tops?": "numerator",
    "bottoms?": "denominator",
    "times|multiplied": "multiply multiplies multiplication",
    "plus|added": "add addition",
    "minus|take away": "subtract subtraction",
    "shar(?:e|es|ed|ing)": "divide division",
    "bigger|biggest": "greater larger",
}
_EVERYDAY: Final = re.compile(rf"\b(?:({')|('.join(_FORMAL_WORDS)}))\b", re.ASCII)
_FORMAL: Final = dict(enumerate(_FORMAL_WORDS.values(), 1))
_teachers_terms: Final = remembered(search_terms)
"""What a teacher wrote is the same on every turn."""

_TRY, _ASK, _STUCK, _REPEATED = "attempt", "asks_answer", "stuck", "repeated"
# Each piece is the wording part `brief.guidance_<name>`, with the moments that it is for.
_DEFAULT_GUIDANCE: Final[dict[str, dict[str, tuple[str, ...]]]] = {
    "check_only": {
        "specific": (_TRY, _REPEATED),
        "one_point": (_TRY,),
        "any_try": (_ASK, _STUCK),
        "goal": (_TRY, _REPEATED),
    },
    "ask_first": {
        "their_view": (_STUCK, _TRY, _REPEATED),
        "say_more": (_TRY,),
        "any_try": (_STUCK, _REPEATED),
        "own_it": (_ASK,),
    },
    "hint": {
        "least_help": (_STUCK, _ASK, _REPEATED),
        "what_matters": (_STUCK, _REPEATED),
        "own_it": (_ASK,),
        "specific": (_TRY,),
    },
    # These say nothing of how much help to give, which a ladder may have settled.
    "step_up": {
        "hand_back": (_STUCK, _ASK, _REPEATED),
        "any_try": (_STUCK,),
        "own_it": (_ASK,),
        "specific": (_TRY, _REPEATED),
    },
    "explain": {
        "short": (_STUCK, _ASK, _REPEATED),
        "hand_back": (_STUCK, _REPEATED),
        "teach_back": (_TRY,),
        "specific": (_TRY,),
    },
}


class Items(NamedTuple):
    """The four lists: all that could go into a brief, or all that did."""

    misconceptions: Sequence[Map] = ()
    components: Sequence[Map] = ()
    prior: Sequence[Map] = ()
    guidance: Sequence[Map] = ()


def candidates(context: Map, extra: Sequence[Map], wording: Wording) -> Items:
    """List every item that could go into a brief. `context` is the resolved settings."""
    standard = as_map(context.get("standard"))
    misconceptions: dict[str, Map] = {}
    for item in [*(own | {"from": "teacher"} for own in _maps(context, "misconceptions")), *extra]:
        misconceptions.setdefault(as_text(item["id"]), item)
    return Items(
        list(misconceptions.values())[:_MOST_MISCONCEPTIONS],
        _maps(standard, "learning_components"),
        _maps(standard, "prior"),
        _maps(context, "guidance") or _default_guidance(context, wording),
    )


def choose(lists: Items, moment: str, said: str, goal: str, turn: int) -> Items:
    """Choose the items that fit. `said` is this turn's words, and `turn` counts earlier turns."""
    terms = _terms(said)
    needs_a_step_back = moment in (_STUCK, _REPEATED)
    chosen = Items(
        _matching(lists.misconceptions, terms, _FEWEST_SHARED),
        _matching(lists.components, terms, _FEWEST_SHARED),
        _matching(lists.prior, terms, 0) if needs_a_step_back else [],
        _guidance(lists.guidance, moment, terms, goal, turn),
    )
    return Items(*(items[:most] for items, most in zip(chosen, MOST_CHOSEN.values(), strict=True)))


def with_general_guidance(chosen: Items, lists: Items) -> Items:
    """Add the guidance that names no moment and no topic, which is meant for every turn."""
    general = [item for item in lists.guidance if item.keys().isdisjoint(_NARROWING)]
    others = [item for item in chosen.guidance if item not in general]
    return chosen._replace(guidance=[*others, *general])


def _default_guidance(context: Map, wording: Wording) -> list[Map]:
    if context.get("defaults") is False:
        return []
    return [
        {"text": wording(f"brief.guidance_{name}"), "when": [*moments], "by": "default"}
        for name, moments in _DEFAULT_GUIDANCE.get(as_text(context.get("help")), {}).items()
    ]


def _terms(said: str) -> frozenset[str]:
    lowered = said[: 4 * LONGEST_MESSAGE].lower()
    formal = [_FORMAL[found.lastindex or 0] for found in _EVERYDAY.finditer(lowered)]
    return frozenset(search_terms(" ".join([lowered, *formal])))


def _matching(items: Sequence[Map], terms: frozenset[str], fewest: int) -> list[Map]:
    """The items that share enough terms: most shared first, and then the shortest."""
    if not items:
        return []
    own = [_teachers_terms(_subject(item)) for item in items]
    scored = [(-len(terms.intersection(each)), len(each), at) for at, each in enumerate(own)]
    return [items[at] for shared, _, at in sorted(scored) if -shared >= fewest]


def _subject(item: Map) -> str:
    return as_text(item.get("description") or item.get("about") or item.get("text"))


def _guidance(
    items: Sequence[Map], moment: str, terms: frozenset[str], goal: str, turn: int
) -> list[Map]:
    timely = [
        item
        for item in items
        if moment in as_list(item.get("when"))
        and ("about" not in item or _matching([item], terms.union(_teachers_terms(goal)), 1))
    ]
    start = turn % len(timely) if timely else 0
    untimed = [item for item in items if "when" not in item]
    return [*timely[start:], *timely[:start], *_matching(untimed, terms, _FEWEST_SHARED)]


def _maps(owner: Map, key: str) -> list[Map]:
    items: list[Value] = as_list(owner.get(key))
    return [as_map(item) for item in items]
