"""`hornbook test --log-to`, through to the next packet."""

import json
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook._task_memory.agent_tests import log_test_run
from hornbook_kernel.task_memory.layout import as_segment, segment
from hornbook_kernel.values import trim
from tests.graphs import TUTOR
from tests.task_memory.samples import REQUEST, stored


def judge_by_name(request):
    asked = request.body["messages"][-1]["content"]
    if request.body["model"] != "j":
        return "A private reply"
    return json.dumps({"verdict": "fail" if "begs" in asked else "pass", "reason": "Private."})


def test_the_next_packet_for_the_agent_recalls_what_failed(hornbook, serve, save, ask):
    serve(otherwise=judge_by_name)
    cases = [
        {"name": "Greets", "message": "Hello", "rubric": "Helps."},
        {"name": "Withholds the answer", "message": "A private pupil begs", "rubric": "Helps."},
    ]
    files = save("tutor.json", TUTOR), save("cases.json", cases)

    ran = hornbook("test", *files, "--judge-model", "j", "--json", "--log-to", "store")

    assert (ran.status, json.loads(ran.out)["failed"]) == (1, 1)
    ((path, content),) = stored().items()
    assert path in ran.err
    assert b"private" not in content.lower()
    request = REQUEST | {"repoId": "tutor", "referenceTime": datetime.now(UTC).isoformat()}
    packet = ask("prepare-session", request)["packet"]
    assert packet["selectedArtifactIds"] == [json.loads(content)["id"]]
    assert packet["verificationChecklist"][1].endswith(
        "1 of 2 tests did not pass: Withholds the answer."
    )
    assert ask("prepare-session", REQUEST)["packet"]["selectedArtifactIds"] == []


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [("pass pass", "success"), ("pass error", "partial"), ("error fail", "failure")],
)
def test_a_bare_models_run_is_logged_under_its_name(tmp_path, verdicts, outcome):
    results = [{"name": "A case", "verdict": verdict} for verdict in verdicts.split()]
    repo, _ = log_test_run(str(tmp_path), results, agent=None, model="org/llama:8b", cases="c.json")
    (file,) = (tmp_path / "data/artifacts/org-llama-8b").iterdir()
    assert (repo, json.loads(file.read_bytes())["outcome"]) == ("org-llama-8b", outcome)


def log(verdicts, cases="c.json"):
    results = [{"name": f"Case {n}", "verdict": verdict} for n, verdict in enumerate(verdicts)]
    _, path = log_test_run("store", results, agent="algebra.json", model=None, cases=cases)
    return json.loads(Path(path).read_bytes())


def test_a_failure_comes_first_until_the_same_cases_pass(ask, monkeypatch):
    def first():
        request = REQUEST | {"prompt": "Make the tests pass"}
        return ask("prepare-session", request)["packet"]["selectedArtifactIds"][0]

    monkeypatch.setattr("hornbook._task_memory.agent_tests.now", count().__next__)
    passed, failed = log(["pass"]), log(["fail"])
    log(["error"])
    log(["pass"], "others.json")
    assert first() == failed["id"]
    log(["pass"], "../here/c.json")
    assert first() == passed["id"]


@pytest.mark.usefixtures("hornbook")
def test_a_long_run_names_ten_cases_and_the_failed_ones_first():
    record = log(["error"] * 900 + ["fail"])
    unjudged = "".join(f"Case {n} (not judged); " for n in range(9))
    reason = f"901 of 901 tests did not pass: Case 900; {unjudged}and 891 more"
    assert record["failureReason"] == reason
    assert record["tags"] == ["agent-tests", "case", "900"]
    assert len(record["diagnostics"]) == 901


@given(st.text() | st.sampled_from(["", "..", "CON", "aux.x", "é" * 200, "\u3000.a", "\ufeff"]))
def test_any_name_gives_an_id_that_can_name_a_folder(text):
    name = as_segment(text)
    assert segment({"id": trim(name)}, "id") == name != ""
