"""`suggest`, `view` and `records export` on a large class, from a store and from its files.

Each turn is a run and a piece of a record from the sample class, in which about half of the
replies did not pass at once. The baseline is a process that only parses the same JSON.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from tools import bench_inputs as inputs
from tools.bench_commands import run

_SAMPLE: Final = inputs.ROOT / "examples" / "class"
_LEARNERS: Final = 300
_BATCH: Final = 1000
_HORNBOOK: Final = (sys.executable, "-c", "from hornbook._cli import main; main()")
_PARSE_STORE: Final = """import json, sqlite3, sys
for text, in sqlite3.connect(sys.argv[1]).execute("SELECT content FROM evidence"): json.loads(text)
"""
_PARSE_FILES: Final = """import glob, json, sys
for name in glob.iglob(sys.argv[1] + "/*/*.json"): json.loads(open(name, "rb").read())
"""


def sample(pattern: str) -> list[Any]:
    return [json.loads(path.read_bytes()) for path in sorted(_SAMPLE.glob(pattern))]


def rows_of(numbers: range) -> list[dict[str, Any]]:
    turns = [turn for record in sample("learner-*.json") for turn in record["turns"]]
    rows = []
    for number, turn, trace in zip(numbers, cycle(turns), cycle(sample("run-*.json"))):
        user = f"learner-{number % _LEARNERS}"
        about = {"activity": "fractions", "learner": user, "at": number, "origin": "api"}
        piece = {"user": user, "events": [], "turns": [turn | {"turn_index": number}]}
        rows.append(about | {"kind": "run", "content": trace | {"label": f"{user} {number}"}})
        rows.append(about | {"kind": "record", "content": piece})
    return rows


def fill_store(folder: Path, turns: int) -> None:
    from hornbook._store import Store
    from hornbook._store.tables import evidence

    with closing(Store.open(folder)) as store:
        for start in range(0, turns, _BATCH):
            rows = rows_of(range(start, min(start + _BATCH, turns)))
            store.run_now(lambda db, rows: db.execute(evidence.insert(), rows), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    turns = parser.parse_args().turns
    with TemporaryDirectory() as name:
        store, files, page = (Path(name, part) for part in ("store", "files", "page.html"))
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as other_process:
            other_process.submit(fill_store, store, turns).result()
        parse, export = (sys.executable, "-c"), ("records", "export", "--data-dir", store)
        commands: dict[str, tuple[str | Path, ...]] = {
            "Only parsing the store": (*parse, _PARSE_STORE, store / "hornbook.sqlite3"),
            "`suggest`, from the store": (*_HORNBOOK, "suggest", store),
            "`view`, from the store": (*_HORNBOOK, "view", store, "--out", page),
            "`records export`": (*_HORNBOOK, *export, "--out", files),
            "Only parsing the files": (*parse, _PARSE_FILES, files),
            "`suggest`, from the files": (*_HORNBOOK, "suggest", files),
            "`view`, from the files": (*_HORNBOOK, "view", files, "--out", page),
        }
        print(f"| On {turns:,} turns | Processor seconds | Peak MB |\n| --- | ---: | ---: |")
        for work, command in commands.items():
            used = run(*command)
            print(f"| {work} | {used.processor_seconds:.1f} | {used.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
