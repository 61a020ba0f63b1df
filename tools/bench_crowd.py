"""A crowd of learners who each send one message within a few seconds (docs/reference/speed.md).

Each host runs under its default settings, on SQLite, and each learner has a connection of their
own. The baseline is the same crowd asking the stub model directly, twice each. Everything is on
loopback.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median, quantiles

from tools import stub_model
from tools.served import (
    SERVE,
    ApiLearner,
    DirectLearner,
    GatewayLearner,
    Host,
    Learner,
    PageLearner,
    RefusedError,
    hornbook,
    running,
    session,
)


async def crowd(kind: type[Learner], url: str, learners: int, seconds: float) -> list[float]:
    """How long each learner who was answered waited. On a page, they also join the course."""
    moments, waits = random.Random(1), []

    async def send(learner: Learner) -> None:
        await asyncio.sleep(moments.uniform(0, seconds))
        began = time.monotonic()
        with suppress(RefusedError):
            await learner.arrive()
            await learner.say()
            waits.append(time.monotonic() - began)

    async with session(keeps_connections=False) as web:
        await asyncio.gather(*(send(kind(web, url)) for _ in range(learners)))
    return waits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--model-seconds", type=float, default=2)
    given = parser.parse_args()
    stub_model.MODEL_SECONDS = given.model_seconds
    model = f"http://127.0.0.1:{stub_model.start_model()}"
    gateway = ("gateway", f"--upstream={model}/v1", "--reviewer-model=reviewer")
    hosts: tuple[tuple[str, type[Learner], tuple[str, ...]], ...] = (
        ("The API", ApiLearner, SERVE),
        ("The learner's page", PageLearner, SERVE),
        ("The learner's page, `--workers 2`", PageLearner, (*SERVE, "--workers=2")),
        ("The gateway", GatewayLearner, gateway),
    )

    def row(name: str, kind: type[Learner], host: Host | None) -> list[float]:
        before = host.processor_seconds() if host else 0
        waits = asyncio.run(crowd(kind, host.url if host else model, given.learners, given.seconds))
        times = f"{median(waits):.2f} | {quantiles(waits, n=100)[-1]:.2f}"
        cores = f"{(host.processor_seconds() - before) / given.seconds:.2f}" if host else ""
        print(f"| {name} | {len(waits):,} of {given.learners:,} | {times} | {cores} |", flush=True)
        return waits

    print("| Learners ask | Answered | Median, s | 99th, s | Cores used |")
    print("| --- | --- | ---: | ---: | ---: |")
    row("The model directly", DirectLearner, None)
    unanswered = 0
    for name, kind, words in hosts:
        announcement = "Base URL" if kind is GatewayLearner else "Serving at"
        with (
            tempfile.TemporaryDirectory() as folder,
            running(hornbook(*words, f"--data-dir={folder}"), model, announcement) as host,
        ):
            waits = row(name, kind, host)
        unanswered += given.learners - len(waits)
    return 1 if unanswered else 0


if __name__ == "__main__":
    sys.exit(main())
