"""Write schemas/loop/ from the kernel's declarations. With --check, fail if it is stale."""

import argparse
import sys
from pathlib import Path
from typing import Final

from hornbook._task_memory.formatting import json_file
from hornbook._task_memory.schemas import json_schema
from hornbook_kernel.task_memory import benchmarks, candidates, lifecycle, packets, policy, records

FOLDER: Final = Path(__file__).parents[1] / "schemas" / "loop"
SHAPES: Final[dict[str, type]] = {
    "artifact": records.Artifact,
    "memory": records.Memory,
    "packet": packets.Packet,
    "task-start": lifecycle.Context,
    "task-end": lifecycle.EndEvent,
    "compaction": lifecycle.Summary,
    "policy": policy.Policy,
    "candidate": candidates.Candidate,
    "benchmarks": benchmarks.Benchmarks,
}
_CLOSED: Final = ("policy", "candidate")


def stale_files() -> dict[Path, bytes]:
    wanted = {
        FOLDER / f"{name}.schema.json": json_file(json_schema(shape, closed=name in _CLOSED))
        for name, shape in SHAPES.items()
    }
    return {p: text for p, text in wanted.items() if not p.is_file() or p.read_bytes() != text}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    if parser.parse_args().check and stale_files():
        sys.exit("schemas/loop/ is stale. Run: python tools/write_loop_schemas.py")
    for path, text in stale_files().items():
        path.write_bytes(text)


if __name__ == "__main__":
    main()
