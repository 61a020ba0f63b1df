"""How whole commands start and grow, in a clean virtual environment (docs/reference/speed.md)."""

import json
import os
import subprocess
import sys
import time
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from tools import bench_inputs as inputs

_STARTS: Final = 21
_CLASSES: Final = (1_000, 10_000)
_EVENTS_EACH: Final = 50


class Usage(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The peak of its memory."""


def run(*command: str | Path) -> Usage:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Usage(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def starts(programs: Path) -> None:
    package = inputs.ROOT / "examples" / "fractions-practice.json"
    commands: dict[str, list[str | Path]] = {
        "hornbook --help": [programs / "hornbook", "--help"],
        "hornbook validate": [programs / "hornbook", "validate", package],
        "hornbook validate --json": [programs / "hornbook", "validate", package, "--json"],
    }
    bare: list[str | Path] = [programs / "python", "-c", "pass"]
    print("| Command | Its ms | `python -c pass`, ms | Multiple |\n| --- | ---: | ---: | ---: |")
    for name, command in commands.items():
        pairs = [(run(*command).seconds, run(*bare).seconds) for _ in range(_STARTS)]
        ours, python = (1000 * median(times) for times in zip(*pairs, strict=True))
        print(f"| `{name}` | {ours:.0f} | {python:.1f} | {ours / python:.1f} |", flush=True)


def classes(programs: Path, scratch: Path) -> None:
    record, folder = inputs.record(_EVENTS_EACH), scratch / "class"
    folder.mkdir()
    commands: dict[str, list[str | Path]] = {
        "measure": ["--csv", scratch / "measures.csv"],
        "xapi": ["--home-page", "https://school.example"],
    }
    print("\n| Command | Learners | Seconds | Peak MB |\n| --- | ---: | ---: | ---: |")
    for size in _CLASSES:
        for number in range(size):
            (folder / f"{number}.json").write_text(json.dumps(record | {"user": f"u{number}"}))
        for name, flags in commands.items():
            took, _, megabytes = run(programs / "hornbook", name, folder, *flags)
            print(f"| `{name}` | {size:,} | {took:.1f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        venv.create(scratch / "venv", with_pip=True)
        programs = scratch / "venv" / "bin"
        run(programs / "pip", "install", inputs.ROOT)
        starts(programs)
        classes(programs, scratch)


if __name__ == "__main__":
    main()
