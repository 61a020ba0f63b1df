"""The runner, against implementations that give whatever answer a test needs."""

import json

import pytest

from hornbook._conformance.cases import read_cases
from hornbook._conformance.runner import run_cases
from hornbook_kernel.errors import HornbookError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "suites").mkdir()
    return tmp_path / "suites"


def write(path, *cases, suite="run"):
    path.write_text(json.dumps({"suite": suite, "version": 1, "cases": cases}))


@pytest.fixture
def judge(folder):
    def run(expect, answer, suite="run", known=()):
        write(folder / "a.json", {"id": "a", "expect": expect}, suite=suite)
        return run_cases(read_cases(folder), lambda _: json.dumps(answer), known)

    return run


@pytest.mark.parametrize(
    ("expect", "result"),
    [
        ({}, {"a": 1}),
        ({"a": 0.3}, {"a": 0.1 + 0.2}),
        ({"a": 1}, {"a": 1.0}),
        ({"a": None, "b": {"c": None}}, {"a": None, "b": {}}),
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}]}),
        ({"includes": ["b"], "excludes": ["B"]}, {"text": "abc"}),
        ({"excludes": ["1"]}, {"text": 1}),
        ({"a": {"includes": ["x"]}}, {"a": {"includes": ["x"]}}),
    ],
)
def test_these_match(judge, expect, result):
    assert judge(expect, {"result": result}).passed


@pytest.mark.parametrize(
    ("expect", "result", "problem"),
    [
        ({"a": 1}, {"a": 1.00000001}, "a: expected 1, got 1.00000001"),
        ({"a": 1}, {"a": True}, "a: expected 1, got true"),
        ({"a": True}, {"a": 1}, "a: expected true, got 1"),
        ({"a": "1"}, {"a": 1}, 'a: expected "1", got 1'),
        ({"a": False}, {}, "a: expected false, got nothing"),
        ({"a": None}, {"a": 0}, "a: expected null, got 0"),
        ({"a": {}}, {"a": []}, "a: expected {}, got []"),
        ({"a": [1]}, {"a": [1, 2]}, "a: expected a list of 1, [1], got a list of 2, [1,2]"),
        ({"a": [0, {"b": 1}]}, {"a": [0, {"b": 2}]}, "a[1].b: expected 1, got 2"),
        ({"includes": ["B"]}, {"text": "abc"}, 'text: expected to include "B", got "abc"'),
        ({"excludes": ["b"]}, {"text": "abc"}, 'text: expected to exclude "b", got "abc"'),
        ({"error": True}, {"value": 3}, "error: expected true, got nothing"),
    ],
)
def test_a_failure_shows_the_path_and_both_values(judge, expect, result, problem):
    report = judge(expect, {"result": result})
    assert not report.passed
    assert report.cases[0].problems == (problem,)


def test_an_expressions_object_has_exactly_the_keys_expected(judge):
    answer = {"result": {"value": [{"b": None}], "other": 1}}
    assert judge({"value": [{"b": None}]}, answer, "expressions").passed
    assert judge({"value": [{"a": None}]}, answer, "expressions").cases[0].problems == (
        "value[0].a: expected null, got nothing",
        "value[0].b: expected nothing, got null",
    )


@pytest.mark.parametrize(
    ("expect", "code", "outcome"),
    [
        ({"error": True}, "limit_exceeded", "passed"),
        ({"error": True, "code": "limit_exceeded"}, "limit_exceeded", "passed"),
        ({"error": True, "code": "invalid_graph"}, "limit_exceeded", "failed"),
        ({"excludes": ["key"]}, "limit_exceeded", "failed"),
        ({"error": True}, "bad_request", "failed"),
        ({"error": True, "code": "internal_error"}, "internal_error", "failed"),
        ({"error": True}, "unknown_operation", "unsupported"),
    ],
)
def test_only_a_refusal_by_the_operation_is_an_expected_error(judge, expect, code, outcome):
    assert judge(expect, {"error": {"code": code, "message": "No."}}).cases[0].outcome == outcome


@pytest.mark.parametrize("answer", [[], {}, {"result": 3}, {"error": True}, {"error": {}}])
def test_an_answer_out_of_shape_fails_its_case(judge, answer):
    assert judge({}, answer).cases[0].outcome == "failed"


def test_a_known_failure_must_fail(judge):
    assert judge({"a": 1}, {"result": {}}, known=["run/a"]).passed
    assert not judge({}, {"result": {}}, known=["run/a"]).passed
    assert not judge({"a": 1}, {"result": {}}, known=["graph/a"]).passed


def requests_for(folder):
    sent = []
    report = run_cases(read_cases(folder), lambda line: sent.append(line) or '{"result": {}}')
    return sent, report


def test_numbers_are_sent_as_they_were_spelt(folder):
    spelt = '{"n": [1.0, -0.0, 1e999, -1e999], "t": "\\"Infinity"}'
    (folder / "a.json").write_text(
        f'{{"suite": "run", "version": 1, "cases": [{{"id": "a", "input": {spelt}}}]}}'
    )
    assert requests_for(folder)[0] == [f'{{"op": "run", "input": {spelt}}}']


def test_a_file_under_the_folders_parent_becomes_the_document(folder):
    (folder.parent / "agent.json").write_text("[1]")
    names = ["agent.json", "gone.json", "suites/../agent.json", str(folder.parent / "agent.json")]
    write(folder / "a.json", *({"id": n, "input": {"kind": "agent", "file": n}} for n in names))
    sent, report = requests_for(folder)
    assert [json.loads(line)["input"] for line in sent] == [{"kind": "agent", "document": [1]}]
    assert [case.outcome for case in report.cases] == ["passed", "failed", "failed", "failed"]


def test_a_suite_is_gathered_from_the_folders_own_visible_files(folder):
    (folder / "below").mkdir()
    for name in ("b.json", "a.json", "._a.json", "a.txt", "below/c.json"):
        write(folder / name, {"id": name})
    assert [case.name for case in read_cases(folder)] == ["run/a.json", "run/b.json"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"suite": None}, "$.suite"),
        ({"version": 2}, "$.version"),
        ({"version": True}, "$.version"),
        ({"cases": None}, "$.cases"),
        ({"cases": [{}]}, "$.cases[0].id"),
        ({"cases": [{"id": "a", "expect": {"includes": "x"}}]}, "$.cases[0].expect.includes"),
    ],
)
def test_a_malformed_file_is_refused_by_name_and_place(folder, change, place):
    (folder / "a.json").write_text(json.dumps({"suite": "run", "version": 1, "cases": []} | change))
    with pytest.raises(HornbookError) as refusal:
        read_cases(folder)
    assert f"a.json: `{place}`" in str(refusal.value)
