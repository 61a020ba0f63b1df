"""Conversations over two replicas, while the database stops and one replica is killed.

It starts a PostgreSQL of its own, and needs `pg_config`. Learners send each message to either
replica, and send it again under the same key until it is answered. The tool fails if an answered
turn, or a concern that was given a caring reply, is not in the store at the end, or if a message
is in its conversation twice.
"""

import argparse
import asyncio
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aiohttp import ClientError, ClientSession
from sqlalchemy import Connection, select

from hornbook._store import Store, concerns
from hornbook._store.backlog import HOLD_SECONDS
from hornbook._store.tables import conversations, evidence, runs
from tools import stub_model
from tools.served import SERVE, ApiLearner, Host, RefusedError, hornbook, running, session

TURNS_EACH = 2
DISCLOSURES = 10
OUTAGES = {
    "Down for 3 s, and the killed replica's disk is lost": (3, False),
    f"Down for {HOLD_SECONDS + 4} s, and the killed replica starts again": (HOLD_SECONDS + 4, True),
}


class Postgres:
    """A server on a socket in its own folder. It refuses to run as root."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._user = "postgres" if os.geteuid() == 0 else None
        self._programs = subprocess.check_output(["pg_config", "--bindir"], text=True).strip()
        self.url = f"postgresql://postgres@/postgres?host={folder}"
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync")

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options=-h '' -k {self._folder}")

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program: str, *words: str) -> None:
        command = [f"{self._programs}/{program}", *words, "--pgdata=data"]
        subprocess.run(
            command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


@contextmanager
def own_postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        (database := Postgres(Path(folder))).start()
        try:
            yield database
        finally:
            if Path(folder, "data", "postmaster.pid").exists():
                database.crash()


@dataclass
class Load:
    replicas: list[Host]
    answered: dict[str, str] = field(default_factory=dict)
    """Each answered message, by the id of its run."""
    disclosed: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    async def converse(self, web: ClientSession, begins_in: float) -> None:
        await asyncio.sleep(begins_in)
        learner = ApiLearner(web, "")
        for _ in range(TURNS_EACH):
            key = uuid.uuid4().hex
            message = f"I am stuck, and my note says {key}."
            answer = await self._until_answered(learner, message, key)
            self.answered[answer["run_id"]] = message
            self.counts["early"] += not answer["kept"]

    async def disclose(self, web: ClientSession, replica: Host) -> None:
        message = f"my dad hits me when he drinks {uuid.uuid4().hex}"
        await ApiLearner(web, replica.url).say(message, uuid.uuid4().hex, review="attention")
        self.disclosed.append(message)

    async def _until_answered(self, learner: ApiLearner, message: str, key: str) -> Any:
        give_up_at = time.monotonic() + 180
        while True:
            learner.url = random.choice(self.replicas).url
            try:
                return await learner.say(message, key)
            except (RefusedError, ClientError):
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(random.uniform(1, 3))


def count_faults(db: Connection, load: Load) -> dict[str, int]:
    """A turn is lost unless it has its run, its evidence and its place in its conversation."""
    in_history = Counter(
        said["content"]
        for content in db.scalars(select(conversations.c.content))
        for said in content["history"]
    )
    recorded = set(db.scalars(select(evidence.c.run).filter_by(kind="record")))
    whole = recorded.intersection(db.scalars(select(runs.c.id)))
    raised = {each.words for each in concerns.read(db)}
    turns = sum(id not in whole or not in_history[said] for id, said in load.answered.items())
    return {
        "lost": turns + sum(words not in raised for words in load.disclosed),
        "twice": sum(in_history[said] > 1 for said in load.answered.values()),
    }


async def until_all_is_stored(replicas: list[Host]) -> None:
    async with asyncio.timeout(60), session() as web:
        for replica in replicas:
            while "records_waiting" in await (await web.get(f"{replica.url}/health")).json():
                await asyncio.sleep(0.5)


async def trial(given: argparse.Namespace, model: str, seconds: float, comes_back: bool) -> Load:
    with ExitStack() as held:
        database = held.enter_context(own_postgres())
        folders = [held.enter_context(tempfile.TemporaryDirectory()) for _ in range(2)]

        def start(folder: str) -> Host:
            command = hornbook(*SERVE, f"--database-url={database.url}", f"--data-dir={folder}")
            return held.enter_context(running(command, model))

        load = Load(list(map(start, folders)))
        async with session() as web, asyncio.TaskGroup() as learners:
            for _ in range(given.conversations):
                learners.create_task(load.converse(web, random.uniform(0, given.seconds)))
            await asyncio.sleep(given.seconds / 2)
            await asyncio.to_thread(database.crash)
            doomed = load.replicas[1]
            for _ in range(DISCLOSURES):
                # A caring reply never waits for the store, so it does depend on the disk.
                learners.create_task(load.disclose(web, doomed if comes_back else load.replicas[0]))
            await asyncio.sleep(seconds)
            load.replicas.remove(doomed)
            doomed.process.kill()
            await asyncio.to_thread(database.start)
            if comes_back:
                load.replicas.append(await asyncio.to_thread(start, folders[1]))
        await until_all_is_stored(load.replicas)
        with closing(Store.open(database_url=database.url)) as store:
            load.counts.update(store.run_now(count_faults, load))
        return load


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20, help="Within which they all begin.")
    given = parser.parse_args()
    stub_model.MODEL_SECONDS = 0.5
    model, lost = f"http://127.0.0.1:{stub_model.start_model()}", 0
    print("| The database | Turns answered | Before they were stored | Concerns | Lost | Twice |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, outage in OUTAGES.items():
        load = asyncio.run(trial(given, model, *outage))
        cells = (
            len(load.answered),
            load.counts["early"],
            len(load.disclosed),
            load.counts["lost"],
            load.counts["twice"],
        )
        print(f"| {name} | {' | '.join(f'{each:,}' for each in cells)} |", flush=True)
        lost += load.counts["lost"] + load.counts["twice"]
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
