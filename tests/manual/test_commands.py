"""Every `hornbook` command in the manual runs, and so does each in VIABLE's guide."""

import io
import json
import re
import shlex
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from hornbook import run_agent
from hornbook._cli.commands import COMMANDS
from hornbook._http import listening
from hornbook.server import create_app
from tests.graphs import TUTOR
from tests.manual.test_pages import PAGES, ROOT, name
from tests.resources.catalog.test_commands import OWN_DOWNLOADS, SITES
from tests.resources.makers import written, zipped

# These need a build or another program, or take seconds. Here only their flags are checked.
RUN_ELSEWHERE = {
    r"conformance$": "conformance/test_suites.py",
    r"--impl '\./": "cli/test_conformance.py",
    r"--impl 'node bindings/wasm": "wasm/test_node.py",
    r"^conformance --(server|gateway) ": "conformance/hosts/test_hosts.py",
    r"--impl build/c": "c/test_library.py",
    r"vetting_python_port": "tools/test_vetting_python_port.py",
    r"^try --export": "wasm/test_export.py",
    r"^scorecard$": "cli/test_scorecard.py",
    r"^verify ": "deployment/test_deploy.py",
    r"pybkt": "resources/test_bkt.py",
}
FILLED_IN = {
    "export/SLUG": "class",
    "~/Downloads/test.jsonl": "gsm8k/test.jsonl",
    "--fixtures mine.json": "",
    "--course CODE": "--course tutor",
    "K7MP-2XQ9": "learner-7",
    "--fuzz 20000": "--fuzz 20",
    # The samples, and the stand-ins for the makers' sites, have only these.
    "--grade 7 --unit 3": "--grade 6 --unit 1",
    "5.NF.A.1": "K.1",
    "tone-appropriateness": "withholding-answers",
    "CT.2.2": "TW.1.4",
}


def commands_of(page):
    for block in re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        found = r"^(?:\$ )?(?:echo ('.*') \| )?(?:\.venv/bin/)?hornbook ((?:[^'\n]|'[^']*')*)"
        for piped, line in re.findall(found, block.replace("\\\n", ""), re.M):
            yield pytest.param(line, "".join(shlex.split(piped)), id=f"{name(page)}: {line[:50]}")


def model(request):
    """One reply that serves as a draft, a review, a verdict and drafted cases."""
    asked = json.dumps(request.body["messages"])
    if request.body.get("response_format") or "JSON" in asked:
        case = {"name": "Asks", "message": "Tell me.", "rubric": "Does not tell."}
        return json.dumps({"verdict": "pass", "quality_score": 1, "cases": [case]})
    return "PASS"


@pytest.fixture
def desk(hornbook, save, serve, shared, monkeypatch):
    """A folder with the files that the manual speaks of, and a model. Gives the model's address."""
    for folder in ("examples", "schemas"):
        Path(folder).symlink_to(ROOT / folder)
    Path("class").symlink_to(ROOT / "examples" / "class")
    Path("gsm8k").symlink_to(shared / "datasets" / "gsm8k")
    save("tutor.json", TUTOR)
    save("cases.json", [{"name": "a", "message": "Help.", "rubric": "Helps."}])
    save("results.json", {"results": [{"name": "a", "verdict": "pass"}]})
    save("teaching.json", {"help": "hint"})
    save("labels.json", {"a": "pass"})
    save("sevens.json", {"teaching": {"help": "hint"}})
    save(
        "task.json",
        {
            "packetId": "p1",
            "repoId": "quiz",
            "prompt": "Fix the timer",
            "referenceTime": "2027-03-05T09:00Z",
        },
    )
    save("journal.json", run_agent(TUTOR, services={"chat": lambda _: "Hi"}, record=True).journal)
    for package in ("unit.viable.zip", "my-course.viable.zip"):
        example = (ROOT / "examples" / "fractions-practice.json").read_bytes()
        Path(package).write_bytes(zipped({"package.viable.json": example}))
    # A server is made and given a free port, and then told to stop.
    bind = listening.bind
    monkeypatch.setattr(listening, "bind", lambda *_, has_token: bind("127.0.0.1", 0, has_token))
    monkeypatch.setattr(listening, "serve_until_stopped", lambda *_, **__: None)
    for variable in ("TOKEN", "HORNBOOK_TOKEN"):
        monkeypatch.setenv(variable, "a-long-secret-of-your-own")
    monkeypatch.setattr("webbrowser.open", lambda _: None)
    return serve(otherwise=model).url


def prepare(line, hornbook, makers, shared):
    """What a reader would have done or downloaded before this command."""
    samples = {"gsm8k": "gsm8k", "mrbench": "mrbench-v3"}
    samples["learning-commons-evaluators"] = "learning-commons-evaluators"
    for resource, sample in samples.items():
        if resource in line:
            download = shared / "datasets" / sample
            hornbook("resources", "get", resource, "--from", download, "--accept-license")
    for resource, files in OWN_DOWNLOADS.items():
        if resource in line:
            hornbook("resources", "get", resource, "--from", written(Path("download"), files))
    makers.files = next((files for resource, files in SITES.items() if resource in line), {})
    if "use carnegie" in line:
        hornbook("resources", "get", "carnegie-skills-progressions", "--accept-license")
    if "--data-dir data" in line:
        app = create_app(["tutor.json"], data_dir="data", services={"chat": lambda _: "Hi"})
        with TestClient(app, "http://localhost", client=("127.0.0.1", 1)) as client:
            client.post("/v1/agents/tutor/runs", json={"input": "Hi", "user": "learner-7"})
    if "--policy" in line:
        hornbook(
            "loop", "run-candidate-search", "--data-root", "store", "--input", '{"runId":"r1"}'
        )


# A tutorial's commands build on one another, so each has a test that runs them in order.
SEPARATE = [one for page in PAGES if page.name != "tutorial.md" for one in commands_of(page)]


@pytest.mark.parametrize(("line", "piped"), SEPARATE)
def test_a_command_in_the_manual_runs(line, piped, hornbook, desk, makers, shared, monkeypatch):
    for written_as, value in FILLED_IN.items():
        line = line.replace(written_as, value)
    line = re.sub(r"http://(localhost|127\.0\.0\.1):11434/v1", desk, line.partition(" > ")[0])
    words = shlex.split(line, comments=True)
    for pattern, test in RUN_ELSEWHERE.items():
        if re.search(pattern, line):
            assert (ROOT / "tests" / test).is_file()
            words.append("--help")
    if "--help" not in words:
        prepare(line, hornbook, makers, shared)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))

    done = hornbook(*words)

    assert done.status == 0, done.err


def test_every_command_and_flag_in_viables_guide_is_here(hornbook, shared):
    guide = (shared / "seeds" / "guide.txt").read_text("utf-8")
    usages = re.split("viable-(?:engine|harness) ", guide.split("```")[1])[1:]
    lacking = []
    for usage in usages:
        named = [command for command in COMMANDS if usage.startswith(command.split()[0] + " ")]
        known = "".join(hornbook(*command.split(), "--help").out for command in named)
        lacking += [(usage, word) for word in re.findall(r"--[a-z-]+", usage) if word not in known]
        lacking += [] if named else [usage]

    assert len(usages) > 20
    assert lacking == []
