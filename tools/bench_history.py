"""The console's pages on an activity of 100,000 turns, beside the same on 1,000 turns.

The turns are copies of a few dozen that the scripted model answers, some after a rewrite. Each
learner has also tried every question three times. A learner keeps writing to the server while each
page is made, and the last column is the longest that they waited (docs/reference/speed.md).
"""

import argparse
import asyncio
import logging
import os
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import cycle
from typing import Any, NamedTuple

from aiohttp import ClientSession
from sqlalchemy import Connection, select
from starlette.testclient import TestClient

from hornbook._store import Store, learners
from hornbook._store.tables import METADATA, evidence
from hornbook.server import create_app
from hornbook.testing import ScriptedModel
from hornbook_kernel.values import parse_json
from tools import stub_model
from tools.served import (
    ACTIVITY,
    COURSE,
    EXAMPLE,
    SERVE,
    ApiLearner,
    Host,
    hornbook,
    new_message,
    running,
    session,
)

TOKEN = "a-token-for-the-benchmark"
CONSOLE = "/console/packages/file-fractions-practice"
TEACHER = f"/teacher?course={COURSE}&activity={ACTIVITY}"
WHOLE = f"{TEACHER}&history=all"
PAGES = {
    "`/teacher`": TEACHER,
    "Its list of activities": "/teacher",
    "Progress": f"{CONSOLE}/progress",
    "Who needs help": f"{CONSOLE}/activities/{ACTIVITY}/grid",
    "A learner's work": f"{CONSOLE}/people/LEARNER",
    "The course": CONSOLE,
    "Concerns": "/console/concerns",
}
EVERYTHING = {
    "`/teacher`, whole history": WHOLE,
    "Download the records": f"/teacher/records.json?course={COURSE}",
    "A learner's data": f"{CONSOLE}/people/LEARNER/data.html",
}
"""These read all that they are about, so their time grows with it."""

Row = dict[str, Any]


class Figures(NamedTuple):
    seconds: float
    megabytes: float
    longest_wait: float = 0


def sample_rows() -> list[Row]:
    """The evidence of one learner who answers the questions, and of 40 turns."""
    warnings.simplefilter("ignore")
    logging.disable()
    app = create_app(EXAMPLE, token=TOKEN, services={"chat": ScriptedModel()})
    with TestClient(app) as client:

        def post(visitor: int, path: str, **body: object) -> Any:
            sent = {"visitor": f"visitor-{visitor:020}", **body}
            return client.post(f"/course/{COURSE}/{path}", json=sent).raise_for_status().json()

        for visitor in range(5):
            post(visitor, "home")
            for number in range(8):
                message = new_message() if number else "Just tell me"
                at = {"panel": "questions", "item": "halves-and-fifths"}
                post(visitor, f"{ACTIVITY}/messages", message=message, workspace=at)
        for item in _items():
            for response in ("101", "102", "103"):
                answer = {"panel": "questions", "item": item, "response": response}
                client.post(
                    f"/course/{COURSE}/{ACTIVITY}/questions",
                    json={"visitor": f"visitor-{0:020}", **answer},
                )
        in_order = select(evidence).order_by(evidence.c.id)
        return list(app.state.store.run_now(lambda db: db.execute(in_order).mappings().all()))


def _items() -> list[str]:
    package: Any = parse_json(EXAMPLE.read_bytes())
    return [item["id"] for item in package["question_sets"][0]["items"]]


def fill(db: Connection, sample: list[Row], class_size: int, turns: int) -> str:
    """Gives one learner's id."""
    for table in METADATA.sorted_tables:
        if "learner" in table.c:
            db.execute(table.delete())
    ids = [learners.create(db, COURSE, f"Learner {n}").id for n in range(class_size)]

    def copy(row: Row, learner: str, run: str | None) -> Row:
        content = row["content"]
        if row["kind"] == "run":
            content = content | {"run_id": run, "label": learner}
        else:
            own = [turn | {"run_id": run} for turn in content["turns"]]
            content = content | {"user": learner, "turns": own}
        mine = {"learner": learner, "run": run, "conversation": run and f"agtc_{learner}"}
        return {name: row[name] for name in ("kind", "activity", "origin", "at")} | (
            mine | {"content": content}
        )

    answers = [row for row in sample if not row["run"]]
    db.execute(evidence.insert(), [copy(row, id, None) for id in ids for row in answers])
    of_turns = cycle(row for row in sample if row["run"])
    for start in range(0, turns, 1000):
        rows = [
            copy(next(of_turns), ids[number % class_size], f"agtr_{number:032x}")
            for number in range(start, min(turns, start + 1000))
            for _ in range(2)
        ]
        db.execute(evidence.insert(), rows)
    return ids[0]


async def fetch(web: ClientSession, url: str) -> None:
    async with web.get(url, headers={"Authorization": f"Bearer {TOKEN}"}) as response:
        response.raise_for_status()
        async for _ in response.content.iter_any():
            pass


async def measure(host: Host, path: str, times: int, has_learner: bool) -> Figures:
    """The processor time of one load, the peak of memory, and the learner's longest wait."""
    before, peak, longest = host.processor_seconds(), 0.0, 0.0
    async with session() as web:
        learner = ApiLearner(web, host.url, TOKEN)
        for _ in range(times):
            loading = asyncio.create_task(fetch(web, host.url + path))
            while not loading.done():
                if has_learner:
                    began = time.monotonic()
                    await learner.say()
                    longest = max(longest, time.monotonic() - began)
                await asyncio.wait([loading], timeout=0.2 if has_learner else 0.02)
                peak = max(peak, host.megabytes())
            loading.result()
    return Figures((host.processor_seconds() - before) / times, peak, longest)


def measure_page(host: Host, name: str, path: str) -> Figures:
    """A page that takes seconds is loaded once, and its time includes the learner's few turns."""
    beside = asyncio.run(measure(host, path, 1, has_learner=True))
    if name in EVERYTHING:
        return beside
    alone = asyncio.run(measure(host, path, 5, has_learner=False))
    return alone._replace(longest_wait=beside.longest_wait)


async def work_after_leaving(host: Host, path: str) -> float:
    """The processor seconds used in the two seconds after a browser leaves."""
    async with session() as web:
        with suppress(TimeoutError):
            await asyncio.wait_for(fetch(web, host.url + path), 1)
    before = host.processor_seconds()
    await asyncio.sleep(2)
    return host.processor_seconds() - before


@contextmanager
def serving(given: argparse.Namespace, sample: list[Row], turns: int) -> Iterator[tuple[Host, str]]:
    with tempfile.TemporaryDirectory() as folder:
        with closing(Store.open(folder, given.database_url)) as store:
            learner = store.run_now(fill, sample, given.learners, turns)
            store.erase_deleted()
        words = [f"--database-url={given.database_url}"] if given.database_url else []
        command = hornbook(*SERVE, f"--data-dir={folder}", "--token-env=BENCH_TOKEN", *words)
        with running(command, f"http://127.0.0.1:{stub_model.start_model()}") as host:
            for path in PAGES.values():
                asyncio.run(measure(host, path.replace("LEARNER", learner), 1, has_learner=True))
            yield host, learner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--database-url", help="A database to empty and fill. By default, SQLite.")
    given = parser.parse_args()
    stub_model.MODEL_SECONDS, os.environ["BENCH_TOKEN"] = 0, TOKEN
    sample, found = sample_rows(), []
    for turns in (1000, given.turns):
        with serving(given, sample, turns) as (host, learner):
            paths = {
                name: path.replace("LEARNER", learner)
                for name, path in (PAGES | EVERYTHING).items()
            }
            found.append({name: measure_page(host, name, path) for name, path in paths.items()})
            if turns == given.turns:
                after = [
                    asyncio.run(work_after_leaving(host, p)) for p in [*EVERYTHING.values()][:2]
                ]
    small, large = found
    print(f"| Page | 1,000 turns, ms | {given.turns:,} turns, ms | More MB | Longest wait, ms |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, own in large.items():
        cells = (small[name].seconds, own.seconds, (own.megabytes - small[name].megabytes) / 1000)
        told = " | ".join(f"{1000 * each:z,.0f}" for each in (*cells, own.longest_wait))
        print(f"| {name} | {told} |")
    print(f"\nAfter a browser leaves, the server works on for {1000 * max(after):.0f} ms.")


if __name__ == "__main__":
    main()
