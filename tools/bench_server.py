"""One `hornbook serve` process under many checked conversations at once (docs/reference/speed.md).

The baseline is the same callers asking the stub model directly, twice for each turn.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from tools.stub_model import start_model

EXAMPLE = Path(__file__).parent.parent / "examples" / "fractions-practice.json"
CONTEXT = {"question": "What is 1/2 + 1/3?", "answer_key": "5/6"}
TARGET_MB = 300


def call(connection: HTTPConnection, path: str, body: object = None) -> Any:
    method, sent = ("POST", json.dumps(body).encode()) if body else ("GET", None)
    connection.request(method, path, sent, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = json.loads(response.read())
    if response.status != 200:
        raise SystemExit(f"A call went wrong: {answer}")
    return answer


def repeated(turn: Callable[[], object], seconds: float) -> list[float]:
    """How long each turn took, in milliseconds."""
    times, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        turn()
        times.append(1000 * (time.monotonic() - began))
    return times


def ask_the_model(address: str, seconds: float) -> list[float]:
    with closing(HTTPConnection(address)) as connection:
        models = ("writer", "reviewer")
        return repeated(lambda: [call(connection, "/", {"model": m}) for m in models], seconds)


def converse(address: str, seconds: float) -> list[float]:
    with closing(HTTPConnection(address)) as connection:
        route = f"/v1/agents/{call(connection, '/v1/agents')['data'][0]['slug']}/runs"
        thread: dict[str, object] = {"conversation": True}

        def turn() -> None:
            nonlocal thread
            answer = call(connection, route, {"input": "I am stuck.", "context": CONTEXT} | thread)
            if (answer["review"], answer["kept"]) != ("passed", True):
                raise SystemExit(f"A turn was not checked and kept: {answer}")
            thread = {"conversation_id": answer["conversation_id"]}

        return repeated(turn, seconds)


def at_once(
    caller: Callable[[str, float], list[float]], address: str, callers: int, seconds: float
) -> list[float]:
    with ThreadPoolExecutor(callers) as pool:
        each = pool.map(lambda _: caller(address, seconds), range(callers))
        return [took for times in each for took in times]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    model = f"127.0.0.1:{start_model()}"
    direct = at_once(ask_the_model, model, given.conversations, given.seconds / 10)
    command = [
        sys.executable,
        "-c",
        "from hornbook._cli import main; main()",
        "serve",
        str(EXAMPLE),
    ]
    command += ["--port", "0", "--model", "writer", "--reviewer-model", "reviewer"]
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen(
            [*command, "--data-dir", folder, "--max-runs", str(given.conversations)],
            env=os.environ | {"OPENAI_BASE_URL": f"http://{model}/v1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                url = next(line for line in server.stderr or () if "Serving at" in line).split()[-1]
                served = at_once(converse, urlsplit(url).netloc, given.conversations, given.seconds)
            finally:
                server.terminate()
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        stored = stored_turns(folder)
    print("| Callers ask | Turns | Median, ms | 99th, ms |\n| --- | --- | --- | --- |")
    for name, times in (("The model directly", direct), ("The server", served)):
        slow = quantiles(times, n=100)[-1]
        print(f"| {name} | {len(times):,} | {median(times):.0f} | {slow:.0f} |")
    print(f"\nLost turns: {len(served) - stored}. Peak memory: {megabytes:.0f} MB.")
    return 0 if stored == len(served) and megabytes < TARGET_MB else 1


def stored_turns(folder: str) -> int:
    from sqlalchemy import func, select

    from hornbook._store import Store
    from hornbook._store.tables import conversations

    with closing(Store.open(folder, None, create=False)) as store:
        return store.run_now(lambda db: db.scalar(select(func.sum(conversations.c.turns)))) or 0


if __name__ == "__main__":
    sys.exit(main())
