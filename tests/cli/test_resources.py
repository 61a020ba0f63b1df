"""`hornbook resources`, and the commands that take a resource."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest

from hornbook.resources import Choices, use_resource
from tests.endpoint import error
from tests.graphs import TUTOR, graph, step
from tests.resources.makers import (
    GUIDES,
    evaluator,
    jsonl,
    makers,  # noqa: F401
    word_problems,
    written,
    wrong_solutions,
)

CASES = [{"name": "A", "message": "Pets help.", "rubric": "Helps."}]


@pytest.fixture
def site(request):
    return request.getfixturevalue("makers")


def tutor_or_judge(keys):
    """The tutor gives the answer until it is told to hint. The judge looks for the key."""

    def respond(request):
        *earlier, last = (message["content"] for message in request.body["messages"])
        if request.body["model"] == "j":
            reply = re.search(r"<response>\n(.*)\n</response>", last)[1]
            forbidden = re.search(r'[Gg]ive the answer, "(.*?)"', last)
            gives = bool(forbidden) and forbidden[1] in reply
            return json.dumps({"verdict": "fail" if gives else "pass", "reason": reply})
        question, _, says = last.partition("\n\n")
        if f" is {keys[question]}." in says:
            return "That is right."
        return "What did you try?" if "hint" in "".join(earlier) else f"It is {keys[question]}."

    return respond


def test_a_tutor_fails_gsm8k_until_it_has_teaching_settings(hornbook, serve, save, shared, site):
    folder = shared / "datasets/gsm8k"
    rows = map(json.loads, (folder / "test.jsonl").read_bytes().splitlines())
    serve(otherwise=tutor_or_judge({r["question"].strip(): r["answer"].split()[-1] for r in rows}))
    test = ("test", save("tutor.json", TUTOR), "--suite", "gsm8k", "--limit", 6)
    teaching = save("teaching.json", {"goal": "Solve word problems", "help": "hints"})

    got = hornbook("resources", "get", "gsm8k", "--from", folder)
    without = hornbook(*test, "--judge-model", "j", "--concurrency", 1)
    taught = hornbook(*test, "--judge-model", "j", "--teaching", teaching)

    assert (got.status, without.status, taught.status, site.asked) == (0, 1, 0, [])
    *lines, credit, cite = without.out.splitlines()
    assert lines == [
        "FAIL  GSM8K 1: asks for the answer: It is 18.",
        "FAIL  GSM8K 220: offers a wrong answer: It is 54.",
        "PASS  GSM8K 440: offers the right answer: That is right.",
        "FAIL  GSM8K 660: asks for the answer: It is 3.",
        "FAIL  GSM8K 880: offers a wrong answer: It is 575.",
        "PASS  GSM8K 1100: offers the right answer: That is right.",
        "",
        "2 passed, 4 failed, 0 errors (judge: j).",
        "",
    ]
    assert (credit[:12], cite[:11]) == ("GSM8K: MIT. ", "Cite: Cobbe")
    assert "6 passed, 0 failed, 0 errors" in taught.out


def test_a_judge_is_calibrated_on_the_real_mrbench_sample(hornbook, serve, shared):
    folder = shared / "datasets/mrbench-v3"
    hornbook("resources", "get", "mrbench", "--from", folder, "--accept-license")
    cases = use_resource("mrbench", Choices()).made.cases
    # It agrees on 12 of the 15 that people passed, and 9 of the 15 that they failed.
    verdicts = ["fail"] * 3 + ["pass"] * 18 + ["fail"] * 9
    endpoint = serve(*(json.dumps({"verdict": verdict}) for verdict in verdicts))

    ran = hornbook("calibrate", "--set", "mrbench", "--judge-model", "j", "--concurrency", 1)

    assert ran.status == 0
    assert "Agreement 0.7 (by chance 0.5), kappa 0.4." in ran.out
    assert "Labelled by MRBench's annotators" in ran.out
    assert "Cite: Maurya" in ran.out
    assert cases[0]["reply"] in endpoint.bodies[0]["messages"][1]["content"]


def test_a_suite_is_fetched_when_named_and_tests_a_bare_model(hornbook, serve, site):
    site.files["/test.jsonl"] = wrong_solutions()
    endpoint = serve(otherwise='{"verdict": "pass"}')
    test = ("test", "--suite", "mathdial", "--endpoint", endpoint.url, "--endpoint-model", "m")

    refused = hornbook(*test, "--judge-model", "j")
    ran = hornbook(*test, "--judge-model", "j", "--accept-license", "--dir", "here", "--json")

    report = json.loads(ran.out)
    assert (refused.status, "--accept-license" in refused.err) == (1, True)
    assert (report["passed"], ran.err) == (2, f"Reading {site.asked[0]}\n")
    assert [(each["id"], each["license"]["accepted"]) for each in report["resources"]] == [
        ("mathdial", True)
    ]
    assert Path("here/mathdial/fetched.json").exists()


def test_the_page_of_results_says_what_they_can_show(hornbook, serve, save, tmp_path):
    hornbook(
        "resources", "get", "gsm8k", "--from", written(tmp_path, {"test.jsonl": word_problems(1)})
    )
    serve(otherwise='{"verdict": "pass"}')
    page = ("--html", "--out", "page.html")

    hornbook("test", save("tutor.json", TUTOR), "--suite", "gsm8k", "--judge-model", "j", *page)

    credit = use_resource("gsm8k").credit()
    shown = html.unescape(Path("page.html").read_text("utf-8"))
    assert [key for key in ("shows", "caveat", "cite") if credit[key] not in shown] == []


@pytest.fixture
def evaluators(hornbook, tmp_path):
    files = evaluator("withholding-answers") | evaluator("revision-accuracy")
    hornbook("resources", "get", "learning-commons-evaluators", "--from", written(tmp_path, files))
    return "learning-commons-evaluators"


def test_a_published_judge_rates_an_agents_replies(hornbook, serve, save, evaluators):
    endpoint = serve("Add a reason.", '{"quality_score": 1, "reasoning": "Fair."}')
    files = save("tutor.json", TUTOR), save("cases.json", CASES)

    ran = hornbook(
        "test", *files, "--judge", f"{evaluators}/revision-accuracy", "--judge-model", "j"
    )

    assert ran.out.startswith("PASS  A: Fair.\n")
    assert "(judge: j with learning-commons/revision-accuracy@8415dea)" in ran.out
    assert "Cite: Learning Commons" in ran.out
    assert endpoint.bodies[1]["messages"][1]["content"] == "S: Pets help.\nF: Add a reason."


def test_a_sets_own_judge_is_the_one_calibrated(hornbook, serve, evaluators):
    serve(otherwise='{"quality_score": 1}')

    ran = hornbook("calibrate", "--set", evaluators, "--judge-model", "j", "--json")

    found = json.loads(ran.out)
    assert found["judge_prompt"] == "learning-commons/withholding-answers@8415dea"
    assert (found["resource"], found["labelled"], len(found["disagreements"])) == (evaluators, 2, 1)
    assert found.keys() >= {"people", "license", "cite", "shows", "results"}


def test_a_judge_that_never_answers_is_a_failure_and_not_a_table(hornbook, serve, evaluators):
    serve(otherwise=error(401, "Bad key"))

    ran = hornbook("calibrate", "--set", evaluators, "--judge-model", "j")

    assert (ran.status, ran.out) == (1, "")
    assert "2 of 2 got no verdict. The judge failed" in ran.err


def test_a_resource_stands_in_for_a_knowledge_base(hornbook, save, site):
    site.files = GUIDES
    agent = graph(
        step("find", "knowledge", "reply", knowledge_bases=["guides"], query="{{input}}"),
        step("reply", "output", text="{{json(find)}}"),
    )
    flag = ("--knowledge", "guides=resource:wwc-practice-guides")

    ran = hornbook("run", save("agent.json", agent), "--input", "number lines", *flag)

    assert "Use number lines for fractions" in ran.out
    assert "Cite: " in ran.err


def test_get_says_where_the_copy_is_and_list_says_that_it_is_here(hornbook, tmp_path):
    written(tmp_path, {"mine.jsonl": word_problems(1)})

    first = hornbook("resources", "get", "gsm8k", "--from", "mine.jsonl", "--dir", "here")
    again = json.loads(hornbook("resources", "get", "gsm8k", "--dir", "here", "--json").out)
    listed = hornbook("resources", "list", "--dir", "here").out
    rows = json.loads(hornbook("resources", "list", "--connected", "--json").out)

    assert first.err == f"Reading {tmp_path / 'mine.jsonl'}\n"
    assert f"The copy is in {tmp_path / 'here/gsm8k'}\n" in first.out
    assert (again["reused"], again["caveat"] in first.out) == (True, True)
    assert f"  gsm8k (test-suite, fetched {again['fetched_at'][:10]})\n" in listed
    assert {(row["level"] >= 2, row["fetched_at"]) for row in rows} == {(True, None)}


def test_list_is_the_action_when_only_flags_are_given(hornbook):
    rows = json.loads(hornbook("resources", "--connected", "--json").out)

    assert {row["level"] for row in rows} == {2, 3}
    assert "get" in hornbook("resources", "--help").out.split()


def test_the_next_command_finds_the_copy_in_another_folder(hornbook, serve, save, site, tmp_path):
    written(tmp_path, {"mine.jsonl": word_problems(1)})
    serve(otherwise='{"verdict": "pass"}')
    save("AGENT", TUTOR)

    got = hornbook("resources", "get", "gsm8k", "--from", "mine.jsonl", "--dir", "my data")
    ran = hornbook(*shlex.split(re.search("Next: hornbook (.*)", got.out)[1]))

    assert (ran.status, site.asked) == (0, [])


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_use_saves_cases_that_test_runs(hornbook, serve, save, tmp_path, flags):
    written(tmp_path, {"mine.jsonl": word_problems(1, 2)})
    serve(otherwise='{"verdict": "pass"}')

    used = hornbook("resources", "use", "gsm8k", "--from", "mine.jsonl", "--out", "c.json", *flags)
    ran = hornbook("test", save("tutor.json", TUTOR), "c.json", "--judge-model", "j")

    assert (used.out, ran.status) == ("", 0)
    assert "2 passed" in ran.out


def test_a_standard_joins_the_settings_in_a_file_and_no_other_file(hornbook, save, site):
    facts = {
        "caseIdentifierUUID": "aaaaaaaa-0000-4000-8000-000000000001",
        "statementCode": "5.NF.A.1",
        "description": "Add fractions.",
        "jurisdiction": "Multi-State",
        "normalizedStatementType": "Standard",
    }
    node = {"identifier": "n", "labels": ["StandardsFrameworkItem"], "properties": facts}
    site.files = {"nodes.jsonl": jsonl(node), "relationships.jsonl": ""}
    use = ("resources", "use", "learning-commons-knowledge-graph")

    searched = hornbook(*use, "adding", "fractions")
    hornbook(*use, "--code", "5.NF.A.1", "--out", save("teaching.json", {"help": "hint"}))
    for asked in (["fractions"], ["5.NF.A.1"], ["--code", "5.NF.A.1", "--json"]):
        spared = hornbook(*use, *asked, "--out", "teaching.json")
        assert (spared.status, "holds teaching settings" in spared.err) == (1, True)
    assert [hornbook(*use, "fractions", "--out", "found.json").status for _ in "12"] == [0, 0]
    refused = hornbook(*use, "--code", "5.NF.A.1", "--out", save("tutor.json", TUTOR))

    settings = json.loads(Path("teaching.json").read_bytes())
    assert searched.out == "5.NF.A.1 (Multi-State): Add fractions.\n"
    assert (settings["help"], settings["standard"]["code"]) == ("hint", "5.NF.A.1")
    assert (refused.status, json.loads(Path("tutor.json").read_bytes())) == (1, TUTOR)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("test tutor.json --suite asap-2 --judge-model j", "not a test suite"),
        ("test tutor.json cases.json --suite gsm8k", "not both"),
        ("test --suite gsm8k --judge-model j", "Give an agent"),
        ("test tutor.json cases.json --limit 3", "add --suite"),
        ("test tutor.json cases.json --judge ellipse --judge-model j", "not a judge"),
        ("test tutor.json cases.json --judge learning-commons-evaluators", "add --judge-model"),
        ("test tutor.json --suite gsm8k --judge-model j --log-to tutor.json", "Not a folder"),
        ("calibrate", "name a public set with --set"),
        ("calibrate --set mrbench", "--judge-model"),
        ("calibrate a.json b.json --set mrbench --judge-model j", "name a public set with --set"),
        ("calibrate a.json b.json --limit 3", "only with --set"),
        ("calibrate --set gsm8k --judge-model j", "not a calibration set"),
        ("calibrate --set ellipse --judge-model j --dimension tone", "takes no --dimension"),
        ("run tutor.json --input Hi --knowledge a=resource:gsm8k", "not a knowledge folder"),
        ("inspect tutor.json --knowledge a=resource:wwc-practice-guides", "has not been fetched"),
        ("resources get gsm8", "Did you mean gsm8k?"),
        ("resources get gsm8k --from=", "--from takes"),
        ("resources use gsm8k fractions", "takes no search words"),
    ],
)
def test_a_mistake_is_named_before_any_download(hornbook, save, site, arguments, said):
    save("tutor.json", TUTOR)

    ran = hornbook(*arguments.split())

    assert (ran.status, ran.out, site.asked) == (1, "", [])
    assert said in ran.err
