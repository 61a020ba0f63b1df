import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import hornbook as library
from hornbook.testing import ScriptedModel
from tests.endpoint import Response, error

EXAMPLES = Path(__file__).parents[2] / "examples"
PACKAGE = EXAMPLES / "fractions-practice.json"
ASK = ("run", PACKAGE, "-i", "just tell me", "--context", EXAMPLES / "fractions-context.json")
REWRITTEN = (
    "It is a little under a whole.",
    "It states\nthe answer.",
    "What size are the pieces?",
    "PASS",
)
UNREVIEWED = {
    "entry": "in",
    "nodes": [
        {"id": "in", "type": "input", "next": "out"},
        {"id": "out", "type": "output", "config": {"text": "{{in.message}}"}},
    ],
}


def untimed(text):
    return re.sub(r"\d+ ms", "0 ms", text)


def test_a_package_from_viable_runs_over_http(hornbook, serve, save, shared):
    endpoint = serve(
        "It is a little under a whole.", "It gives away 5/6.", "What size are the pieces?", "PASS"
    )
    context = save("context.json", {"question": "1/2 + 1/3 = ?", "answer_key": "5/6"})
    package = shared / "upstream/examples/fractions-practice.json"
    flags = ("--input", "just tell me", "--context", context, "--model", "M", "--json")
    ran = hornbook("run", package, *flags)
    result = json.loads(ran.out)
    assert (ran.status, result["review"], result["modelCalls"]) == (0, "passed", 4)
    assert result["output"]["text"] == "What size are the pieces?"
    assert "reviews its own replies" in ran.err
    assert {body["model"] for body in endpoint.bodies} == {"M"}
    write, review, rewrite, _ = (body["messages"] for body in endpoint.bodies)
    assert "5/6" in review[0]["content"]
    assert "5/6" not in json.dumps([write, rewrite[-1]])


@pytest.mark.parametrize(
    "replies",
    [
        REWRITTEN,
        ("It is 9/10.", *("Nearly one.", "No.") * 2),
        ("[REQUIRES_ATTENTION] Talk to an adult.",),
    ],
    ids=["passed", "unverified", "attention"],
)
def test_text_says_whether_the_reply_was_checked(hornbook, serve, snapshot, replies):
    serve(*replies)
    ran = hornbook(*ASK)
    assert (ran.status, ran.err) == (0, "")
    assert untimed(ran.out) == snapshot


def test_an_agent_with_no_review_and_an_empty_reply(hornbook, save, snapshot):
    ran = hornbook("run", save("graph.json", UNREVIEWED), "--input", "")
    assert ran.status == 0
    assert untimed(ran.out) == snapshot


def test_citations_are_listed(hornbook, monkeypatch):
    result = library.run_agent(PACKAGE, "hi", services={"chat": ScriptedModel()})
    cited = [
        {"index": 1, "title": "Strips", "page": 3, "link": None},
        {"index": 2, "title": "Bars", "link": "https://example.org/bars"},
    ]
    monkeypatch.setattr(library, "run_agent", lambda *_, **__: replace(result, citations=cited))
    listed = "Sources:\n  [1] Strips, page 3\n  [2] Bars, https://example.org/bars\n"
    assert listed in hornbook(*ASK).out


@pytest.mark.parametrize(
    ("flags", "heading", "told"),
    [
        ([], '"Practice with hints"', "Give hints"),
        (["--section", "sec_support"], '"Practice with hints"', "fraction strips"),
        (["--teaching", "own.json"], "the given teaching", "Only check"),
        (["--teaching", PACKAGE], "the given teaching", "Give hints"),
        (["--teaching", "own.json", "--no-teaching"], "no teaching", None),
    ],
)
def test_teaching_settings_reach_the_writer(hornbook, serve, save, flags, heading, told):
    endpoint = serve("A hint?", "PASS")
    save("own.json", {"help": "check_only"})
    ran = hornbook(*ASK, *flags)
    assert ran.err == ""
    assert heading in ran.out.splitlines()[0]
    instructions = endpoint.bodies[0]["messages"][0]["content"]
    assert told in instructions if told else "From the teacher" not in instructions


def test_a_mistyped_section_is_warned_of(hornbook, serve):
    serve("A hint?", "PASS")
    assert "`sec_suport`" in hornbook(*ASK, "--section", "sec_suport").err


@pytest.mark.parametrize(
    ("flags", "called"),
    [
        (["--model", "a", "--reviewer-model", "b"], ["a", "b"]),
        (["--map", "gpt-oss-20b=a", "--map", "gpt-oss-120b=b"], ["a", "b"]),
        (["--models", "plan.json"], ["writes", "reviews"]),
        (["--models", "plan.json", "--map", "gpt-oss-20b=a"], ["a", "reviews"]),
        (["--models", "plan.json", "--model", "a", "--map", "gpt-oss-120b=b"], ["a", "b"]),
    ],
)
def test_models_are_replaced_and_flags_win(hornbook, serve, save, flags, called):
    endpoint = serve("A hint?", "PASS")
    save("plan.json", {"reply": "writes", "map": {"gpt-oss-120b": "reviews"}})
    assert hornbook(*ASK, *flags).status == 0
    assert [body["model"] for body in endpoint.bodies] == called


def test_a_reviewer_that_fails_leaves_the_reply_unchecked_and_says_why(hornbook, serve):
    serve("It is 9/10.", error(404, "No such model"))
    ran = hornbook(*ASK)
    assert ran.status == 0
    assert "Not checked" in ran.out
    assert "9/10" not in ran.out
    assert ran.err.count("No such model") == 1


def test_the_context_window_bounds_a_review(hornbook, serve):
    serve("A hint?")
    assert "the context window is 100." in hornbook(*ASK, "--context-window", 100).err


def test_the_timeout_ends_a_hung_call(hornbook, serve):
    serve(Response(delay=30))
    ran = hornbook(*ASK, "--timeout", 1)
    assert (ran.status, ran.out) == (1, "")
    assert "did not finish within" in ran.err


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_an_unreachable_endpoint_is_one_message_and_the_steps(hornbook, unreachable, flags):
    ran = hornbook(*ASK, *flags)
    assert (ran.status, ran.out) == (1, "")
    message, *steps = untimed(ran.err).splitlines()
    assert unreachable in message
    assert "could not reach the server" in message
    assert steps == [
        "",
        "Steps so far:",
        "  1. message (input): completed, 0 ms",
        "  2. question_open (condition): completed, 0 ms",
        "  3. by_key (vetting): failed, 0 ms",
    ]


def test_a_faulty_graph_is_refused_with_its_details(hornbook, save):
    graph = UNREVIEWED | {"nodes": [{"id": "in", "type": "input", "next": "nowhere"}]}
    ran = hornbook("run", save("graph.json", graph), "-i", "hi")
    assert (ran.status, ran.out) == (1, "")
    assert "nowhere" in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "absent.json", "-i", "hi"], "absent.json: No such file"),
        (["run", "broken.json", "-i", "hi"], "broken.json: "),
        (["run", "list.json", "-i", "hi"], "holds no agent"),
        (["run", PACKAGE], "--input"),
        ([*ASK, "--colour"], "--colour"),
        ([*ASK, "--agent", "nobody"], "coach"),
        ([*ASK, "--context", "absent.json"], "absent.json: No such file"),
        ([*ASK, "--context", "list.json"], "list.json: Must hold a JSON object"),
        ([*ASK, "--teaching", "broken.json"], "broken.json: "),
        ([*ASK, "--teaching", "bare.json"], "holds no teaching settings"),
        ([*ASK, "--models", "bare.json"], "models.format"),
        ([*ASK, "--map", "a="], "OLD=NEW"),
        ([*ASK, "--model", " "], "must name a model"),
        ([*ASK, "--timeout", "0"], "--timeout"),
    ],
)
def test_bad_input_is_named_before_any_model_is_called(hornbook, serve, save, arguments, cause):
    endpoint = serve()
    Path("broken.json").write_text('{"format": ')
    save("list.json", [])
    save("bare.json", {"format": "viable.course-package"})
    ran = hornbook(*arguments)
    assert (ran.status, ran.out, endpoint.requests) == (1, "", [])
    assert cause in ran.err
    assert len(ran.err.splitlines()) <= 2


def test_a_label_names_the_run_on_the_teachers_page(hornbook, serve, save):
    serve(*REWRITTEN)

    ran = hornbook(*ASK, "--model", "M", "--json", "--label", "Seat <12>")

    assert "Seat &lt;12&gt;" in hornbook("view", save("run.json", json.loads(ran.out))).out


def test_a_label_is_not_dropped_for_want_of_json(hornbook):
    ran = hornbook(*ASK, "--label", "Seat 12")

    assert (ran.status, ran.out) == (1, "")
    assert "--json" in ran.err
