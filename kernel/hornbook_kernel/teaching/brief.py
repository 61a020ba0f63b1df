"""The turn brief: what the tutor is told for one message, and why (BRIEF-10 to BRIEF-12).

Its text is made of fixed wording and the teacher's settings. It never holds anything that a
learner wrote, nor the question or the key.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.concerns import Concern
from hornbook_kernel.teaching.choosing import Items
from hornbook_kernel.teaching.diagnosis import Diagnosis, describe
from hornbook_kernel.teaching.instructions import (
    description_lines,
    guidance_lines,
    prior_lines,
)
from hornbook_kernel.teaching.ladder import Act
from hornbook_kernel.teaching.resolving import Teaching
from hornbook_kernel.teaching.situation import FirstWord
from hornbook_kernel.values import Map, Value, as_map, as_text
from hornbook_kernel.values.bounds import filled
from hornbook_kernel.wording import Wording

STRUGGLING_AFTER: Final = 4

# The research that each move follows.
_MOVE_SOURCES: Final = {
    "attempt": "Black & Wiliam 1998; Hattie & Timperley 2007",
    "asks_answer": "Bastani et al. 2025",
    "stuck": "Hattie & Timperley 2007",
    "repeated": "Beck & Gong 2013",
}
_LEVELS_WITHOUT_HINTS: Final = ("check_only", "ask_first")
_RECORDED_KINDS: Final = ("misconception", "skill", "prior", "guidance")


@dataclass(frozen=True, kw_only=True)
class Brief:
    teaching: Teaching | None
    """With no settings the turn is still read, and the tutor is told nothing."""
    wording: Wording
    notes: str = ""
    moment: str
    tries: int = 0
    act: Act | None = None
    is_right: bool = False
    """Whether this turn gives the answer."""
    reached: bool | None = None
    """Whether the learner has had the answer. None when code cannot tell."""
    is_explained: bool = False
    """Whether the learner's page shows the answer."""
    diagnosis: Diagnosis | None = None
    chosen: Items = field(default_factory=Items)
    concern: Concern | None = None
    first: FirstWord | None = None
    by_model: bool = False
    usage: Usage = field(default_factory=Usage)
    picker_error: str = ""

    @property
    def flag(self) -> str | None:
        return (
            "struggling" if self.moment == "repeated" and self.tries >= STRUGGLING_AFTER else None
        )

    @property
    def move(self) -> str:
        """What a good tutor does at this moment (BRIEF-4)."""
        if self.first:
            return self.first.move
        if self.concern:
            return self._say("move_concern")
        if self.reached:
            return self._say("move_right" if self.is_right else "move_solved")
        if self.is_explained:
            return self._say("move_explained")
        if self.moment not in _MOVE_SOURCES:
            return ""
        level = self.teaching.context.get("help") if self.teaching else None
        is_unaided = level in _LEVELS_WITHOUT_HINTS or (self.act and self.act.name == "ask")
        move = self._say(f"move_{self.moment}{'_unaided' if is_unaided else ''}")
        return f"{move} {self._say('struggling')}" if self.flag else move

    @cached_property
    def text(self) -> str:
        """What the writing model is told, without the teacher's heading."""
        if not self.teaching:
            return self._with_turn([self.move] if self.first else [])
        if self.teaching.is_whole:
            return self._with_turn([self.move if self.first else "", self._act_line])
        return self._with_turn([self.move, self._act_line, *self._diagnosis, *self._lists])

    @property
    def limits(self) -> str:
        """What a reviewer holds the reply to. Advice is no limit, so it is left out (LADDER-11)."""
        is_example = self.act and self.act.name == "example"
        return self._with_turn([self._act_line, self._say("review_example") if is_example else ""])

    def stepped_down(self) -> "Brief | None":
        """The same brief with the act one rung lower, if there is one."""
        lower = self.act.lowered() if self.act else None
        return replace(self, act=lower) if lower else None

    def to_json(self) -> Map:
        """The result of the `brief` operation."""
        lists = zip(Items._fields, self.chosen, strict=True)
        return {
            **self._decisions(),
            **{name: [*items] for name, items in lists},
            "text": self.text,
            "usage": self.usage.to_json(),
        }

    def to_record(self) -> Map:
        """What a run's result and a stored turn keep (BRIEF-18)."""
        went_in: list[Value] = [
            filled(
                {
                    "kind": kind,
                    "id": item.get("id") or item.get("uuid"),
                    "text": item.get("description") or item.get("text"),
                    "source": as_map(item.get("source")).get("name") or item.get("source"),
                    "component": item.get("component"),
                    "by": item.get("by"),
                }
            )
            for kind, items in zip(_RECORDED_KINDS, self.chosen, strict=True)
            for item in items
        ]
        return self._decisions() | {"went_in": went_in}

    def _decisions(self) -> Map:
        concern = self.concern
        optional: Map = {
            "move_source": None if self.reached else _MOVE_SOURCES.get(self.moment),
            "first": self.first is not None,
            "act": self.act.to_json() if self.act else None,
            "diagnosis": self.diagnosis.to_json(self.wording) if self.diagnosis else None,
            "concern": {"level": concern.level, "kinds": [*concern.kinds]} if concern else None,
            "picker_error": self.picker_error,
        }
        return {
            "moment": self.moment,
            "move": self.move or None,
            "by": "model" if self.by_model else "rules",
            "tries": self.tries,
            "flag": self.flag,
            **({} if self.reached is None else {"reached": self.reached}),
            **filled(optional),
        }

    def _with_turn(self, lines: Iterable[str]) -> str:
        turn = [line for line in lines if line]
        standing = self.teaching.standing_text if self.teaching else ""
        if self.teaching and not standing and not turn:
            standing = self.teaching.text
        parts = [standing, self.notes, *([self._say("heading"), *turn] if turn else [])]
        return "\n\n".join(filter(None, parts))

    @property
    def _act_line(self) -> str:
        return self.act.line(self.wording) if self.act else ""

    @property
    def _diagnosis(self) -> list[str]:
        if not self.diagnosis:
            return []
        others = [describe(other, self.wording) for other in self.diagnosis.also[:1]]
        lines = [self._say("diagnosis", does=self.diagnosis.does(self.wording))]
        return [" ".join([*lines, *(self._say("diagnosis_also", does=does) for does in others)])]

    @property
    def _lists(self) -> list[str]:
        if not any(self.chosen):
            return []
        texts = {
            "misconceptions": description_lines([*self.chosen.misconceptions]),
            "components": description_lines([*self.chosen.components]),
            "prior": prior_lines([*self.chosen.prior]),
            "guidance": guidance_lines([*self.chosen.guidance]),
        }
        return [self._say(name, text=as_text(text)) for name, text in texts.items() if text]

    def _say(self, part: str, /, **slots: str) -> str:
        return self.wording(f"brief.{part}", **slots)
