"""Our own hosts, started as the guide says, reach their levels. Hosts broken on purpose do not."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from hornbook._cli import main
from hornbook._conformance.cases import HOST_SUITES, read_folder
from hornbook._conformance.hosts.driver import connect
from hornbook._conformance.hosts.model import Script, serve_model
from hornbook._conformance.runner import run_conformance
from tests.ports.broken_hosts import FAULTS, Call, standing_before

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs/porters/checking-hosts.md").read_text("utf-8").replace("\\\n", "")
COMMANDS = {"agent_api": "serve", "gateway_api": "gateway"}
RUN_HORNBOOK = "import sys; from hornbook._cli import main; sys.exit(main())"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def model_port():
    return free_port()


@contextmanager
def started(suite, folder, model_port, *flags):
    """Run the guide's own lines, on free ports."""
    guide, port = GUIDE.replace(":8399/", f":{model_port}/"), free_port()
    exported = " ".join(re.findall(r"^export (.*)", guide, re.M))
    variables = dict(pair.split("=") for pair in exported.split())
    [line] = re.findall(rf"^hornbook ({COMMANDS[suite]} .*)", guide, re.M)
    words = shlex.split(line.replace("$OPENAI_BASE_URL", variables["OPENAI_BASE_URL"]))
    (folder / "spec").symlink_to(ROOT / "spec")
    command = [sys.executable, "-c", RUN_HORNBOOK, *words, "--port", str(port), *flags]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | variables, stdout=subprocess.DEVNULL
    ) as host:
        try:
            with connect(url := f"http://127.0.0.1:{port}", model_port, timeout=60):
                pass
            yield url
        finally:
            host.kill()


@pytest.fixture(scope="module")
def hosts(tmp_path_factory, model_port):
    with (
        started("agent_api", tmp_path_factory.mktemp("server"), model_port) as server,
        started("gateway_api", tmp_path_factory.mktemp("gateway"), model_port) as gateway,
    ):
        yield {"agent_api": server, "gateway_api": gateway}


@pytest.fixture
def check(capsys, model_port):
    def run(suite, url, *flags):
        where = [HOST_SUITES[suite], url, "--model-port", str(model_port)]
        status = main(["conformance", *where, "--timeout", "30", "--json", *map(str, flags)])
        return status, json.loads(capsys.readouterr().out)

    return run


def problems(report):
    return {case["id"]: case["problems"] for case in report["cases"] if case["problems"]}


@pytest.mark.parametrize(("suite", "level"), [("agent_api", "server"), ("gateway_api", "gateway")])
def test_our_host_reaches_its_level_and_no_other(suite, level, hosts, check, tmp_path):
    claim = tmp_path / "claim.json"

    status, report = check(suite, hosts[suite], "--require", level, "--claim", claim)

    assert (problems(report), status) == ({}, 0)
    assert len(report["cases"]) == sum(case.suite == suite for case in read_folder(None)[0])
    assert json.loads(claim.read_bytes())["levels"] == [level]


@pytest.mark.parametrize(
    ("suite", "rule", "fault"), FAULTS, ids=[f"{rule}-{f.__name__}" for _, rule, f in FAULTS]
)
def test_a_broken_host_fails_the_rule_that_it_breaks(suite, rule, fault, hosts, check, model_port):
    with standing_before(hosts[suite], f"http://127.0.0.1:{model_port}/v1", fault) as url:
        status, report = check(suite, url, "--rule", rule)

    assert status == 1
    assert any(": expected " in line for lines in problems(report).values() for line in lines)


@pytest.mark.parametrize("suite", COMMANDS)
def test_standing_before_a_host_is_no_fault_by_itself(suite, hosts, check):
    rules = [f"--rule={rule}" for name, rule, _ in FAULTS if name == suite]

    with standing_before(hosts[suite], "", Call.forward) as url:
        status, report = check(suite, url, *rules)

    assert (problems(report), status) == ({}, 0)


def test_a_gateway_with_lax_settings_is_refused(check, tmp_path, model_port):
    lax = ["--on-unverified", "pass", "--json-replies", "relay", "--tool-calls", "relay"]

    with started("gateway_api", tmp_path, model_port, *lax) as url:
        _, report = check("gateway_api", f"{url}/v1", "--rule", "PROXY-1[12]")

    broken = {"failed-draft-is-withheld", "reviewer-down", "json-is-reviewed"}
    assert problems(report).keys() >= broken | {"tool-call-is-reviewed"}


def test_a_host_that_hangs_is_given_up_on(capsys, model_port):
    def hangs(_):
        time.sleep(3)
        return httpx.Response(200)

    with serve_model(0) as other, standing_before(other.url, "", hangs) as url:
        flags = ["--server", url, "--model-port", str(model_port), "--timeout", "0.5"]
        assert main(["conformance", *flags]) == 1

    printed = capsys.readouterr()
    assert printed.out.count("did not finish its answer within 0.5 s") == 5
    assert "the host kept leaving requests unanswered" in printed.out
    assert "never called the scripted model" in printed.err


def test_a_host_that_is_not_there_is_named(capsys, model_port):
    url = f"http://127.0.0.1:{free_port()}"
    flags = ["--gateway", url, "--model-port", str(model_port), "--timeout", "0.2"]

    assert main(["conformance", *flags]) == 1
    assert f"Nothing answered at {url}" in capsys.readouterr().err


def test_a_port_for_the_model_that_is_taken_is_named(capsys):
    with serve_model(0) as taken:
        port = str(taken.server_address[1])
        assert main(["conformance", "--server", taken.url, "--model-port", port]) == 1

    assert f"cannot listen on port {port}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("agent_api", "needs --server URL"),
        ("--require gateway", "needs --gateway URL"),
        ("--server x --level gateway", "needs --gateway URL"),
        ("--server x --require vetting", "is for ports"),
        ("--server x --gateway y", "It tests one host"),
        ("--server x --impl port", "It tests one host"),
        ("--server localhost:8080", "is not an address"),
    ],
)
def test_flags_that_cannot_go_together_are_refused(capsys, flags, complaint):
    assert main(["conformance", *flags.split()]) == 1
    assert complaint in capsys.readouterr().err


def test_no_case_of_a_hosts_is_put_to_a_port():
    with pytest.raises(Exception, match="needs --gateway URL"):
        run_conformance("gateway_api")


def test_the_model_reads_a_body_that_comes_in_chunks():
    with serve_model(0) as model:
        model.script = Script({"writer": ["One.", "Two."]})
        said = [
            httpx.post(
                f"{model.url}/chat/completions",
                content=iter([b'{"model": ', b'"writer"}']),
                trust_env=False,
            ).json()["choices"][0]["message"]["content"]
            for _ in range(3)
        ]

    assert said == ["One.", "Two.", "Two."]
