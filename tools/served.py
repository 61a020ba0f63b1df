"""What the servers' benchmarks share: running a host as a process, and learners who talk to it."""

import json
import os
import random
import subprocess
import sys
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
from aiohttp import ClientSession, ClientTimeout, TCPConnector

RUN_HORNBOOK = (sys.executable, "-c", "from hornbook._cli import main; main()")
EXAMPLE = Path(__file__).parent.parent / "examples" / "fractions-practice.json"
SERVE = ("serve", str(EXAMPLE), "--model=writer", "--reviewer-model=reviewer")
COURSE, ACTIVITY = "same-size-pieces", "practice-with-hints"
CONTEXT = {"question": "What is 1/2 + 1/3?", "answer_key": "5/6"}

_MESSAGES = (
    "I think it is {}/{}",
    "is it {}/{}?",
    "I added the tops and the bottoms and got {}/{}",
    "I am stuck. I drew {} bars and cut them into {} pieces, but they do not match.",
    "why can't I just write {} over {}",
)
_numbers = random.Random(1)


@dataclass(frozen=True)
class Host:
    url: str
    process: psutil.Process

    def processor_seconds(self) -> float:
        """What it and its workers have used so far, on all their threads."""
        return sum(sum(each.cpu_times()[:2]) for each in self._processes())

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._processes()) / 2**20

    def _processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children()]


@contextmanager
def running(command: Sequence[str], model: str, announcement: str = "Serving at") -> Iterator[Host]:
    """Run a host, which writes its URL to standard error at the end of the announcement's line."""
    with subprocess.Popen(
        command,
        env=os.environ | {"OPENAI_BASE_URL": f"{model}/v1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        said: list[str] = []
        try:
            for line in process.stderr or ():
                said.append(line)
                if announcement in line:
                    break
            else:
                raise SystemExit(f"The host did not start:\n{''.join(said)}")
            # A host that filled the pipe with warnings would wait for it to be read.
            threading.Thread(target=said.extend, args=[process.stderr], daemon=True).start()
            url = line.split()[-1].rstrip("/")
            # The announcement comes first, and then any workers start.
            with suppress(HTTPError):
                urlopen(f"{url.removesuffix('/v1')}/health", timeout=60).close()
            yield Host(url, psutil.Process(process.pid))
        finally:
            process.terminate()
            process.wait()


def hornbook(*words: str) -> list[str]:
    """The command, on any free port."""
    return [*RUN_HORNBOOK, *words, "--port=0"]


def session(keeps_connections: bool = True) -> ClientSession:
    connector = TCPConnector(limit=0, force_close=not keeps_connections)
    return ClientSession(connector=connector, timeout=ClientTimeout(120))


def new_message() -> str:
    """Few are the same, so that no cache of what was read before makes a turn look cheap."""
    return _numbers.choice(_MESSAGES).format(_numbers.randint(2, 99), _numbers.randint(7, 99))


class RefusedError(Exception):
    """A turn was not answered, or not checked."""


class Learner:
    """Someone who holds one conversation. `say` gives the answer to a new message."""

    def __init__(self, web: ClientSession, url: str, token: str | None = None) -> None:
        self.url = url
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._web = web
        self._id = uuid.uuid4().hex

    async def arrive(self) -> None:
        """Do what comes before a first message."""

    async def say(self) -> Any:
        raise NotImplementedError

    async def _post(self, path: str, body: object, key: str | None = None) -> str:
        headers = self._headers | ({"Idempotency-Key": key} if key else {})
        async with self._web.post(self.url + path, json=body, headers=headers) as response:
            text = await response.text()
        if response.status != 200:
            raise RefusedError(f"{response.status}: {text}")
        return text


class ApiLearner(Learner):
    conversation: str | None = None

    async def say(
        self, message: str | None = None, key: str | None = None, review: str = "passed"
    ) -> Any:
        body = {"input": message or new_message(), "context": CONTEXT, "user": self._id}
        thread = {"conversation_id": self.conversation} if self.conversation else {}
        answer = json.loads(await self._post("/v1/agents/coach/runs", body | thread, key))
        if answer["review"] != review:
            raise RefusedError(str(answer))
        self.conversation = answer["conversation_id"]
        return answer


class PageLearner(Learner):
    """Sends what the activity's page does: a streamed message, with an id and signals."""

    _run: str | None = None

    async def arrive(self) -> None:
        await self._post(f"/course/{COURSE}/home", {"visitor": self._id})

    async def say(self) -> Any:
        body = {
            "visitor": self._id,
            "write_id": uuid.uuid4().hex,
            "message": new_message(),
            "stream": True,
            "workspace": {"panel": "questions"},
            "signals": {"source": "typed", "think_ms": 4200, "compose_ms": 9000},
            "after": self._run and {"run_id": self._run, "read_ms": 3000},
        }
        events = await self._post(f"/course/{COURSE}/{ACTIVITY}/messages", body)
        answer = json.loads(events.rpartition("data: ")[2])
        if answer.get("reply", {}).get("check") != "passed":
            raise RefusedError(str(answer))
        self._run = answer["run_id"]
        return answer


class GatewayLearner(Learner):
    async def say(self) -> Any:
        messages = [{"role": "user", "content": new_message()}]
        body = {"model": "writer", "messages": messages, "user": self._id}
        answer = json.loads(await self._post("/chat/completions", body))
        if answer["viable"]["outcome"] != "passed":
            raise RefusedError(str(answer))
        return answer


class DirectLearner(Learner):
    """Makes a turn's two calls straight to the model."""

    async def say(self) -> Any:
        return [await self._post("/", {"model": model}) for model in ("writer", "reviewer")]
