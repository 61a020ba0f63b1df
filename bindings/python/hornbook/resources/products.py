"""What a connector can make of a copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from hornbook_kernel.agent_tests.cases import FORMAT


class Judge(TypedDict):
    """A prompt for a judge model, in the form that the `judge_prompt` keyword takes."""

    id: str
    """The prompt's name, which is shown with the results."""
    system: str
    """The judge's instructions."""
    user: str
    """The template of the message that shows the judge a case and its reply."""
    form: Literal["verdict", "score"]
    """Whether the judge answers with a verdict or a score."""


@dataclass(frozen=True)
class Suite:
    """A set of test cases for an agent, made from a resource."""

    cases: Sequence[Mapping[str, Any]]
    """The cases, as a file of agent tests holds them."""

    def to_json(self) -> dict[str, Any]:
        """Return the suite as JSON data."""
        return {"format": FORMAT, "cases": list(self.cases)}


@dataclass(frozen=True)
class RatedSet:
    """A set of replies that people have rated, for checking a judge against."""

    cases: Sequence[Mapping[str, Any]]
    """The cases. Each has a `reply`, and the people's `label` for it: `pass` or `fail`."""
    people: str
    """Who gave the labels."""
    judge: Judge | None = None
    """The judge's prompt that these labels test. By default it is the standard prompt."""
    evaluators: Sequence[str] = ()
    """The names of the judges that `--evaluator` can choose from."""

    @property
    def labels(self) -> dict[str, str]:
        """Return each case's label, by the case's name."""
        return {case["name"]: case["label"] for case in self.cases}

    def to_json(self) -> dict[str, Any]:
        """Return the set as JSON data."""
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
    """A folder of text files that a Knowledge step can search."""

    path: Path
    """Where the folder is."""

    def to_json(self) -> dict[str, Any]:
        """Return the folder's description as JSON data."""
        return {"knowledge": str(self.path)}


@dataclass(frozen=True)
class Lookup:
    """The answer to a search of a resource, for a person to read."""

    fields: Mapping[str, Any]
    """The answer as JSON data."""
    lines: Sequence[str]
    """The answer as lines of text."""
    teaching: Mapping[str, Any] | None = None
    """Teaching settings to print in place of the lines, if the user asked for settings."""

    def to_json(self) -> dict[str, Any]:
        """Return the answer as JSON data."""
        return dict(self.fields)


Product: TypeAlias = Suite | RatedSet | KnowledgeFolder | Lookup
