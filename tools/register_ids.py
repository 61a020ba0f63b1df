"""Add new case and rule ids to conformance/ids.txt, and retire those that are gone.

A retired id that comes back is refused. With --check, change nothing and fail if it is stale.
"""

import argparse
import sys
from pathlib import Path
from typing import Final

from hornbook._conformance.cases import read_cases
from hornbook._conformance.rules import read_rules

_HEADER: Final = "# Every id that a rule or a case has had. Written by tools/register_ids.py.\n"
_RETIRED: Final = "retired "


def register_ids(project: Path, check: bool = False) -> list[str]:
    """Gives the faults. Nothing is written if there are any."""
    path = project / "conformance" / "ids.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    retired = {line.removeprefix(_RETIRED) for line in lines if line.startswith(_RETIRED)}
    listed = {line for line in lines if line and not line.startswith(("#", _RETIRED))}
    present = {rule for rule, _ in read_rules(project / "spec")}
    present |= {case.name for case in read_cases(project / "conformance")}

    if reused := sorted(present & retired):
        return [f"{name} is retired. Choose a new id." for name in reused]
    if check:
        stale = sorted(present ^ listed)
        return [f"{name} is new or gone. Run: python tools/register_ids.py" for name in stale]
    entries = (
        f"{name}\n" if name in present else f"{_RETIRED}{name}\n"
        for name in sorted(present | listed | retired)
    )
    path.write_text(_HEADER + "".join(entries), encoding="utf-8", newline="\n")
    return []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    faults = register_ids(Path(__file__).resolve().parents[1], parser.parse_args().check)
    sys.exit("\n".join(faults) or None)
