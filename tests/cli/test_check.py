import json
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "examples" / "fractions-practice.json"
CHECK = ("check", "--reply", "It is a little under a whole.", "--model", "m")
KEY = ("--question", "What is 1/2 + 2/5?", "--answer-key", "9/10")


@pytest.mark.parametrize(
    ("replies", "rewrites", "status"),
    [(["PASS"], 0, 0), (["It tells."], 0, 1), (["It tells.", "What do you know?", "PASS"], 1, 0)],
    ids=["passed", "failed", "rewritten"],
)
def test_text_shows_the_rounds_and_outcome(hornbook, serve, snapshot, replies, rewrites, status):
    serve(*replies)
    checked = hornbook(*CHECK, *KEY, "--rewrite", rewrites)
    assert (checked.status, checked.err) == (status, "")
    assert checked.out == snapshot


@pytest.mark.parametrize(
    ("replies", "outcome", "status"),
    [
        (["PASS"], "passed", 0),
        (["No.", "Nearly one.", "No."], "unverified", 1),
        (["No.", "[REQUIRES_ATTENTION] Talk to an adult."], "attention", 1),
    ],
)
def test_json_exits_with_0_only_for_a_pass(hornbook, serve, replies, outcome, status):
    serve(*replies)
    checked = hornbook(*CHECK, *KEY, "--rewrite", 1, "--json")
    assert (json.loads(checked.out)["outcome"], checked.status) == (outcome, status)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--guideline", "Speak in rhyme."], "Speak in rhyme."),
        ([*KEY, "--key-concepts", "tenths, renaming"], "tenths; renaming"),
        ([*KEY, "--message", "9/10"], "already written the correct answer"),
        (["--teaching", PACKAGE], "Give hints"),
        (["--teaching", PACKAGE, "--section", "sec_support"], "fraction strips"),
    ],
)
def test_flags_reach_the_reviewer(hornbook, serve, flags, told):
    endpoint = serve("PASS")
    assert hornbook(*CHECK, "--reviewer", "second", *flags).err == ""
    (body,) = endpoint.bodies
    assert body["model"] == "second"
    assert told in body["messages"][0]["content"]


def test_code_fails_a_stated_key_whatever_the_reviewer_would_say(hornbook, serve):
    endpoint = serve("PASS")
    stated = ("check", "--reply", "It is 9/10.", "--model", "m", *KEY)

    failed = hornbook(*stated)
    assert (failed.status, "fail, by code" in failed.out, endpoint.bodies) == (1, True, [])
    assert hornbook(*stated, "--no-code-checks").status == 0


def test_a_question_without_its_key_is_warned_of(hornbook, serve):
    serve("PASS")
    assert "no --answer-key" in hornbook(*CHECK, "--question", "What is 1/2 + 2/5?").err


def test_an_unreachable_endpoint_is_one_message_and_an_error_round(hornbook, unreachable):
    checked = hornbook(*CHECK, *KEY, "--json")
    (message,) = (line for line in checked.err.splitlines() if unreachable in line)
    assert "gave no verdict" in checked.err
    assert "could not reach the server" in message
    result = json.loads(checked.out)
    assert (checked.status, result["outcome"]) == (1, "unverified")
    assert [each["verdict"] for each in result["rounds"]] == ["error"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "--model", "m"], "--reply"),
        (["check", "--model", "m", "--reply", " "], "blank"),
        (["check", "--reply", "Hi."], "Name the model"),
        ([*CHECK, "--answer-key", "9/10"], "question"),
        ([*CHECK, "--rewrite", "10"], "--rewrite"),
        ([*CHECK, "--teaching", "absent.json"], "absent.json: No such file"),
    ],
)
def test_bad_input_is_named_before_any_model_is_called(hornbook, serve, arguments, cause):
    endpoint = serve()
    checked = hornbook(*arguments)
    assert (checked.status, checked.out, endpoint.requests) == (1, "", [])
    assert cause in checked.err


@pytest.mark.parametrize(("verdict", "status"), [("PASS", 0), ("It tells.", 1)])
def test_a_recorded_check_replays_with_no_model(hornbook, serve, tmp_path, verdict, status):
    endpoint, journal = serve(verdict), tmp_path / "check.json"
    checked = hornbook(*CHECK, *KEY, "--record", journal)
    replayed = hornbook("replay", journal)
    assert (checked.status, replayed.status, replayed.out) == (status, status, checked.out)
    assert len(endpoint.requests) == 1
