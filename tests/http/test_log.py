"""A host that mounts the app decides where its log goes."""

import json
import subprocess
import sys

import pytest

from tests.graphs import TUTOR

HOST = """
import logging, logging.config, sys
from starlette.testclient import TestClient
from hornbook.server import create_app

{before}
app = create_app([sys.argv[1]], services={{"chat": lambda _: "A giraffe."}})
{after}
with TestClient(app, "http://localhost", client=("127.0.0.1", 1)) as client:
    streamed = client.post("/v1/agents/tutor/runs", json={{"input": "Hi", "stream": True}})
    assert "giraffe" in streamed.text
logging.getLogger("hornbook.server.turns").warning("A warning.")
"""
TO_A_FILE = """logging.config.dictConfig({
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"own": {"format": "%(name)s %(levelname)s"}},
    "handlers": {"file": {"class": "logging.FileHandler", "filename": "log", "formatter": "own"}},
    "loggers": {"hornbook": {"handlers": ["file"]}},
})"""


@pytest.fixture
def host(tmp_path):
    (tmp_path / "tutor.agent.json").write_text(json.dumps(TUTOR))

    def run(before="", after=""):
        command = [sys.executable, "-c", HOST.format(before=before, after=after), tmp_path]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    return run


def test_by_default_a_run_is_a_line_on_standard_output_and_a_warning_is_not(host):
    ran = host()

    assert json.loads(ran.stdout)["status"] == 200
    assert ran.stderr.splitlines()[-1] == "A warning."


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_hosts_handler_takes_the_place_of_the_standard_streams(host, tmp_path, when):
    ran = host(**{when: TO_A_FILE})

    logged = (tmp_path / "log").read_text().splitlines()
    assert logged == ["hornbook.requests INFO", "hornbook.server.turns WARNING"]
    assert (ran.stdout, "A warning." in ran.stderr) == ("", False)


def test_a_host_that_logs_everything_gets_no_words_of_a_stream(host):
    ran = host(
        "logging.basicConfig(level='DEBUG')\n"
        "logging.getLogger('hornbook').addHandler(logging.NullHandler())"
    )

    assert "INFO:hornbook.requests:{" in ran.stderr
    assert "DEBUG:" in ran.stderr
    assert "giraffe" not in ran.stdout + ran.stderr
