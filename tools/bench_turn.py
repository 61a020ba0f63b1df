"""The processor time that a server spends on a checked, stored turn (docs/reference/speed.md).

Each figure is the server process's own time, on all its threads. The baseline, `bare_server`, takes
its rounds in rotation with Hornbook's, so that whatever else the machine is doing weighs on both.
"""

import argparse
import asyncio
import sys
import tempfile
from statistics import median

from tools import stub_model
from tools.served import SERVE, ApiLearner, Host, Learner, PageLearner, hornbook, running, session

LEARNERS = 12
TURNS_EACH = 8
"""A page allows a learner no more than this in a minute."""


async def milliseconds(host: Host, kind: type[Learner]) -> float:
    """For each turn of one round, in which the learners' turns come one at a time."""
    async with session() as web:
        learners = [kind(web, host.url) for _ in range(LEARNERS)]
        for learner in learners:
            await learner.arrive()
        before = host.processor_seconds()
        for learner in learners * TURNS_EACH:
            if not (await learner.say())["kept"]:
                raise SystemExit("A turn was not stored.")
        return 1000 * (host.processor_seconds() - before) / (LEARNERS * TURNS_EACH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--database-url", help="An empty database. By default, SQLite.")
    given = parser.parse_args()
    stub_model.MODEL_SECONDS = 0
    model = f"http://127.0.0.1:{stub_model.start_model()}"
    with tempfile.TemporaryDirectory() as folder:
        url = given.database_url
        store = f"--database-url={url}" if url else f"--data-dir={folder}"
        with (
            running([sys.executable, "-m", "tools.bare_server", folder], model) as bare,
            running(hornbook(*SERVE, store), model) as ours,
        ):
            rows: dict[str, tuple[Host, type[Learner]]] = {
                "Bare Starlette": (bare, ApiLearner),
                "The API": (ours, ApiLearner),
                "The learner's page": (ours, PageLearner),
            }
            _warm_up, *rounds = (
                [asyncio.run(milliseconds(*row)) for row in rows.values()]
                for _ in range(1 + given.rounds)
            )
    print("| A turn through | Processor time, ms | Multiple |\n| --- | ---: | ---: |")
    multiples = [median(each[row] / each[0] for each in rounds) for row in range(len(rows))]
    for row, name in enumerate(rows):
        print(f"| {name} | {median(each[row] for each in rounds):.1f} | {multiples[row]:.2f} |")


if __name__ == "__main__":
    main()
