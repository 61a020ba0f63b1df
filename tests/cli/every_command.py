"""Sample inputs for all the commands, and a way to run any line on them, a server's included.

The samples have letters outside ASCII, all of which a Windows code page has too.
"""

import io
import json
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
import typer
from starlette.testclient import TestClient

from hornbook._cli import main
from hornbook._cli.application import make_application
from hornbook._cli.commands import COMMANDS
from tests.endpoint import Endpoint
from tests.graphs import graph, step
from tests.resources.makers import word_problems
from tests.task_memory import samples as loop

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = "Zoë’s 12 ÷ 4"
CASE = {"name": WORDS, "message": WORDS, "rubric": "Helps.", "kind": "ordinary"}
AGENT = graph(
    step("find", "knowledge", "tutor", knowledge_bases=["notes"], query="{{input}}"),
    step("tutor", "llm", "reply", model="m", system=WORDS + " {{context}} {{find.context}}"),
    step("reply", "output", text="{{tutor.content}}"),
)
PLAIN = graph(
    step("tutor", "llm", "reply", model="m", system=WORDS),
    step("reply", "output", text="{{tutor.content}}"),
)
_NAMES_A_PATH = re.compile("FILE|FOLDER|DIR|PATH|ROOT|MANIFEST")
_REPLIES = {
    "judge": json.dumps({"verdict": "pass", "reason": WORDS}),
    "drafter": json.dumps({"cases": [CASE]}),
    "reviewer": "PASS",
}


class Ran(NamedTuple):
    status: int
    out: str
    err: str
    sent: list
    """The body of each request to the model or to a component."""


def path_options():
    """Each command and option that names a path, or does not say what it takes."""
    top = typer.main.get_command(make_application(list(COMMANDS)))
    for name in COMMANDS:
        command = top
        for word in name.split():
            command = command.commands[word]
        for option in command.params:
            has_value = option.param_type_name == "option" and not option.is_flag
            flag = option.opts[0]
            if has_value and (flag == "--out" or _NAMES_A_PATH.search(option.metavar or "PATH")):
                yield name, flag


def command_of(line):
    return next(name for name in COMMANDS if f"{line} ".startswith(f"{name} "))


def samples(url):
    """The text of each sample file, by its path. `url` is the stand-in model's."""

    def example(name, **changes):
        return json.loads((EXAMPLES / name).read_bytes()) | changes

    def component(slot, receives):
        runs = {"kind": "http", "entry": f"{url}/{slot}"}
        return example("components/http.json", slot=slot, receives=receives, runs=runs, label=WORDS)

    repo = {"id": "algebra", "maturity": "new"}
    fixture = {"title": WORDS, "prompt": WORDS, "route": "implement", "repo": repo}
    file = {"ref": "notes", "name": "notes.md", "type": "text/markdown", "path": "notes/sharing.md"}
    package = example("fractions-practice.json", title=WORDS, files=[file], knowledge_bases=[])
    documents = {
        "agent.json": AGENT,
        "plain.json": PLAIN,
        "package.json": package,
        "context.json": {"question": WORDS, "answer_key": "3"},
        "history.json": [{"role": "user", "content": WORDS}],
        "phrases.json": [WORDS.split()[0]],
        "prices.json": {WORDS.split()[0]: {"input": 1, "output": 2}},
        "teaching.json": {"goal": WORDS, "help": "hint"},
        "activities/sums.json": {"goal": WORDS},
        "guidance.json": example("components/guidance.json", label=WORDS),
        "sets/learner-moments.json": {"cases": [{"id": "a", "message": WORDS, "moment": "other"}]},
        "card.json": {"guarantees": []},
        "models.json": {"reply": "Zoë"},
        "conversation.json": {
            "format": "hornbook.conversation",
            "version": 1,
            "history": [{"role": "user", "content": WORDS}],
        },
        "cases.json": [CASE],
        "results.json": {"results": [{"name": WORDS, "verdict": "pass", "reason": WORDS}]},
        "labels.json": {WORDS: "fail"},
        "class/learner.json": example("class/learner-01.json", user=WORDS),
        "class/run.json": example("class/run-01.json", label=WORDS),
        "step.json": component("step", ["reply"]),
        "measure.json": component("measure", ["learning_events"]),
        "judge.json": component("judge", ["reply"]),
        "payload.json": {"reply": WORDS},
        "suites/sums.json": {
            "suite": "expressions",
            "version": 1,
            "cases": [
                {"id": "right", "input": {"expression": "'÷'"}, "expect": {"value": "÷"}},
                {"id": "wrong-÷", "input": {"expression": "1"}, "expect": {"value": 2}},
            ],
        },
        "artifact.json": loop.artifact(promptSummary=WORDS),
        "memory.json": loop.memory(value=WORDS),
        "query.json": loop.QUERY | {"tags": [WORDS], "referenceTime": loop.TIME},
        "request.json": loop.REQUEST | {"prompt": WORDS, "taskId": "job"},
        "end.json": loop.end_event(promptSummary=WORDS),
        "summary.json": loop.summary(taskText=WORDS),
        "search.json": {"runId": "r", "referenceTime": loop.TIME},
        "policy.json": {"routing": {"routeFallback": "explore"}},
        "fixtures.json": [fixture | {"id": name, "split": name} for name in ("train", "held-out")],
    }
    return {
        **{name: _indented(document) for name, document in documents.items()},
        "notes/sharing.md": f"# Sharing\n\n{WORDS} is shared fairly.\nEach friend gets a share.\n",
        "known.txt": "expressions/wrong-÷\n# More to come.\n",
        "messages.txt": f"{WORDS}\nAnd then?\n",
        "download/test.jsonl": word_problems(3, 4),
    }


def write_samples(texts, save=str.encode):
    """Into the current folder. `save` makes a file's bytes from its text."""
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(save(text))


def model():
    def respond(request):
        answers = {"step": {"output": WORDS}, "measure": {"measures": [{"id": "a", "value": 2}]}}
        answers["judge"] = {"verdict": "pass", "reason": WORDS}
        slot = request.path.rpartition("/")[2]
        return answers.get(slot) or _REPLIES.get(request.body["model"], f"Try {WORDS}.")

    return Endpoint(otherwise=respond)


def run(line, endpoint):
    """`URL` in the line is the endpoint's, and `< FILE` is its input. Nothing is downloaded."""
    line, _, source = line.replace("URL", endpoint.url).partition(" < ")
    typed = io.BytesIO(Path(source).read_bytes() if source else b"")
    # As a process's own streams do, these start in the locale's encoding.
    out, err = (io.TextIOWrapper(io.BytesIO(), "locale") for _ in range(2))
    endpoint.requests.clear()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(typed), "locale"))
        patch.setattr("hornbook._http.listening.serve_until_stopped", _serve_once)
        patch.delattr("hornbook.resources.downloads.Downloads.open")
        patch.setenv("OPENAI_BASE_URL", endpoint.url)
        patch.setenv("HORNBOOK_RESOURCES", "resources")
        patch.delenv("PYODIDE_PYTHON", raising=False)
        status = main(shlex.split(line))
    return Ran(status, _printed(out), _printed(err), endpoint.bodies)


def _serve_once(app, listener, *_):
    """In place of serving until Ctrl-C, answer one request."""
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with TestClient(app, origin, client=("127.0.0.1", 1)) as client:
        body = {"model": "plain", "messages": [{"role": "user", "content": WORDS}]}
        paths = ("/v1/agents/plain/runs", "/v1/chat/completions")
        headers = {"X-Viable-Activity": "sums"}
        # The log's lines differ from run to run.
        with redirect_stdout(io.StringIO()):
            statuses = [client.post(path, json=body, headers=headers).status_code for path in paths]
        assert 200 in statuses, statuses


def _indented(document):
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _printed(stream):
    stream.flush()
    return stream.buffer.getvalue().decode()
