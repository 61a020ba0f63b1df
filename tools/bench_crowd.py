"""A crowd of learners who each send one message within a few seconds (docs/reference/speed.md).

The server and the gateway run under their default settings, on SQLite. The baseline is the same
crowd asking the stub model directly, twice each. Everything is on loopback.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from statistics import median, quantiles
from urllib.parse import urlsplit

from tools import stub_model
from tools.bench_server import CONTEXT, EXAMPLE

RUN_HORNBOOK = (sys.executable, "-c", "from hornbook._cli import main; main()")
MESSAGES = [{"role": "user", "content": "I am stuck."}]


async def post(url: str, body: object) -> int:
    """The status, on a connection of the learner's own. A client library would cost too much."""
    address, sent = urlsplit(url), json.dumps(body).encode()
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    with closing(writer):
        head = f"POST {address.path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(sent)}\r\n\r\n"
        writer.write(head.encode() + sent)
        return int((await asyncio.wait_for(reader.read(), 120)).split()[1])


async def ask_model(url: str, _: int) -> int:
    return max([await post(f"{url}/", {"model": model}) for model in ("writer", "reviewer")])


async def ask_server(url: str, learner: int) -> int:
    body = {"input": "I am stuck.", "context": CONTEXT, "user": f"learner-{learner}"}
    return await post(url, body)


async def ask_gateway(url: str, learner: int) -> int:
    body = {"model": "writer", "messages": MESSAGES, "user": f"learner-{learner}"}
    return await post(f"{url}/chat/completions", body)


async def crowd(ask: Callable[[int], Awaitable[int]], learners: int, seconds: float) -> str:
    """The table's cells for these learners."""
    moments = random.Random(1)

    async def send(learner: int) -> tuple[int, float]:
        await asyncio.sleep(moments.uniform(0, seconds))
        began = time.monotonic()
        return await ask(learner), time.monotonic() - began

    ended = await asyncio.gather(*map(send, range(learners)))
    answered = Counter(status for status, _ in ended)[200]
    times = [took for status, took in ended if status == 200]
    return f"{answered:,} of {learners:,} | {median(times):.1f} | {quantiles(times, n=100)[-1]:.1f}"


@contextmanager
def hornbook(model: str, announcement: str, *words: str) -> Iterator[str]:
    """Run the command, and give the URL that ends its line with this announcement."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*RUN_HORNBOOK, *words, "--port", "0", "--data-dir", folder],
            env=os.environ | {"OPENAI_BASE_URL": f"{model}/v1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        try:
            yield next(line for line in process.stderr or () if announcement in line).split()[-1]
        finally:
            process.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--model-seconds", type=float, default=2)
    parser.add_argument("--workers", default="1")
    given = parser.parse_args()
    stub_model.MODEL_SECONDS = given.model_seconds
    model, reviewer = f"http://127.0.0.1:{stub_model.start_model()}", "--reviewer-model=reviewer"

    def row(name: str, ask: Callable[[str, int], Awaitable[int]], url: str) -> bool:
        cells = asyncio.run(crowd(partial(ask, url), given.learners, given.seconds))
        print(f"| {name} | {cells} |", flush=True)
        return cells.startswith(f"{given.learners:,} ")

    print("| Learners ask | Answered | Median, s | 99th, s |\n| --- | --- | --- | --- |")
    passed = [row("The model directly", ask_model, model)]
    serve = ("serve", str(EXAMPLE), "--model=writer", reviewer, f"--workers={given.workers}")
    with hornbook(model, "POST ", *serve) as url:
        passed.append(row("The server", ask_server, url))
    with hornbook(model, "Base URL", "gateway", f"--upstream={model}/v1", reviewer) as url:
        passed.append(row("The gateway", ask_gateway, url))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
