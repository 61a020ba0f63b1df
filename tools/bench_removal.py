"""How long a write waits while a sweep, `forget` or an export runs beside it.

See docs/reference/speed.md.

The store is filled with two rows for each turn, and a twentieth of them are one learner's.
The baseline is the same writes with nothing else going on.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import Connection

from hornbook._io.clock import now
from hornbook._store import Store, retention
from hornbook._store.tables import evidence
from tools.served import RUN_HORNBOOK

ROW = {"kind": "run", "activity": "tutor", "origin": "api", "content": {"text": "word " * 400}}


def add(db: Connection, learners: list[str], at: int) -> None:
    db.execute(evidence.insert(), [ROW | {"learner": each, "at": at} for each in learners])


def longest_wait(store: Store, work: Callable[[], object]) -> str:
    began, longest = time.monotonic(), 0.0
    with ThreadPoolExecutor(1) as threads:
        working = threads.submit(work)
        while not working.done():
            asked = time.monotonic()
            store.run_now(add, ["another"], now())
            longest = max(longest, time.monotonic() - asked)
            time.sleep(0.02)
        working.result()
    return f"{time.monotonic() - began:.1f} | {1000 * longest:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20_000)
    parser.add_argument("--database-url", help="An empty database. By default, SQLite.")
    given = parser.parse_args()
    url = given.database_url
    with tempfile.TemporaryDirectory() as folder, closing(Store.open(folder, url)) as store:
        for _ in range(given.turns // 500):
            store.run_now(add, [f"learner-{n % 20}" for n in range(1000)], 1)
        where = ["--database-url", url] if url else ["--data-dir", folder]

        def command(*words: str) -> None:
            subprocess.run([*RUN_HORNBOOK, *words, *where], check=True, capture_output=True)

        def sweep() -> None:
            retention.sweep(store, 1)
            store.erase_deleted()

        jobs: dict[str, Callable[[], object]] = {
            "Nothing": lambda: time.sleep(3),
            "`records export`": lambda: command("records", "export", "--out", f"{folder}/out"),
            "`forget`": lambda: command("forget", "learner-7"),
            "A sweep of everything": sweep,
        }
        print("| Beside | It took, s | Longest wait, ms |\n| --- | --- | --- |")
        for name, job in jobs.items():
            print(f"| {name} | {longest_wait(store, job)} |", flush=True)


if __name__ == "__main__":
    main()
