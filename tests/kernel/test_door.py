"""The JSON door: any request gets one answer, and live runs are driven by handle."""

import json
from collections import defaultdict
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hornbook_kernel
from hornbook._conformance.cases import read_cases
from hornbook._conformance.fuzzing.dictionary import Dictionary, terms_of
from hornbook._conformance.fuzzing.edits import Editor, edits_for
from hornbook._conformance.fuzzing.members import members, replace_at
from hornbook_kernel.operations.door import Door
from hornbook_kernel.operations.table import SUITES
from tests.graphs import CHECKED_TUTOR, CONTEXT, TUTOR


@pytest.fixture
def call():
    door = Door()
    return lambda op, /, **input: json.loads(door.call(json.dumps({"op": op, "input": input})))


def start(call, document=TUTOR, **input):
    return call("run.start", document=document, now=1000, **input)["result"]


def test_the_id_is_echoed_and_the_answer_is_ascii():
    request = '{"id": [7], "op": "expressions", "input": {"expression": "[\'é\', 0/0]"}}'

    assert hornbook_kernel.call(request) == '{"id":[7],"result":{"value":["\\u00e9",null]}}'


@pytest.mark.parametrize(
    ("request_text", "code"),
    [
        ("{", "bad_request"),
        ("[]", "bad_request"),
        ('{"op": "run.start", "input": {"now": 0, "histroy": []}}', "bad_request"),
        ('{"op": "dance"}', "unknown_operation"),
        ("[" * 100_000, "limit_exceeded"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_request_is_a_coded_error(request_text, code):
    assert json.loads(hornbook_kernel.call(request_text))["error"]["code"] == code


@given(st.binary() | st.text())
def test_any_line_gets_one_answer(line):
    assert json.loads(hornbook_kernel.call(line))["error"]["code"] != "internal_error"


@pytest.fixture(scope="module")
def cases():
    by_suite = defaultdict(list)
    for case in read_cases(Path(__file__).parents[2] / "conformance"):
        if not any(rule.startswith("VAL-") for rule in case.rules):  # The limits' cases are slow.
            by_suite[case.suite].append(case)
    return by_suite


@pytest.mark.parametrize("suite", SUITES)
def test_no_change_to_a_cases_input_finds_a_fault_of_ours(call, cases, suite):
    random, own = Random(1), cases[suite]
    dictionary = Dictionary(own, (case.input for case in own))
    for case in random.choices(own, k=150):
        changed = case.input
        for _ in range(random.randint(1, 3)):
            if found := members(changed):
                route, field, value = random.choice(found)
                editor = Editor(random, field, dictionary, terms_of(case.rules))
                changed = replace_at(changed, route, random.choice(edits_for(value))(editor, value))

        assert call(suite, **changed).get("error", {}).get("code") != "internal_error", changed


def test_every_described_operation_exists(call):
    for operation in call("describe")["result"]["operations"]:
        code = call(operation).get("error", {}).get("code")
        assert code not in ("unknown_operation", "internal_error"), operation


def test_a_live_run_streams_and_then_ends(call):
    begun = start(call, stream=True)
    handle, request = begun["handle"], begun["requests"][0]["id"]

    piece = call("run.answer", handle=handle, request=request, delta="Hi ")["result"]
    end = call("run.answer", handle=handle, request=request, answer="Hi you", now=1250)["result"]

    assert (piece["events"][0]["text"], piece["requests"], piece["result"]) == ("Hi ", [], None)
    assert end["result"]["output"]["text"] == "Hi you"
    assert end["result"]["steps"][0]["durationMs"] == 250
    assert call("run.cancel", handle=handle)["error"]["code"] == "unknown_run"


def test_a_refused_answer_changes_nothing(call):
    handle = start(call, CHECKED_TUTOR, context=CONTEXT)["handle"]
    call("run.answer", handle=handle, request=1, answer="Try thirds.", now=1000)

    refused = [
        call("run.answer", handle=handle, request=1, answer="Again", now=1000),
        call("run.answer", handle=handle, request=9, answer="PASS", now=1000),
        call("run.answer", handle=handle, request=2, answer="PASS"),
        call("run.answer", handle=handle, request=2, now=1000),
    ]
    end = call("run.answer", handle=handle, request=2, answer="PASS", now=1000)["result"]["result"]

    assert [r["error"]["code"] for r in refused] == ["unknown_request"] * 2 + ["bad_request"] * 2
    assert (end["output"]["text"], end["review"]) == ("Try thirds.", "passed")


def test_cancelling_a_review_delivers_nothing(call):
    handle = start(call, CHECKED_TUTOR, context=CONTEXT)["handle"]
    call("run.answer", handle=handle, request=1, answer="A draft.", now=1000)

    progress = call("run.cancel", handle=handle)["result"]

    assert (progress["result"]["status"], progress["events"]) == ("cancelled", [])
    assert "output" not in progress["result"]


def test_the_table_of_live_runs_is_bounded_and_freed(call):
    handles = [start(call)["handle"] for _ in range(256)]

    assert call("run.start", document=TUTOR, now=0)["error"]["code"] == "too_many_runs"
    call("run.cancel", handle=handles[0])
    assert start(call)["handle"] not in handles


def test_a_check_is_driven_like_a_run(call):
    begun = call("run.start", job="check", reply="Try thirds.", model="m", now=0)["result"]

    end = call("run.answer", handle=begun["handle"], request=1, answer="PASS", now=5)["result"]

    assert (begun["requests"][0]["purpose"], end["result"]["outcome"]) == ("review", "passed")


def recorded(call, *answers):
    progress = start(call, CHECKED_TUTOR, context=CONTEXT, record=True)
    for number, answer in enumerate(answers, 1):
        said = {"handle": progress["handle"], "request": number, "now": 1000 + 7 * number}
        progress = call("run.answer", answer=answer, **said)["result"]
    return progress


def test_a_whole_journal_gives_the_same_result(call):
    first = recorded(call, "Try thirds.", "PASS")

    again = call("run.start", journal=first["journal"])["result"]

    assert json.dumps(again["result"]) == json.dumps(first["result"])
    assert "differences" not in again


def test_a_partial_journal_resumes_at_the_open_request(call):
    first = recorded(call, "Try thirds.")

    assert call("run.start", journal=first["journal"])["result"]["requests"] == first["requests"]


def test_changed_wording_is_reported_and_a_changed_model_stops_a_replay(call):
    journal = recorded(call, "Try thirds.", "PASS")["journal"]

    reworded = call("run.start", journal=journal, teaching={"help": "hint"})["result"]
    diverged = call("run.start", journal=journal, models={"reviewer": "other"})["error"]

    assert reworded["result"]["review"] == "passed"
    assert "`messages`" in reworded["differences"][0]
    assert (diverged["code"], diverged["message"][:9]) == ("replay_diverged", "Request 2")
