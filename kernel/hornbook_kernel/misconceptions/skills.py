"""Progressions of durable skills: finding an indicator, and choosing it at one of four levels."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.misconceptions.credit import Credit
from hornbook_kernel.values import WHITESPACE, Fields, Map, Value, cut, to_string, trim

LEVELS: Final = ("Exploring", "Analyzing", "Integrating", "Extending")

_USUAL_LEVEL: Final = 2
_LONGEST_TEXT: Final = 200
_WORD: Final = re.compile(f"[^{WHITESPACE}]+")
# Two digits are enough to tell that a number is past the highest level.
_LEADING_NUMBER: Final = re.compile(r"([+-]?)0*([0-9]{1,2})")


@dataclass(frozen=True, slots=True)
class _Item:
    code: str
    levels: list[tuple[str, str]]
    """The id and the description of each, from the lowest."""


@dataclass(frozen=True, slots=True)
class _Indicator:
    id: str
    code: str
    description: str
    skill: str
    subskill: str
    items: list[_Item]

    def holds(self, words: list[str]) -> bool:
        levels = (text for item in self.items for _, text in item.levels)
        text = " ".join([self.skill, self.subskill, self.code, self.description, *levels]).lower()
        return all(word in text for word in words)


class Progressions:
    """A framework's skills, each with its indicators (MISC-10)."""

    def __init__(self, fields: Fields) -> None:
        self._credit = Credit.read(fields.inner("framework"))
        self._indicators = [
            _Indicator(
                id=indicator.text("id"),
                code=indicator.text("code"),
                description=indicator.text("description"),
                skill=skill.text("name"),
                subskill=subskill.text("description"),
                items=[_item(item) for item in indicator.each("items")],
            )
            for skill in fields.each("skills")
            for subskill in skill.each("subskills")
            for indicator in subskill.each("indicators")
        ]

    def find(self, text: str) -> Map:
        """Find the indicators that hold every word of a text (MISC-11)."""
        words = _WORD.findall(cut(text, _LONGEST_TEXT).lower())
        return {
            "object": "list",
            "levels": list(LEVELS),
            "framework": {"name": self._credit.name, "author": self._credit.author},
            "data": [
                {"code": one.code, "skill": one.skill, "description": one.description}
                for one in self._indicators
                if one.holds(words)
            ],
        }

    def at_level(self, code: str, level: Value) -> Map | None:
        """The `standard` of teaching settings (MISC-12 and MISC-13)."""
        wanted, number = trim(code).lower(), _level_number(level)
        found = next((one for one in self._indicators if one.code.lower() == wanted), None)
        if found is None:
            return None
        own = [item.levels[number - 1] for item in found.items]
        below = [(item.code, *item.levels[number - 2]) for item in found.items if number > 1]
        return {
            "object": "standard",
            "kind": "skill",
            "uuid": found.id,
            "code": found.code,
            "description": f"{found.skill}: {found.description}",
            "jurisdiction": "",
            "subject": "Durable Skills",
            "grades": [],
            "level": {"number": number, "name": LEVELS[number - 1]},
            "learning_components": [{"id": uuid, "description": text} for uuid, text in own],
            "prior": [
                {"uuid": uuid, "code": f"{item}.{number - 1}", "description": text}
                for item, uuid, text in below
            ],
            "source": self._credit.for_settings() | {"retrieved_at": None},
        }


def _item(fields: Fields) -> _Item:
    levels = []
    for level in fields.items("levels"):
        match level:
            case [str(identifier), str(description)]:
                levels.append((identifier, description))
    if not len(levels) == len(fields.items("levels")) == len(LEVELS):
        raise fields.fault("levels", f"must be {len(LEVELS)} pairs of an id and a description")
    return _Item(fields.text("code"), levels)


def _level_number(level: Value) -> int:
    leading = _LEADING_NUMBER.match(trim(to_string(level)))
    number = int(leading[1] + leading[2]) if leading else 0
    return min(max(number or _USUAL_LEVEL, 1), len(LEVELS))
