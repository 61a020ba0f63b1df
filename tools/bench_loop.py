"""`hornbook loop query-history` as a whole process, on stores of several sizes.

See docs/reference/speed.md.

Half the records are artifacts and half memories, all of the queried repo, so none is passed over.
The baseline is a bare Python process that only reads and parses the same files.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Final, NamedTuple, get_args

from hornbook_kernel.task_memory.scalars import TaskType

WORDS: Final = [f"{a}{b}" for a in ("quiz", "mark", "class", "term", "page") for b in range(40)]
QUERY: Final = {
    "repoId": "lesson-site",
    "taskType": "fix",
    "tags": WORDS[:3],
    "preferredOutcome": "success",
    "referenceTime": "2026-06-29T09:00:00.000Z",
}
BASELINE: Final = """
import json, os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name), "rb") as file:
            json.loads(file.read())
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB"


def write_store(root: Path, count: int) -> None:
    chance = random.Random(count)
    folders = root / "data/artifacts/lesson-site", root / "data/memory/repo-local/lesson-site"
    for folder in folders:
        folder.mkdir(parents=True)
    for number in range(count):
        when = f"2026-{chance.randint(1, 6):02}-{chance.randint(1, 28):02}T09:00:00.000Z"
        sentence = " ".join(chance.sample(WORDS, 14))
        artifact = {
            "taskType": chance.choice(get_args(TaskType)),
            "taskId": f"task-{number}",
            "promptSummary": sentence,
            "filesInspected": ["pyproject.toml", "quiz/timer.py"],
            "filesChanged": ["quiz/timer.py"],
            "commands": ["ruff check"],
            "diagnostics": ["Nothing was reported."],
            "verification": ["pytest -q", "make release"],
            "outcome": chance.choice(["success", "partial"]),
            "tags": chance.sample(WORDS, 3),
        }
        memory = {
            "scope": "repo-local",
            "kind": "fact",
            "value": sentence,
            "source": "artifact-analysis",
            "sourceArtifactIds": [f"record-{number - 1}"],
            "confidence": "high",
            "updatedAt": when,
        }
        record = {"id": f"record-{number}", "repoId": "lesson-site", "createdAt": when}
        text = json.dumps(record | (memory if number % 2 else artifact), indent=2)
        (folders[number % 2] / f"record-{number}.json").write_text(text, "utf-8")


def run_once(command: list[str], environment: dict[str, str]) -> tuple[Cost, bytes]:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} ended with status {process.returncode}.")
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6), output.read()


def typical(command: list[str], scratch: str, runs: int) -> tuple[Cost, bytes]:
    """The medians, after a first run that compiles the modules as an installer would."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": scratch, "PYTHONDONTWRITEBYTECODE": ""}
    _, printed = run_once(command, environment)
    costs = [run_once(command, environment)[0] for _ in range(runs)]
    return Cost(*map(median, zip(*costs, strict=True))), printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    hornbook = str(Path(sys.executable).with_name("hornbook"))
    with tempfile.TemporaryDirectory() as scratch:
        for count in options.records:
            write_store(root := Path(scratch, str(count)), count)
            query = ["--data-root", str(root), "--input", json.dumps(QUERY), "--json"]
            ours, out = typical([hornbook, "loop", "query-history", *query], scratch, options.runs)
            bare, _ = typical([sys.executable, "-c", BASELINE, str(root)], scratch, options.runs)
            answer = json.loads(out)
            if answer["warnings"] or not (answer["memories"] and answer["artifacts"]):
                sys.exit(f"The query did not rank the store: {answer}")
            print(f"{count:>7,} records: {ours}   (only parsing them: {bare})")


if __name__ == "__main__":
    main()
