"""Plant faults in the kernel and count those that the conformance cases catch.

`python -m tools.mutate [--seed S] [--sample N] [--area AREA]`; see docs/contributors/hardening.md.
"""

import argparse
import os
import resource
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, FrameType
from typing import Any, Final

from hornbook._conformance.cases import HOST_SUITES, Case, read_cases
from hornbook._conformance.runner import run_cases
from tools.mutants import Mutant, mutants_of

ROOT: Final = Path(__file__).parents[1]
KERNEL: Final = "hornbook_kernel"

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

_OUT_OF_REACH: Final = ("expressions/cache.py", "evidence/ignored.py")
"""No operation's answer depends on these: one saves time, and one serves a command's warnings."""

_CPU_SECONDS: Final = 30
_MEMORY_BYTES: Final = 2 * 1024**3


class Kernel(MetaPathFinder):
    """A copy of the kernel, imported from code held in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.sources = {
            path.relative_to(folder).as_posix(): path.read_text("utf-8")
            for path in sorted(folder.rglob("*.py"))
        }
        self._code = {path: compile(text, path, "exec") for path, text in self.sources.items()}

    def install(self, changes: Mapping[str, CodeType]) -> None:
        """Answer for the kernel from now on. The runner keeps the unchanged one that it has."""
        self._code |= changes
        for name in [name for name in sys.modules if name.partition(".")[0] == KERNEL]:
            del sys.modules[name]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != KERNEL:
            return None
        spec = PathFinder.find_spec(name, path or [str(self._folder.parent)])
        if spec and spec.origin:
            code = self._code[Path(spec.origin).relative_to(self._folder).as_posix()]
            spec.loader = _Loader(name, spec.origin, code)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def get_code(self, fullname: str) -> CodeType:
        return self._code


class Trial:
    """The cases, and which of them reach each line of the unchanged kernel."""

    def __init__(self, kernel: Kernel, cases: Sequence[Case]) -> None:
        self._kernel, self._cases = kernel, cases
        self._by_line: dict[tuple[str, int], list[int]] = defaultdict(list)
        self._by_file: dict[str, list[int]] = defaultdict(list)
        kernel.install({})
        for index, case in enumerate(cases):
            lines = self._lines_reached(case)
            for line in lines:
                self._by_line[line].append(index)
            for path in {path for path, _ in lines}:
                self._by_file[path].append(index)

    def catches(self, mutant: Mutant) -> bool:
        """Whether a case fails, or the process crashes or runs out of time or memory."""
        if child := os.fork():
            return os.waitpid(child, 0)[1] != 0
        survived = False
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
            self._kernel.install({mutant.path: mutant.compiled()})
            survived = all(map(_passes, self._cases_for(mutant)))
        finally:
            os._exit(0 if survived else 1)

    def _cases_for(self, mutant: Mutant) -> Iterator[Case]:
        order = self._by_line[mutant.path, mutant.old.lineno] + self._by_file[mutant.path]
        if mutant.runs_on_import:  # Another module may read the value.
            order += range(len(self._cases))
        return (self._cases[index] for index in dict.fromkeys(order))

    def _lines_reached(self, case: Case) -> set[tuple[str, int]]:
        lines: set[tuple[str, int]] = set()

        def trace(frame: FrameType, event: str, argument: object) -> Any:
            if frame.f_code.co_filename not in self._kernel.sources:
                return None
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return trace

        sys.settrace(trace)
        passed = _passes(case)
        sys.settrace(None)
        if not passed:
            sys.exit(f"{case.name} fails with no mutant, so it would seem to catch them all.")
        return lines


def _passes(case: Case) -> bool:
    return run_cases([case], import_module(KERNEL).call).passed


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


def report(root: Path, areas: Iterable[str], size: int, seed: int) -> Iterator[str]:
    """Each survivor as it is found, and then the table."""
    rows = ["| Area | Mutants | Tried | Caught | Share |", "| --- | ---: | ---: | ---: | ---: |"]
    with TemporaryDirectory() as scratch:
        kernel = Kernel(shutil.copytree(root / "kernel" / KERNEL, Path(scratch, KERNEL)))
        cases = read_cases(shutil.copytree(root / "conformance", Path(scratch, "conformance")))
        trial = Trial(kernel, [case for case in cases if case.suite not in HOST_SUITES])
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
