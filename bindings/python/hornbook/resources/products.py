"""What a connector can make of a copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from hornbook_kernel.agent_tests.cases import FORMAT


class Judge(TypedDict):
    """A judge model's prompt, as `judge_prompt` takes it (TEST-30)."""

    id: str
    system: str
    user: str
    form: Literal["verdict", "score"]


@dataclass(frozen=True)
class Suite:
    """Test cases for an agent (TEST-1)."""

    cases: Sequence[Mapping[str, Any]]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "cases": list(self.cases)}


@dataclass(frozen=True)
class RatedSet:
    """Cases that each have a `reply`, and people's `label` for it: `pass` or `fail`."""

    cases: Sequence[Mapping[str, Any]]
    people: str
    """Who gave the labels."""
    judge: Judge | None = None
    """The prompt that the labels are a check of. By default the standard judge's."""
    evaluators: Sequence[str] = ()
    """The judges that `--evaluator` chooses among."""

    @property
    def labels(self) -> dict[str, str]:
        return {case["name"]: case["label"] for case in self.cases}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "viable.calibration-set",
            "version": 1,
            "people": self.people,
            **({"judge": self.judge["id"]} if self.judge else {}),
            **({"evaluators": list(self.evaluators)} if self.evaluators else {}),
            "cases": list(self.cases),
            "labels": self.labels,
        }


@dataclass(frozen=True)
class KnowledgeFolder:
    """Text files for a Knowledge step to search."""

    path: Path

    def to_json(self) -> dict[str, Any]:
        return {"knowledge": str(self.path)}


@dataclass(frozen=True)
class Lookup:
    """An answer for a person to read."""

    fields: Mapping[str, Any]
    """The answer as JSON."""
    lines: Sequence[str]
    teaching: Mapping[str, Any] | None = None
    """Teaching settings to give in place of the lines."""

    def to_json(self) -> dict[str, Any]:
        return dict(self.fields)


Product: TypeAlias = Suite | RatedSet | KnowledgeFolder | Lookup
