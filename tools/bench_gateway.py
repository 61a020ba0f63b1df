"""The time that `hornbook gateway` adds to a call, beyond its model calls.

See docs/reference/speed.md.

Each call through a gateway is paired with the same number of calls straight to the stub model,
made just before it, so that whatever else the machine is doing weighs on both.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

from tools.served import hornbook, running
from tools.stub_model import start_model

WARM_UP = 3
ACTIVITY = {
    "teaching": {"goal": "Use doubling to multiply by 8.", "help": "hint"},
    "question": "What is 7 x 8?",
    "answer_key": "56",
}
REQUEST = {
    "model": "tutor",
    "user": "learner-1",
    "messages": [
        {"role": "system", "content": "You are a patient tutor."},
        {"role": "user", "content": "I am stuck on 7 x 8. Can you help?"},
    ],
}
CHECKED = ["--reviewer-model", "reviewer"]
# A name, the flags, the model calls in one call, and the outcome that each call must report.
SETUPS: tuple[tuple[str, list[str], int, str], ...] = (
    ("Instructions only", [], 1, "not_checked"),
    ("Checked", CHECKED, 2, "passed"),
    ("Checked, with records", [*CHECKED, "--data-dir=FOLDER"], 2, "passed"),
)


@contextmanager
def gateway(model_port: int, flags: list[str]) -> Iterator[HTTPConnection]:
    model = f"http://127.0.0.1:{model_port}"
    with tempfile.TemporaryDirectory() as folder:
        (teaching := Path(folder, "activity.json")).write_text(json.dumps(ACTIVITY), "utf-8")
        words = [f"--upstream={model}/v1", f"--teaching={teaching}"]
        words += [flag.replace("FOLDER", folder) for flag in flags]
        with (
            running(hornbook("gateway", *words), model, "Base URL") as host,
            closing(HTTPConnection(urlsplit(host.url).netloc)) as connection,
        ):
            yield connection


def timed_call(connection: HTTPConnection, outcome: str | None = None) -> float:
    """In milliseconds."""
    body, began = json.dumps(REQUEST).encode(), time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    took = time.perf_counter() - began
    if response.status != 200 or response.getheader("X-Viable-Outcome") != outcome:
        raise SystemExit(f"A call went wrong: {answer!r}")
    return 1000 * took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=40, help="for each setup")
    calls = parser.parse_args().calls
    model_port = start_model()
    straight = HTTPConnection("127.0.0.1", model_port)
    print("| Setup | Model calls | Direct, ms | Through, ms | Added, median | Added, 90th |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, flags, model_calls, outcome in SETUPS:
        with gateway(model_port, flags) as through:
            pairs = [
                (
                    sum(timed_call(straight) for _ in range(model_calls)),
                    timed_call(through, outcome),
                )
                for _ in range(WARM_UP + calls)
            ][WARM_UP:]
        added = [ours - direct for direct, ours in pairs]
        figures = (
            *map(median, zip(*pairs, strict=True)),
            median(added),
            quantiles(added, n=10)[-1],
        )
        print(f"| {name} | {model_calls} | {' | '.join(f'{ms:.1f}' for ms in figures)} |")


if __name__ == "__main__":
    main()
