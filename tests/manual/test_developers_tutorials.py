"""The tutorials for hosts, operators and porters, followed in a shell with the installed wheel."""

import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from tests.endpoint import Endpoint
from tests.manual.test_pages import ROOT
from tests.manual.tutorials import run_in_one_shell, steps_of, tutorial_for
from tests.needs import missing

INSTALLING = r"python3 -m venv \.venv\n\. \.venv/bin/activate\npip install (\.|'\.\[serve\]')\n"
HINT = "What could both be cut into?"


@pytest.fixture
def follow(installed, tmp_path):
    """Follow a tutorial, and check each output that it shows. Returns what each step printed."""

    def follow(reader, *, needs=(), port=8080):
        found = [shutil.which(program) or missing(f"{program} is not here") for program in needs]
        path = [str(installed), *(str(Path(each).parent) for each in found), os.defpath]
        (tmp_path / "examples").symlink_to(ROOT / "examples")
        with Endpoint(otherwise=model) as endpoint:
            page = tutorial_for(reader).replace("8080", str(port))
            first, *steps = steps_of(page.replace("http://localhost:11434/v1", endpoint.url))
            # The wheel stands in for this step, which would download every library again.
            assert re.fullmatch(INSTALLING, first.code)
            printed = run_in_one_shell(steps, tmp_path, {"PATH": os.pathsep.join(path)})
        for step, output in zip(steps, printed, strict=True):
            pieces = [piece for line in step.shown.splitlines() for piece in line.split("…")]
            assert [piece for piece in pieces if piece not in output] == [], output
        return printed

    return follow


def model(request):
    return "PASS" if request.body["model"] == "qwen3:8b" else HINT


def test_the_hosts_tutorial_ends_with_a_real_models_reviewed_reply(follow):
    assert follow("hosts")[-1].endswith(f"passed {HINT}\n")


def test_the_operators_tutorial_serves_turns_and_logs_none_of_their_words(follow, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    follow("operators", needs=["curl"], port=port)

    log = (tmp_path / "server.log").read_text("utf-8")
    assert log.count('"status": 200') == 3
    assert [words for words in ("my dad", "learner-7", HINT) if words in log] == []


def test_the_porters_tutorial_ends_with_a_claim(follow, tmp_path):
    follow("porters", needs=["node"])

    assert '"verdicts"' in (tmp_path / "claim.json").read_text("utf-8")
    assert "verdicts" in (tmp_path / "badge.svg").read_text("utf-8")
