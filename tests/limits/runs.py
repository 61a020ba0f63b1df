"""What one run may do, and what its services may give it."""

import asyncio
import json
import zipfile
from itertools import pairwise
from pathlib import Path

import httpx

import hornbook
from hornbook.services import (
    FetchRequest,
    Knowledge,
    OpenAISpeech,
    OpenAITranscription,
    SpeechRequest,
    WebFetch,
)
from hornbook.services.knowledge import search
from hornbook.services.web import to_markdown, transport
from hornbook_kernel.limits import MIB
from tests.endpoint import Endpoint, Response, completion
from tests.graphs import graph, step
from tests.limits.trials import GIB, add_inflating, padded, sized, tried_elsewhere
from tests.services.components.manifests import at
from tests.services.openai_calls import ask
from tests.services.web.stub import URL, StubWeb

REPLY = step("reply", "output", text="Done.")


def run(*steps, message="Hi", **services):
    return hornbook.run_agent(graph(*steps, REPLY), message, services=services)


def row_of(count, kind, **config):
    names = [*(f"s{n}" for n in range(count)), "reply"]
    return [step(name, kind, after, **config) for name, after in pairwise(names)]


def stub_web():
    """In place of the resolver and the network, for the rest of this process."""
    web = StubWeb()
    transport.resolve, transport.network = web.resolve, lambda: httpx.MockTransport(web.answer)
    return web


async def streamed(blocks):
    for block in blocks:
        yield block


def fetch():
    return asyncio.run(WebFetch()(FetchRequest(method="GET", url=URL, timeout_ms=300_000)))


@sized("A run's steps", far=100)
def steps(count):
    run(*row_of(count - 1, "input"))


@sized("A run's model calls", far=45)
def model_calls(count):
    run(*row_of(count, "llm", model="m"), chat=lambda _: "Hi.")


@sized("A run's tokens", far=10**15)
def tokens(count):
    """The call that follows is refused once `count` would be the next token."""
    answer = completion("Hi.") | {"usage": {"total_tokens": count - 1}}
    run(*row_of(2, "llm", model="m"), chat=lambda _: answer)


tried_elsewhere(
    "A Loop's visits",
    "hornbook_kernel.steps.loop:_MOST_VISITS",
    *("run/loop-twenty-five-visits", "run/loop-visit-budget"),
)
tried_elsewhere(
    "Sub-agents",
    "hornbook_kernel.run.agents:_DEEPEST",
    *("run/sub-agents-two-deep", "run/sub-agents-three-deep"),
)
tried_elsewhere(
    "Live runs",
    "hornbook_kernel.operations.live:_MOST_RUNS",
    "tests/kernel/test_door.py::test_the_table_of_live_runs_is_bounded_and_freed",
)


@sized("Saved state", far=4 * MIB)
def saved_state(size):
    saved = [{"name": "a", "value": "{{input}}"}]
    keep = step("keep", "state", "reply", scope="conversation", assignments=saved)
    run(keep, message="a" * (size - len('{"a":""}')))


@sized("A model's answer", far=100 * GIB)
def chat_answer(size):
    with Endpoint(Response(padded(json.dumps(completion("Hi.")).encode(), size))) as endpoint:
        ask(endpoint.url, timeout_ms=300_000)


@sized("Speech or pictures", far=100 * GIB)
def speech(size):
    with Endpoint(Response(padded(b"", size), headers={"Content-Type": "audio/mpeg"})) as endpoint:
        request = SpeechRequest(
            model="m", passages=[{"text": "Hi", "voice": None}], format=None, speed=None
        )
        asyncio.run(OpenAISpeech(endpoint.url, media_dir="media")(request))


@sized("A recording", far=100 * GIB)
def recording(size):
    stub_web().serve(streamed(padded(b"", size)), content_type="audio/mpeg")
    message = [{"type": "file", "file": {"file_url": f"{URL}a.mp3", "filename": "a.mp3"}}]
    with Endpoint({"text": "Hi"}) as endpoint:
        service = OpenAITranscription(endpoint.url)
        run(*row_of(1, "transcribe", model="m"), message=message, transcribe=service)


@sized("A component's answer", far=100 * GIB)
def component_answer(size):
    with Endpoint(Response(padded(b'{"output": 1}', size))) as endpoint:
        hornbook.call_component(at(endpoint.url), {"reply": "Hi"})


@sized("A fetched body", far=100 * GIB)
def fetched_body(size):
    stub_web().serve(streamed(padded(b"1", size)), content_type="application/json")
    fetch()


@sized("Fetched data", far=4 * MIB)
def fetched_data(size):
    answer = {"status": 200, "data": "a" * (size - len('""'))}
    run(step("get", "http", "reply", url=URL), fetch=lambda _: answer)


@sized("Redirects", far=1000)
def redirects(count):
    web = stub_web()
    web.redirect(*["/"] * count)
    web.serve(b"Here.")
    fetch()


@sized("A page's elements", far=5 * MIB // len("<br>"))
def elements(count):
    to_markdown("<html><body><template>" + "<br>" * (count - 3), URL)


@sized("A page's addresses", far=100 * GIB // 1000)
def addresses(size):
    """Each address counts with the page's own, against which it is read."""
    base = URL.ljust(60_000 - 1, "a")
    whole, rest = divmod(size, 60_000)
    to_markdown("<img src=b>" * (whole - 1) + f"<img src={'b' * (rest + 1)}>", base)


@sized("A knowledge file's passages", far=1_000_000)
def searched_passages(size):
    Path("notes").mkdir(exist_ok=True)
    Path("notes/a.md").write_text("### Page 1\n" * size)
    knowledge = Knowledge(folders={"b": Path("notes")})
    run(*row_of(1, "knowledge", knowledge_bases=["b"]), search_knowledge=knowledge)


@sized("One search's files", far=3 * GIB)
def searched_files(size):
    search.passages_of = lambda *_: []
    whole, rest = divmod(size, 15 * MIB)
    names = ["whole.md"] * whole + ["rest.md"]
    files = [{"ref": f"f{n}", "name": name, "path": name} for n, name in enumerate(names)]
    base = {"ref": "b", "name": "B", "file_refs": [file["ref"] for file in files]}
    with zipfile.ZipFile("a.zip", "w") as archive:
        package = {"format": "viable.course-package", "files": files, "knowledge_bases": [base]}
        archive.writestr("package.viable.json", json.dumps(package))
        add_inflating(archive, "whole.md", 15 * MIB)
        add_inflating(archive, "rest.md", rest)
    run(*row_of(1, "knowledge", knowledge_bases=["b"]), search_knowledge=Knowledge(Path("a.zip")))
