"""No broken port reaches the level that it breaks."""

import json

import pytest

from hornbook._conformance.cases import read_folder
from hornbook._conformance.levels import all_levels
from hornbook._conformance.runner import run_cases
from hornbook_kernel.operations import door
from hornbook_kernel.operations.table import SUITES, suite_operation
from tests.ports.gallery import GALLERY


@pytest.fixture(scope="module")
def cases():
    # An operation that was first loaded under a port's patch would keep the spoilt function.
    for suite in SUITES:
        suite_operation(suite)
    return [case for case in read_folder(None)[0] if all_levels()["full"].covers(case)]


def likeliest_first(case):
    return not (case.session or case.source.stem.endswith(("-javascript-values", "-text")))


@pytest.mark.parametrize("name", GALLERY)
def test_a_required_case_fails_on_each(cases, monkeypatch, name):
    level, make_port = GALLERY[name]
    required = sorted(filter(all_levels()[level].requires, cases), key=likeliest_first)
    monkeypatch.setattr(door, "DOOR", door.Door())  # A broken port leaves runs behind.
    port = make_port(monkeypatch)

    results = (run_cases([case], port).cases[0] for case in required)
    failure = next((result for result in results if result.outcome == "failed"), None)

    assert failure, f"It passes every case of `{level}`."
    assert "internal_error" not in str(failure.problems)
    monkeypatch.undo()
    again = [case for case in required if case.name == failure.name]
    assert run_cases(again, door.Door().call).passed


@pytest.mark.parametrize(
    "answer", [{"result": {}}, {"error": {"code": "refused", "message": "No."}}], ids=str
)
def test_one_answer_to_everything_passes_no_case(cases, answer):
    report = run_cases(cases, lambda _: json.dumps(answer))

    assert [case.name for case in report.cases if case.outcome == "passed"] == []
