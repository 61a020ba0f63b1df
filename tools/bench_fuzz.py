"""How many inputs the fuzzer needs to find planted mistakes: `python -m tools.bench_fuzz [INPUTS]`.

Each mistake is one module of the kernel using Python's own function where the spec asks for
JavaScript's. It is looked for in one suite, and the count is scaled to a hunt over all of them.
"""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from multiprocessing import get_context
from random import Random
from typing import Final, NamedTuple

import hornbook_kernel
from hornbook._conformance.cases import HOST_SUITES, Case, read_folder
from hornbook._conformance.fuzzing.growing import Grower
from hornbook._conformance.fuzzing.search import required_by_suite, share_of
from hornbook._conformance.runner import run_cases


class Mistake(NamedTuple):
    suite: str
    module: str
    function: str


_PYTHONS_OWN: Final[dict[str, Callable[..., object]]] = {
    "trim": str.strip,
    "length": len,
    "truthy": bool,
}
MISTAKES: Final = (
    Mistake("agent_tests", "agent_tests.cases", "trim"),
    Mistake("expressions", "expressions.functions.lists", "trim"),
    Mistake("expressions", "expressions.templates", "trim"),
    Mistake("graph", "graph.exits", "trim"),
    Mistake("graph", "steps.router", "truthy"),
    Mistake("run", "steps.condition", "trim"),
    Mistake("suggest", "evidence.misconceptions", "trim"),
    Mistake("suggest", "evidence.reviews", "trim"),
    Mistake("suggest", "evidence.suggestions.rules", "trim"),
    Mistake("vetting", "vetting.verdicts", "trim"),
    Mistake("workspace", "classroom.workspace.panels", "length"),
)


def first_to_fail(mistake: Mistake, cases: Sequence[Case]) -> int | None:
    """Plant the mistake for good, so call this in a process of its own."""
    module = import_module(f"hornbook_kernel.{mistake.module}")
    if not hasattr(module, mistake.function):
        raise LookupError(f"{mistake.module} no longer uses `{mistake.function}`.")
    setattr(module, mistake.function, _PYTHONS_OWN[mistake.function])
    passes = (run_cases([case], hornbook_kernel.call).passed for case in cases)
    return next((number for number, passed in enumerate(passes, 1) if not passed), None)


def main(inputs: int) -> None:
    # The cases that were written to catch these mistakes would give them away.
    cases = [c for c in read_folder(None)[0] if not c.source.stem.endswith("-javascript-values")]
    suites = required_by_suite([case for case in cases if case.suite not in HOST_SUITES])
    whole = sum(map(share_of, suites.values()))
    # A new process has none of the kernel's caches, which would hide a mistake.
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for suite in dict.fromkeys(mistake.suite for mistake in MISTAKES):
            share = share_of(suites[suite]) / whole
            grower = Grower(suites[suite], Random(f"0 {suite}"))
            grown = [one[0] for _ in range(int(inputs * share)) if (one := grower.grow())]
            for mistake in (each for each in MISTAKES if each.suite == suite):
                number = pool.apply(first_to_fail, (mistake, grown))
                found = f"{number / share:,.0f} inputs" if number else "not found"
                print(f"{mistake.module} {mistake.function}: {found}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
