"""The help ladder: the one act that a reply must be, chosen by counting (spec/ladder.md)."""

from dataclasses import dataclass, replace
from typing import Final, Literal, NamedTuple, Self, TypeAlias

from hornbook_kernel.teaching.diagnosis import Problem
from hornbook_kernel.teaching.similar import answer_text
from hornbook_kernel.values import Map, Value, as_map, to_number
from hornbook_kernel.wording import Wording

ActName: TypeAlias = Literal["confirm", "ask", "hint", "example"]

_ONE_DOWN: Final[dict[ActName, ActName]] = {"example": "hint", "hint": "ask"}


class Ladder(NamedTuple):
    hint_after: int
    example_after: int

    @classmethod
    def from_json(cls, normalised: Value) -> Self | None:
        if not (given := as_map(normalised)):
            return None
        return cls(int(to_number(given["hint_after"])), int(to_number(given["example_after"])))

    def rung(self, tries: int, is_stuck: bool) -> ActName:
        """The act for this many tries. Being stuck earns a hint, and no more (LADDER-2)."""
        if tries >= self.example_after:
            return "example"
        return "hint" if tries >= self.hint_after or is_stuck else "ask"


@dataclass(frozen=True, slots=True)
class Act:
    name: ActName
    tries: int
    example: Problem | None = None
    own_problem: Problem | None = None
    """The learner's problem, where code can read it. No model is told it from here."""
    is_conditional: bool = False
    """Whether the learner may be right after all, since code could not tell."""

    def lowered(self) -> "Act | None":
        """The act one rung down, if there is one (LADDER-12)."""
        name = _ONE_DOWN.get(self.name)
        return replace(self, name=name, example=None) if name else None

    def line(self, wording: Wording) -> str:
        """The line of the brief that tells the model its act (LADDER-3, LADDER-4)."""
        if self.name == "confirm":
            return wording("brief.act_confirm")
        if self.example:
            problem, answer = str(self.example), answer_text(self.example)
            act = wording("brief.act_example_given", problem=problem, answer=answer)
        else:
            act = wording(f"brief.act_{self.name}")
        frame = "brief.act_unsure" if self.is_conditional else "brief.act"
        return wording(frame, act=f"{act} {wording('brief.act_withhold')}")

    def to_json(self) -> Map:
        result: Map = {"act": self.name, "tries": self.tries}
        if self.example:
            answer = self.example.result
            result["example"] = {
                "text": str(self.example),
                "answer": {"n": answer.numerator, "d": answer.denominator},
            }
        return result
