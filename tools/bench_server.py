"""`hornbook serve` under many checked conversations at once (docs/reference/speed.md).

Each learner sends their next message as soon as they have a reply, so this finds how many turns a
second the server can carry. The baseline is the same learners asking the stub model directly,
twice for each turn.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import closing
from statistics import median, quantiles

from sqlalchemy import func, select

from hornbook._store import Store
from hornbook._store.tables import conversations
from tools.served import SERVE, ApiLearner, DirectLearner, Learner, hornbook, running, session
from tools.stub_model import start_model


async def converse(kind: type[Learner], url: str, learners: int, seconds: float) -> list[float]:
    """How long each turn took, in milliseconds."""
    times, end = [], time.monotonic() + seconds

    async def go_on(learner: Learner) -> None:
        while (began := time.monotonic()) < end:
            await learner.say()
            times.append(1000 * (time.monotonic() - began))

    async with session() as web:
        await asyncio.gather(*(go_on(kind(web, url)) for _ in range(learners)))
    return times


def stored_turns(folder: str) -> int:
    with closing(Store.open(folder, None, create=False)) as store:
        return store.run_now(lambda db: db.scalar(select(func.sum(conversations.c.turns)))) or 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=20)
    given = parser.parse_args()
    model, has_lost = f"http://127.0.0.1:{start_model()}", False

    def cells(times: list[float], seconds: float) -> str:
        return (
            f"{len(times) / seconds:.0f} | {median(times):.0f} | {quantiles(times, n=100)[-1]:.0f}"
        )

    print("| Learners ask | Turns a second | Median, ms | 99th, ms | MB | Lost turns |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    direct = asyncio.run(converse(DirectLearner, model, given.conversations, given.seconds / 4))
    print(f"| The model directly | {cells(direct, given.seconds / 4)} | | |")
    for name, workers in (("The server", 1), ("The server, `--workers 2`", 2)):
        with tempfile.TemporaryDirectory() as folder:
            command = hornbook(*SERVE, f"--data-dir={folder}", f"--workers={workers}")
            with running(command, model) as host:
                times = asyncio.run(
                    converse(ApiLearner, host.url, given.conversations, given.seconds)
                )
                megabytes = host.megabytes()
            lost = len(times) - stored_turns(folder)
        print(f"| {name} | {cells(times, given.seconds)} | {megabytes:.0f} | {lost} |", flush=True)
        has_lost |= bool(lost)
    return 1 if has_lost else 0


if __name__ == "__main__":
    sys.exit(main())
