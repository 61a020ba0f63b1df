"""Plant faults in the kernel and count those that the conformance cases catch.

`python -m tools.mutate [--seed S] [--sample N] [--area AREA]`; see docs/contributors/hardening.md.
"""

import argparse
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from hornbook._conformance.cases import HOST_SUITES, Case, read_cases
from hornbook._conformance.levels import is_optional
from tools.mutation.kernel import KERNEL, Kernel
from tools.mutation.mutants import Mutant, mutants_of
from tools.mutation.trial import Trial

ROOT: Final = Path(__file__).parents[1]

AREAS: Final = {
    "expressions": ("expressions", "values"),
    "formats": ("formats", "graph", "schema_check"),
    "teaching": ("teaching", "scorecard"),
    "answers": ("answers",),
    "safety": ("concerns", "safety", "vetting"),
    "steps": ("steps", "step_protocol"),
    "runs": ("run", "chat", "gateway", "operations", "knowledge", "components", "agent_tests"),
    "evidence": ("evidence", "misconceptions"),
    "classroom": ("classroom",),
    "loop": ("task_memory",),
}
"""The packages of each area. Every other module of the kernel is in `runs`."""

_OUT_OF_REACH: Final = ("expressions/cache.py", "values/remembering.py", "evidence/ignored.py")
"""No operation's answer depends on these: two are caches, and one serves a command's warnings."""


def required_cases(folder: Path) -> list[Case]:
    cases = read_cases(folder)
    return [case for case in cases if case.suite not in HOST_SUITES and not is_optional(case)]


def area_of(path: str) -> str:
    package = path.partition("/")[0]
    return next((area for area, packages in AREAS.items() if package in packages), "runs")


def mutants_in(kernel: Kernel, area: str) -> list[Mutant]:
    return [
        mutant
        for path, source in kernel.sources.items()
        if area_of(path) == area and path not in _OUT_OF_REACH
        for mutant in mutants_of(path, source)
    ]


def report(root: Path, areas: Collection[str], size: int, seed: int) -> Iterator[str]:
    """Each survivor as it is found, and then the table."""
    rows = ["| Area | Mutants | Tried | Caught | Share |", "| --- | ---: | ---: | ---: | ---: |"]
    with TemporaryDirectory() as scratch:
        kernel = Kernel(shutil.copytree(root / "kernel" / KERNEL, Path(scratch, KERNEL)))
        cases = required_cases(shutil.copytree(root / "conformance", Path(scratch, "conformance")))
        trial = Trial(kernel, cases, {path for path in kernel.sources if area_of(path) in areas})
        for area in areas:
            mutants = mutants_in(kernel, area)
            tried = sorted(mutants, key=lambda mutant: mutant.rank(seed))[:size]
            caught = 0
            for mutant in tried:
                if trial.catches(mutant):
                    caught += 1
                else:
                    yield str(mutant)
            share = caught / len(tried)
            rows.append(
                f"| {area} | {len(mutants):,} | {len(tried):,} | {caught:,} | {share:.1%} |"
            )
    yield from (f"\n{len(cases):,} cases, seed {seed}\n", *rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=100, help="mutants to try in each area")
    parser.add_argument("--area", choices=AREAS, action="append", help="all, if none is named")
    options = parser.parse_args()
    if options.sample < 1:
        parser.error("--sample must be at least 1")
    for line in report(ROOT, options.area or AREAS, options.sample, options.seed):
        print(line, flush=True)


if __name__ == "__main__":
    main()
