"""The tutorials for hosts, operators and porters, followed in a shell with the installed wheel."""

import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.endpoint import Endpoint
from tests.manual.test_authoring import install
from tests.manual.test_pages import ROOT
from tests.needs import missing

NEXT_STEP = "=== the next step ==="
INSTALLING = r"python3 -m venv \.venv\n\. \.venv/bin/activate\npip install (\.|'\.\[serve\]')\n"
HINT = "What could both be cut into?"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return install(tmp_path_factory.mktemp("venv"))


@pytest.fixture
def follow(programs, tmp_path):
    """Follow a tutorial, and check each output that it shows. Returns what each step printed."""

    def follow(reader, *, needs=(), port=8080):
        found = [shutil.which(program) or missing(f"{program} is not here") for program in needs]
        path = [str(programs), *(str(Path(each).parent) for each in found), os.defpath]
        (tmp_path / "examples").symlink_to(ROOT / "examples")
        with Endpoint(otherwise=model) as endpoint:
            page = (ROOT / "docs" / reader / "tutorial.md").read_text("utf-8")
            page = page.replace("8080", str(port))
            first, *steps = steps_of(page.replace("http://localhost:11434/v1", endpoint.url))
            # The wheel stands in for this step, which would download every library again.
            assert re.fullmatch(INSTALLING, first[1])
            printed = run_in_one_shell(steps, tmp_path, os.pathsep.join(path))
        for (_, _, shown), output in zip(steps, printed, strict=True):
            pieces = [piece for line in shown.splitlines() for piece in line.split("…")]
            assert [piece for piece in pieces if piece not in output] == [], output
        return printed

    return follow


def model(request):
    return "PASS" if request.body["model"] == "qwen3:8b" else HINT


def steps_of(page):
    """Each block's language and code, and the output that is shown after it."""
    return re.findall(r"^```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page, re.M | re.S)


def run_in_one_shell(steps, folder, path):
    commands = [
        code if language == "sh" else f"cat >> host.py <<'END'\n{code}END\npython host.py\n"
        for language, code, _ in steps
    ]
    script = "exec 2>&1\n" + f"echo '{NEXT_STEP}'\n".join(commands) + "wait\n"
    with (
        (folder / "printed").open("w") as output,
        subprocess.Popen(
            ["sh", "-ec", script],
            cwd=folder,
            env={"PATH": path},
            stdout=output,
            start_new_session=True,
        ) as shell,
    ):
        try:
            status = shell.wait(300)
        finally:
            # A step that fails would leave the tutorial's server running.
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = (folder / "printed").read_text("utf-8")
    assert status == 0, printed
    return printed.split(NEXT_STEP)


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
