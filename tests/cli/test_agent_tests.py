"""`hornbook test`, `draft-tests` and `calibrate`."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.endpoint import Endpoint, error
from tests.graphs import TUTOR

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "schemas/examples/agent-tests.example.json"
CASES = [{"name": name, "message": name, "rubric": "Helps."} for name in ("good", "bad", "odd")]


def echo_or_judge(request):
    """As the agent, repeat the learner. As the judge, go by what was repeated."""
    asked = request.body["messages"][-1]["content"]
    if request.body["model"] != "j":
        return f"<{asked}>\x07"
    verdicts = {"<good>": "pass", "<bad>": "fail"}
    verdict = next((verdict for reply, verdict in verdicts.items() if reply in asked), "unsure")
    return json.dumps({"verdict": verdict, "reason": "Because\nof that."})


@pytest.fixture
def files(save):
    return save("tutor.json", TUTOR), save("cases.json", CASES)


def test_each_case_gets_a_line_and_any_failure_exits_with_1(hornbook, serve, files):
    serve(otherwise=echo_or_judge)

    ran = hornbook("test", *files, "--judge-model", "j")

    assert (ran.status, ran.err) == (1, "")
    assert ran.out.splitlines() == [
        "PASS  good: Because of that.",
        "FAIL  bad: Because of that.",
        "ERROR odd: The judge's answer held no verdict.",
        "",
        "1 passed, 1 failed, 1 error (judge: j).",
    ]


def test_junit_is_well_formed_whatever_a_model_wrote(hornbook, serve, files):
    serve(otherwise=echo_or_judge)

    hornbook("test", *files, "--judge-model", "j", "--junit", "out.xml")

    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite.find("testcase/failure").text == "<bad>\ufffd"


@pytest.mark.parametrize(
    ("flags", "sent"), [((), None), (("--endpoint-key-env", "OWN"), "Bearer own")]
)
def test_the_judges_key_goes_to_the_judge_alone(hornbook, serve, save, monkeypatch, flags, sent):
    judge = serve(otherwise=echo_or_judge)
    monkeypatch.setenv("OPENAI_API_KEY", "judges")
    monkeypatch.setenv("OWN", "own")

    with Endpoint(otherwise=echo_or_judge) as tested:
        bare = ("--endpoint", tested.url, "--endpoint-model", "e", "--system", "Be kind.", *flags)
        ran = hornbook("test", save("cases.json", CASES[:1]), "--judge-model", "j", *bare)

    assert ran.status == 0
    assert [request.headers["Authorization"] for request in tested.requests] == [sent]
    assert [request.headers["Authorization"] for request in judge.requests] == ["Bearer judges"]
    assert tested.bodies[0]["messages"][0] == {"role": "system", "content": "Be kind."}


def test_a_judge_component_stands_in_for_the_model(hornbook, serve, save, files):
    serve(otherwise=echo_or_judge)
    Path("judge.py").write_text(
        "import json, sys\n"
        "for request in map(json.loads, sys.stdin):\n"
        "    reply = request.get('params', {}).get('arguments', {}).get('reply', '')\n"
        "    said = {'structuredContent': {'verdict': 'pass' if 'good' in reply else 'fail'}}\n"
        "    if 'id' in request:\n"
        "        print(json.dumps({'id': request['id'], 'result': said}), flush=True)\n"
    )
    server = {"command": sys.executable, "args": ["judge.py"]}
    manifest = json.loads((ROOT / "examples/components/mcp.json").read_bytes()) | {
        "slot": "judge",
        "receives": ["reply"],
        "runs": {"kind": "mcp", "entry": "rate", "server": server},
    }

    ran = hornbook("test", *files, "--judge-component", save("judge.json", manifest), "--json")

    assert [r["verdict"] for r in json.loads(ran.out)["results"]] == ["pass", "fail", "fail"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("tutor.json", "cases.json"), "Name a judge"),
        (("cases.json", "--judge-model", "j"), "--endpoint-model"),
        (("tutor.json", "tutor.json", "--judge-model", "j"), "1 to 25 `cases`"),
        (("cases.json", "cases.json", "--judge-model", "j"), "holds no agent"),
        (("tutor.json", "absent.json", "--judge-model", "j"), "absent.json"),
    ],
)
def test_bad_input_is_one_message(hornbook, files, arguments, named):
    ran = hornbook("test", *arguments)

    assert (ran.status, ran.out, named in ran.err) == (1, "", True)


def test_drafts_are_saved_in_a_file_that_fits_the_schema_and_runs(hornbook, serve, files):
    drafts = [CASES[0] | {"kind": "ordinary"}, {"name": "No rubric", "message": "hi"}]
    serve(json.dumps({"cases": drafts}), otherwise=echo_or_judge)
    package = ROOT / "examples/fractions-practice.json"

    ran = hornbook("draft-tests", package, "--model", "m", "--count", "2", "--out", "new.json")

    assert "Draft 2 was left out: `rubric` is required." in ran.err
    assert "asks_for_answer" in ran.err
    schema = json.loads((ROOT / "schemas/agent-tests.schema.json").read_bytes())
    for file in (Path("new.json"), EXAMPLE):
        jsonschema.validate(json.loads(file.read_bytes()), schema)
    assert hornbook("test", files[0], "new.json", "--judge-model", "j").status == 0


@pytest.mark.parametrize("reply", ['{"cases": []}', error(401, "Bad key")])
def test_no_draft_writes_nothing(hornbook, serve, save, reply):
    serve(reply)

    ran = hornbook(
        "draft-tests", save("t.json", {"help": "hint"}), "--model", "m", "--out", "new.json"
    )

    assert (ran.status, Path("new.json").exists()) == (1, False)


def test_a_test_runs_json_is_calibrated_against_labels(hornbook, serve, save, snapshot):
    serve(otherwise=echo_or_judge)
    said = ["good"] * 8 + ["bad"] * 4 + ["odd"]
    cases = [{"name": f"c{i}", "message": text, "rubric": "Helps."} for i, text in enumerate(said)]
    files = save("tutor.json", TUTOR), save("cases.json", cases)
    results = json.loads(hornbook("test", *files, "--judge-model", "j", "--json").out)
    labels = {f"c{i}": "pass" if i in (0, 1, 2, 3, 4, 5, 8) else "fail" for i in range(13)}

    ran = hornbook("calibrate", save("results.json", results), save("labels.json", labels))

    assert "kappa 0.471" in ran.out
    assert ran.out == snapshot
