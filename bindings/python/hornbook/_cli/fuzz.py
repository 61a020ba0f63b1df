"""`hornbook conformance --fuzz`: what a hunt found, as cases that are ready to keep."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.progress import progress_bar
from hornbook._cli.results import counted

if TYPE_CHECKING:
    from hornbook._conformance.asking import Implementation
    from hornbook._conformance.cases import Case


def fuzz(
    cases: "Sequence[Case]", port: "Implementation", count: int, seed: int, as_json: bool
) -> bool:
    """Gives whether the port was compared with the kernel, and agreed."""
    from hornbook._conformance.fuzzing.search import fuzz_port
    from hornbook_kernel.values import export

    with progress_bar("Inputs") as advance:
        found = fuzz_port(cases, port, count, seed, lambda: advance(count))
    findings = found.findings
    if as_json:
        listed = [
            {"suite": each.case.suite, "problems": each.problems, "inputs": each.inputs}
            | {"case": export(each.to_json())}
            for each in findings
        ]
        tally = {"seed": seed, "compared": found.compared, "unsupported": sorted(found.unsupported)}
        say_json(tally | {"disagreements": listed})
    else:
        for each in findings:
            heading = (
                f"DIFFERS in the suite `{each.case.suite}`, on {counted(each.inputs, 'input')}"
            )
            say("\n  ".join([heading, *each.problems]))
            say(json.dumps(export(each.to_json()), ensure_ascii=False) + "\n")
        for suite, inputs in found.compared.items():
            say(f"{suite}: {counted(inputs, 'input')}")
        if found.unsupported:
            say(f"Unsupported: {_listed(found.unsupported)}")
        say(f"\n{counted(len(findings), 'disagreement')}, with the seed {seed}.")
    if found.abandoned:
        complain(f"The port kept breaking down, so these ended early: {_listed(found.abandoned)}.")
    if not found.compared:
        complain("No input was compared: the port supports none of the chosen suites.")
    return bool(found.compared) and not findings


def _listed(suites: set[str]) -> str:
    return ", ".join(sorted(suites))
