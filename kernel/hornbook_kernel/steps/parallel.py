"""Parallel: walk several paths side by side, then join."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Setting
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task, together
from hornbook_kernel.values import Map, as_list, as_text, truthy

_FEWEST_PATHS: Final = 2
_MOST_PATHS: Final = 6

MANIFEST: Final = Manifest(
    "parallel",
    "Parallel",
    "logic",
    summary="Start several paths together and wait for them all.",
    use="For slow steps that do not need each other's results. Replies belong after `join`.",
    sentence=("Walks its paths side by side", " ({paths})"),
    flow=Flow("paths"),
    cannot_run_alone="its work is done by the steps on its paths",
    setup=(Setting("paths", "Paths", "A branch name for each.", widget="list"),),
    starter={"paths": ["a", "b"]},
)


def check(config: Map) -> Iterator[str]:
    paths = as_list(config.get("paths"))
    if len({path for path in paths if checks.is_handle(path) and path != "join"}) < len(paths):
        yield checks.must("paths", f"distinct names other than join, each {checks.HANDLE}")
    elif not _FEWEST_PATHS <= len(paths) <= _MOST_PATHS:
        yield checks.must("paths", f"a list of {_FEWEST_PATHS} to {_MOST_PATHS} names")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    join = step.branch("join")
    starts = {
        name: step.branches.get(name) for name in map(as_text, as_list(step.setting("paths")))
    }
    paths = [name for name, start in starts.items() if truthy(start) and start != join]
    on_path = replace(scope.place, stop=join, takes_turns=True)
    yield from together(
        [
            scope.run.walk(starts[name], replace(on_path, label=f"{step.id}.{name}"))
            for name in paths
        ]
    )
    return Outcome({"paths": [*paths], "completed": len(paths)}, join)


STEP: Final = StepType(MANIFEST, check=check, run=run)
