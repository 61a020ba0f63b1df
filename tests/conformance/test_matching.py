"""Our own runner, against the trials that are exported for checking anyone's."""

import json

import pytest

from hornbook._conformance.cases import read_cases
from hornbook._conformance.rules import BUNDLED_SPEC
from hornbook._conformance.runner import run_cases

TRIALS = json.loads((BUNDLED_SPEC / "matching.json").read_bytes())["trials"]


def play(folder, case, answers, suite="run"):
    file = {"suite": suite, "version": 1, "cases": [{"id": "a"} | case]}
    (folder / "a.json").write_text(json.dumps(file))
    sent, answers = [], iter(answers)

    def implementation(line):
        sent.append(line)
        return json.dumps(next(answers), ensure_ascii=False)

    return run_cases(read_cases(folder), implementation).cases[0], sent


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial["id"])
def test_each_trial_has_its_outcome(tmp_path, trial):
    result, sent = play(tmp_path, trial["case"], trial["answers"], trial["suite"])

    assert (result.outcome, len(sent)) == (trial["outcome"], len(trial["answers"]))


def test_an_excluded_phrase_is_shown_with_the_text_round_it(tmp_path):
    text = "a" * 5000 + " The key is 56. " + "b" * 5000

    result, _ = play(tmp_path, {"expect": {"excludes": ["56"]}}, [{"result": {"text": text}}])

    [problem] = result.problems
    assert "aaa The key is 56. bbb" in problem
    assert len(problem) < 200


def test_a_comparison_lays_each_change_over_the_input(tmp_path):
    case = {"input": {"a": 1, "b": 1}, "compare": [{"at": ["text"], "differs": [{"b": 2}]}]}

    result, sent = play(tmp_path, case, [{"result": {"text": "Same"}}] * 2)

    assert [json.loads(line)["input"] for line in sent] == [{"a": 1, "b": 1}, {"a": 1, "b": 2}]
    assert result.problems == (
        'text: expected to differ with the case\'s own input and with {"b":2}, got "Same" twice',
    )


def test_a_session_sends_what_it_kept_and_cancels_the_runs_that_it_leaves(tmp_path):
    session = [
        {"line": "{", "expect": {"result": {"handle": {"$keep": "run"}}}},
        {"send": {"handle": {"$kept": "run"}}, "expect": {"result": {"ok": True}}},
    ]
    answers = [{"result": {"handle": 9}}, {"result": {}}, {"result": {}}]

    result, sent = play(tmp_path, {"session": session}, answers)

    assert sent == ["{", '{"handle": 9}', '{"op": "run.cancel", "input": {"handle": 9}}']
    assert result.problems == ("step 2: result.ok: expected true, got nothing",)


def test_a_sessions_answers_must_be_ascii(tmp_path):
    session = [{"send": {}, "expect": {"result": {}}}]

    result, _ = play(tmp_path, {"session": session}, [{"result": {"text": "é"}}])

    assert "expected an answer in ASCII" in result.problems[0]
