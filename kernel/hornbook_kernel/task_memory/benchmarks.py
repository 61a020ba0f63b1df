"""Fixtures: prompts, each with what its packet should hold (LOOP-30)."""

from typing import Annotated, Final, Literal, TypedDict

from hornbook_kernel.task_memory.scalars import Maturity, OptionalTexts, Route, Text
from hornbook_kernel.task_memory.shapes import Default, MisfitError, Rule, obeys

MOST_FIXTURES: Final = 1000


class _Repo(TypedDict):
    id: Text
    maturity: Maturity


class Benchmark(TypedDict):
    """A prompt, the route it should get, and phrases that its checklist and records should hold."""

    id: Text
    title: Text
    prompt: Text
    route: Route
    split: Literal["train", "held-out"]
    repo: _Repo
    routeHints: Annotated[list[Route], Default([])]
    checklistHints: OptionalTexts
    tags: OptionalTexts


def _check_fixtures(benchmarks: "Benchmarks") -> None:
    if len(benchmarks["fixtures"]) > MOST_FIXTURES:
        raise MisfitError(f"must hold at most {MOST_FIXTURES:,}", "fixtures")
    seen = set()
    for index, fixture in enumerate(benchmarks["fixtures"]):
        # Each names a file, and some disks do not tell letter case apart.
        if (name := fixture["id"].lower()) in seen:
            raise MisfitError("is the id of an earlier fixture", f"fixtures[{index}].id")
        seen.add(name)


@obeys(Rule(_check_fixtures, {"properties": {"fixtures": {"maxItems": MOST_FIXTURES}}}))
class Benchmarks(TypedDict):
    """The fixtures that packets are measured on (LOOP-30)."""

    version: Annotated[Literal[1], Default(1)]
    fixtures: list[Benchmark]
