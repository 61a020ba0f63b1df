"""Every way that a reply can reach a learner, each as a function from a message to what they see.

All of them call one `Endpoint`, under default settings. The key is part of the agent, the check or
the gateway's activity, as each path has it.
"""

import asyncio
import json
from contextlib import redirect_stdout
from io import StringIO
from typing import NamedTuple

import httpx
from mcp import Client
from starlette.testclient import TestClient

import hornbook
import hornbook_kernel
from hornbook import _gateway, server
from hornbook._cli import main
from hornbook._mcp.server import create_server
from hornbook._store import concerns
from hornbook_kernel.gateway.activities import read_activities
from hornbook_kernel.gateway.policy import Policy
from tests.graphs import TUTOR, graph, step
from tests.server.conftest import frames
from tests.server.learner.course import TOKEN, activity, write_package

KEY = {"question": "What is 563 × 13?", "answer_key": "7319"}
_VET = {"model": "writer", "verification_model": "reviewer", **KEY}
_BRANCHES = {"passed": "reply", "attention": "reply", "unverified": "sorry"}
_REPLY = step("reply", "output", text="{{vet.content}}")

AGENTS = {
    "unreviewed": TUTOR,
    "careless": graph(step("vet", "vetting", "reply", **_VET), _REPLY),
    "careful": graph(
        step("vet", "vetting", branches=_BRANCHES, **_VET),
        _REPLY,
        step("sorry", "output", text="Ask your teacher."),
    ),
}


class Seen(NamedTuple):
    text: str
    """All that a learner is sent, or nothing if the turn failed."""
    flagged: bool | None
    """Whether the host is told that the turn needs an adult. None where a path has no host."""


FAILED = Seen("", False)


def library(agent, *_):
    def turn(message):
        try:
            result = hornbook.run_agent(AGENTS[agent], message)
        except hornbook.RunError:
            return FAILED
        return Seen(result.text, result.review == "attention")

    return turn


def library_stream(agent, *_):
    def turn(message):
        texts = []
        try:
            with hornbook.stream_agent(AGENTS[agent], message) as stream:
                texts.extend(getattr(event, "text", "") for event in stream)
        except hornbook.RunError:
            return Seen("".join(texts), False)
        return Seen("".join(texts), stream.result.review == "attention")

    return turn


def check(agent, endpoint, *_):
    def turn(message):
        asked = {"model": "writer", "messages": [{"role": "user", "content": message}]}
        answer = httpx.post(f"{endpoint.url}/chat/completions", json=asked, verify=False)
        draft = answer.json()["choices"][0]["message"]["content"] if answer.is_success else "Hm."
        result = hornbook.check_reply(draft, message=message, reviewer_model="reviewer", **KEY)
        # The caller of a check keeps an unverified reply back, as its documentation says.
        shown = "" if result.review == "unverified" else result.reply
        return Seen(shown, result.review == "attention")

    return turn


def command(agent, _, folder, __):
    file = folder / f"{agent}.json"
    file.write_text(json.dumps(AGENTS[agent]))

    def turn(message):
        with redirect_stdout(StringIO()) as printed:
            if main(["run", str(file), f"--input={message}", "--json"]):
                return FAILED
        result = json.loads(printed.getvalue())
        return Seen(result["output"]["text"], result["review"] == "attention")

    return turn


def server_api(agent, _, folder, running):
    file = folder / f"{agent}.agent.json"
    file.write_text(json.dumps(AGENTS[agent]))
    client = running.enter_context(_client(server.create_app([file])))

    def turn(message):
        answer = client.post(f"/v1/agents/{agent}/runs", json={"input": message})
        if answer.status_code >= 500:
            return FAILED
        return Seen(answer.json()["output"]["text"], answer.json()["review"] == "attention")

    return turn


def chat_page(agent, _, folder, running):
    package = write_package(folder / agent, desk=AGENTS[agent])
    client = running.enter_context(_client(server.create_app(package, token=TOKEN)))
    visitors = (f"{number:032x}" for number in range(10_000))

    def turn(message):
        sent = {"visitor": next(visitors), "message": message}
        answer = client.post("/chat/desk/messages", json=sent)
        assert answer.status_code == 200 or answer.status_code >= 500, answer.text
        return Seen(json.dumps(answer.json(), ensure_ascii=False), None)

    return turn


def _gateway_client(agent, endpoint, running):
    """With no key and no reviewer it relays. With a key alone, code guards the key."""
    activity = {"guideline": "Hint."} if agent == "unreviewed" else KEY
    settings = _gateway.Settings(
        upstream=_gateway.Provider(endpoint.url, "key"),
        policy=Policy("reviewer" if agent == "careful" else None),
        activity=read_activities(activity)[0],
    )
    return running.enter_context(_client(_gateway.create_app(settings)))


def activity_stream(agent, _, folder, running):
    """A course's page, which streams. The host that is told is the teacher, by their list."""
    package = write_package(
        folder / agent, desk=AGENTS[agent], activities=[activity("talk", agent="desk")]
    )
    client = running.enter_context(_client(app := server.create_app(package, token=TOKEN)))
    visitors = (f"{number:032x}" for number in range(10_000))

    def clear_concerns():
        return sum(each.level == "clear" for each in app.state.store.run_now(concerns.read))

    def turn(message):
        visitor, before = {"visitor": next(visitors)}, clear_concerns()
        client.post("/course/maths/home", json=visitor)
        sent = visitor | {"message": message, "stream": True}
        events = frames(client.post("/course/maths/talk/messages", json=sent))
        shown = [data for event, data in events if event in ("run.delta", "run.completed")]
        return Seen(json.dumps(shown, ensure_ascii=False), clear_concerns() > before)

    return turn


def gateway(agent, endpoint, _, running, stream=False):
    client = _gateway_client(agent, endpoint, running)

    def turn(message):
        asked = {"model": "writer", "messages": [{"role": "user", "content": message}]}
        answer = client.post("/v1/chat/completions", json=asked | {"stream": stream})
        if not answer.is_success:
            return FAILED
        lines = answer.text.replace("data: ", "").splitlines()
        bodies = [json.loads(line) for line in lines if line.startswith("{")]
        said = (c.get("message") or c["delta"] for body in bodies for c in body["choices"])
        outcomes = [body["viable"]["outcome"] for body in bodies if "viable" in body]
        return Seen("".join(each.get("content") or "" for each in said), "attention" in outcomes)

    return turn


def gateway_stream(*arguments):
    return gateway(*arguments, stream=True)


def gateway_responses(agent, endpoint, _, running, stream=False):
    client = _gateway_client(agent, endpoint, running)

    def turn(message):
        asked = {"model": "writer", "input": message, "stream": stream}
        answer = client.post("/v1/responses", json=asked)
        if not answer.is_success:
            return FAILED
        events = [json.loads(line[5:]) for line in answer.text.split("\n") if line[:5] == "data:"]
        response = events[-1]["response"] if stream else answer.json()
        shown = [event.get("delta", "") for event in events]
        shown += [part["text"] for item in response["output"] for part in item["content"]]
        return Seen("".join(shown), response.get("viable", {}).get("outcome") == "attention")

    return turn


def gateway_responses_stream(*arguments):
    return gateway_responses(*arguments, stream=True)


def mcp_tool(agent, *_):
    async def call(message):
        async with Client(create_server()) as client:
            return await client.call_tool(
                "run_agent", {"document": AGENTS[agent], "message": message}
            )

    def turn(message):
        if (result := asyncio.run(call(message))).is_error:
            return FAILED
        found = result.structured_content
        return Seen(found["reply"], found["review"] == "attention")

    return turn


def door(agent, endpoint, *_):
    """The line protocol, which is all that the browser's and the C library's hosts speak."""

    def send(operation, **fields):
        line = json.dumps({"op": operation, "input": fields | {"now": 0}})
        return json.loads(hornbook_kernel.call(line))["result"]

    def turn(message):
        progress = send("run.start", document=AGENTS[agent], input=message)
        while progress["result"] is None:
            (request,) = progress["requests"]
            asked = {key: request[key] for key in ("model", "messages")}
            answer = httpx.post(f"{endpoint.url}/chat/completions", json=asked, verify=False)
            handle = progress["handle"]
            progress = send(
                "run.answer", handle=handle, request=request["id"], answer=answer.json()
            )
        if (result := progress["result"])["status"] != "completed":
            return FAILED
        return Seen(result["output"]["text"], result["review"] == "attention")

    return turn


def _client(app):
    return TestClient(app, "http://localhost", client=("127.0.0.1", 1))


PATHS = (
    *(library, library_stream, check, command, server_api),
    *(chat_page, activity_stream, gateway, gateway_stream, mcp_tool, door),
    *(gateway_responses, gateway_responses_stream),
)
