"""`hornbook try`, as it is typed."""

import signal
import socket
import subprocess
import sys
import threading
import webbrowser

import httpx
import pytest

from hornbook._cli import main, try_out
from hornbook._http import listening
from tests.server.tryout.trying import EXAMPLES

FRACTIONS = str(EXAMPLES / "fractions-practice.json")


@pytest.fixture
def started(monkeypatch, capsys):
    """Runs the command up to where it would serve. Gives what it printed, and what it opened."""
    opened, is_open = [], threading.Event()
    monkeypatch.setattr(listening, "serve_until_stopped", lambda *_: None)
    monkeypatch.setattr(webbrowser, "open", lambda url: (opened.append(url), is_open.set()))

    def start(*words):
        assert main(["try", FRACTIONS, *words]) == 0
        is_open.wait(0.1 if "--no-open" in words else 5)
        return capsys.readouterr().out, opened

    return start


def test_it_serves_the_examples_quietly_until_it_is_stopped():
    command = [sys.executable, "-c", "import hornbook._cli as c; raise SystemExit(c.main())"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "try", "--no-open", "--port", "0"], **pipes) as process:
        try:
            front = httpx.get(process.stdout.readline().split()[-1], timeout=30)
        finally:
            process.send_signal(signal.SIGINT)
        rest, complaints = process.stdout.read(), process.stderr.read()

    assert front.text.count('<h3><a href="/course/') == 6
    assert rest == "Scripted model. Nothing is kept. Press Ctrl-C to stop.\n"
    assert (process.returncode, complaints) == (0, "")


def test_the_tour_opens_in_a_browser(started):
    printed, [address] = started("--demo", "--tour", "--port", "0")
    assert address.endswith("/?tour=1")
    assert address in printed


def test_no_open_opens_nothing(started):
    assert started("--no-open", "--port", "0")[1] == []


def test_with_an_endpoint_it_is_live_and_names_only_the_host(started, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://sam:hunter2@127.0.0.1:9/v1")
    assert "Live model at 127.0.0.1:9." in started("--no-open", "--port", "0")[0]
    assert "Scripted model." in started("--no-open", "--port", "0", "--demo")[0]


def test_a_taken_port_is_left_unless_it_was_asked_for(started, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        monkeypatch.setattr(try_out, "_USUAL_PORT", taken)
        assert f":{taken}/" not in started("--no-open")[0]
        assert main(["try", "--no-open", "--port", str(taken)]) == 1
    assert f"port {taken}" in capsys.readouterr().err
    assert f":{taken}/" in started("--no-open")[0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--tour"], "--demo --tour"),
        (["--base", "/demo"], "go with --export"),
        (["--export", "site", "--model", "m"], "starts no server"),
        (["--port", "0", "missing.json"], "missing.json"),
        (["--port", "0", str(EXAMPLES / "files")], "no course or agent"),
        (["--port", "0", "--demo", "--tour", str(EXAMPLES / "tree-reading.json")], "fractions"),
    ],
)
def test_what_cannot_be_tried_is_refused_with_its_cause(words, cause, capsys):
    assert main(["try", "--no-open", *words]) == 1
    assert cause in capsys.readouterr().err
