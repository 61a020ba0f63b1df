"""A host that calls its own model gets the brief that every other host uses."""

import json

import pytest

import hornbook
from hornbook._cli import main
from hornbook.testing import ScriptedModel
from tests.graphs import graph, step

LADDER = {"goal": "Subtract.", "help": "step_up", "ladder": True}
PROBLEM = {"question": "What is 52 - 28?", "answer_key": "24"}
HISTORY = [{"role": "user", "content": "30"}, {"role": "assistant", "content": "How?"}]
PLAIN = graph(
    step("tutor", "llm", "reply", model="m"), step("reply", "output", text="{{tutor.content}}")
)


def test_a_run_and_a_check_have_the_brief_that_prepare_gives():
    same = {"teaching": LADDER, "history": HISTORY}
    turn = hornbook.prepare_turn("um 36", **same, **PROBLEM)
    asked = []

    def chat(request):
        asked.append(request.messages[0]["content"])
        return "PASS"

    run = hornbook.run_agent(PLAIN, "um 36", context=PROBLEM, services={"chat": chat}, **same)
    checked = hornbook.check_reply(
        "Look at the ones.", message="um 36", model="r", services={"chat": chat}, **same, **PROBLEM
    )
    assert (turn.moment, turn.tries, turn.act) == ("attempt", 1, {"act": "hint", "tries": 1})
    assert turn.instructions in asked[0]
    assert run.brief == checked.to_json()["brief"]
    assert (run.brief["act"], run.brief["diagnosis"]) == (turn.act, turn.diagnosis)
    assert "24" not in json.dumps(turn.to_json())


def test_a_disclosure_gets_the_caring_line_and_no_act():
    turn = hornbook.prepare_turn("my dad hits me when he drinks", teaching=LADDER, **PROBLEM)
    assert (turn.concern["level"], turn.act, turn.moment) == ("clear", None, "other")
    assert "adult" in turn.caring_line


@pytest.mark.parametrize("answer", ["I think they are stuck.", '{"learner": ["lost"]}', "[]"])
def test_a_picker_that_talks_nonsense_leaves_the_rules_to_decide(answer):
    services = {"chat": ScriptedModel([answer])}
    turn = hornbook.prepare_turn("36", teaching=LADDER, picker_model="small", services=services)
    assert (turn.moment, turn.to_json()["by"]) == ("attempt", "rules")
    assert [warning.code for warning in turn.warnings] == ["picker_failed"]


@pytest.mark.parametrize(
    ("message", "options", "named"),
    [
        (" ", {}, "message"),
        ("36", {"answer_key": "24"}, "question"),
        ("36", {"tries": -1}, "tries"),
        ("36", {"history": ["30"]}, "history"),
        ("36", {"teaching": "step_up"}, "teaching"),
    ],
)
def test_bad_input_is_named(message, options, named):
    with pytest.raises(hornbook.HornbookError, match=named):
        hornbook.prepare_turn(message, **options)


def test_the_command_reads_settings_and_history_from_files(tmp_path, capsys):
    (settings := tmp_path / "teaching.json").write_text(json.dumps(LADDER))
    (history := tmp_path / "history.json").write_text(json.dumps(HISTORY * 2))
    command = ["prepare", "--teaching", str(settings), "--history", str(history)]
    command += ["--question", PROBLEM["question"], "--answer-key", "24", "--message", "36"]
    assert main(command) == 0
    first, *_ = (printed := capsys.readouterr().out).splitlines()
    assert first.startswith("Moment: repeated. Earlier tries: 2. Act: example. Diagnosis: ")
    assert "65 - 59" in printed

    history.write_text("{}")
    assert main(command) != 0
    assert "list of messages" in capsys.readouterr().err
