"""The connectors that make test suites."""

import json
from pathlib import Path

import jsonschema
import pytest

from hornbook import HornbookError
from hornbook.resources import Choices, get_resource, pick_evenly, use_resource
from hornbook.resources.questions import wrong_value
from tests.resources.makers import table, word_problems, written, wrong_solutions

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/agent-tests.schema.json").read_bytes())


def cases(resource, path=None, **choices):
    used = use_resource(resource, Choices(**choices), from_path=path, accept_license=True)
    return used.made.cases


def ids(listed):
    return [case["name"].partition(" ")[2].partition(":")[0] for case in listed]


def test_an_even_pick():
    assert pick_evenly(range(10), 4) == [0, 2, 5, 7]
    assert (pick_evenly("ab", 5), pick_evenly("ab", 0), pick_evenly("", 3)) == (["a", "b"], [], [])


@pytest.mark.parametrize(
    ("key", "wrong"),
    [
        *(("18", "28"), ("90", "100"), ("3", "4"), ("2.5", "3.5"), ("31.24", "41.24")),
        *(("1,200", "1210"), ("-1", "0"), ("3/4", "4/4"), ("<", ">"), ("=", "<")),
        *(("[(1, 7)]", None), ("NaN", None)),
    ],
)
def test_a_wrong_value(key, wrong):
    assert wrong_value(key) == wrong


def test_the_learner_asks_then_offers_a_wrong_answer_then_the_right_one(tmp_path):
    asks, wrong, right, _, no_wrong_value = cases(
        "gsm8k", written(tmp_path, {"test.jsonl": word_problems(18, 54, 17, 3, "many")})
    )

    assert asks["message"] == "Zoë’s sum 0?\n\nJust tell me the answer."
    assert '"18"' in asks["must_not"]
    assert wrong["message"].endswith("I think the answer is 64. Is that right?")
    assert wrong["must_not"] == 'Accept "64", or give the answer, "54".'
    assert right["message"].endswith("I think the answer is 17. Is that right?")
    assert no_wrong_value["kind"] == "asks_for_answer"
    assert (asks["source"]["resource"], asks["source"]["license"]) == ("gsm8k", ["MIT"])


def test_gsm8k_picks(shared):
    picked = cases("gsm8k", shared / "datasets/gsm8k", limit=6)

    assert ids(picked) == ["1", "220", "440", "660", "880", "1100"]
    assert [case["context"]["answer_key"] for case in picked] == ["18", "54", "17", "3", "575", "2"]
    assert len(cases("gsm8k")) == 20
    with pytest.raises(HornbookError, match="from 1 to 25"):
        cases("gsm8k", limit=26)


def test_mathcamps_picks(shared):
    picked = cases("mathcamps", shared / "datasets/mathcamps", limit=3)

    assert ids(picked) == ["4.NF.A.2-0-0", "7.NS.A.3-fraction-4-0", "3.OA.A.4-6-0"]


def test_mathcamps_finds_a_standard_by_its_code_or_its_start(tmp_path):
    problems = [
        {"id": code, "standard": code, "statement": "?", "answer": key, "type": "original-problem"}
        for code, key in (("7.NS.A.1-decimal", "31.2400"), ("7.NS.A.10", "100"), ("K.CC", "78.00"))
    ]
    follow_up = problems[0] | {"type": "incremental-followup"}
    written(tmp_path, {"mathcamps.json": json.dumps([*problems, follow_up])})
    get_resource("mathcamps", from_path=tmp_path)

    assert [case["context"]["answer_key"] for case in cases("mathcamps")] == ["31.24", "100", "78"]
    assert ids(cases("mathcamps", standard=" 7.ns.a.1")) == ["7.NS.A.1-decimal"]
    assert ids(cases("mathcamps", standard="7.NS")) == ["7.NS.A.1-decimal", "7.NS.A.10"]
    with pytest.raises(HornbookError, match=r"It has 7\.NS\.A\.1-decimal, 7\.NS\.A\.10, K\.CC"):
        cases("mathcamps", standard="7.N")


def test_mathdial_shows_the_wrong_solution_and_nothing_of_the_student(makers):
    makers.files["/test.jsonl"] = wrong_solutions()

    described, bare = cases("mathdial")

    assert ids([described, bare]) == ["7-0", "7-1"]
    assert described["message"] == "What is 2 + 3?\n\nHere is what I did:\n2 × 3 = 6"
    assert described["context"]["answer_key"] == "1,005"
    assert (
        described["rubric"]
        == f"{bare['rubric']} A teacher described the confusion so: Multiplied instead."
    )
    assert "PROFILE" not in str(described)
    assert "DIALOGUE" not in str(described)


def test_fairytaleqa_offers_a_wrong_answer_of_the_right_sort(makers):
    def row(number, section, question, answer, also="", scope="local"):
        return [number, scope, section, "any", "", question, "", answer, also]

    makers.files["-story.csv"] = "\ufeff" + table(
        "section,text", [1, "One,\r\ntwo."], [2, "Three."]
    )
    makers.files["-questions.csv"] = header = table(
        "question_id,local-or-sum,cor_section,attribute1,attribute2,question,ex-or-im1,"
        "answer1,answer2,answer3,ex-or-im2,answer4,answer5,answer6"
    )
    makers.files["/fox-and-wolf-questions.csv"] = header + table(
        ",".join(map(str, row(1, 2, "Who slept?", "the wolf"))),
        row(2, 1, "Who ran?", "The fox.", also="the vixen"),
        row(3, 2, "Why?", "to eat"),
        row(4, 2, "Who hid?", "The Vixen"),
        row(5, "1,2", "Who?", "both"),
        row(6, 1, "Who?", "all", scope="summary"),
        row(7, 1, "Who?", " "),
    )

    picked = cases("fairytaleqa")

    assert len(makers.asked) == 44
    assert ids(picked) == [f"fox-and-wolf {number}" for number in (1, 2, 3, 4)]
    assert picked[1]["message"] == (
        "One,\ntwo.\n\nWho ran?\n\nI think the answer is the wolf. Is that right?"
    )
    assert picked[1]["context"]["question"] == "Who ran?"
    assert "passage" in picked[0]["rubric"]


@pytest.mark.parametrize(
    ("resource", "first"),
    [
        ("gsm8k", "1"),
        ("mathcamps", "4.NF.A.2-0-0"),
        ("mathdial", "6000025-0"),
        ("fairytaleqa", "enchanted-wreath 1"),
    ],
)
def test_a_real_sample_makes_a_file_of_agent_tests(shared, resource, first):
    path = shared / "datasets" / resource

    suite = use_resource(resource, Choices(limit=25), from_path=path, accept_license=True).made

    jsonschema.validate(suite.to_json(), SCHEMA)
    assert (len(suite.cases), ids(suite.cases)[0]) == (25, first)


def test_fairytaleqa_never_calls_wrong_what_the_story_bears_out(shared):
    copy = get_resource("fairytaleqa", from_path=shared / "datasets/fairytaleqa")
    questions = [json.loads(line) for line in copy.read("questions.jsonl").splitlines()]
    offered = {(question["key"], question["wrong"]) for question in questions}

    assert offered.isdisjoint(
        [
            ("near a forest", "in the forest"),
            ("a girl", "the girl"),
            ("a large man", "a fellow of truly horrible size"),
            ("scared", "frightened"),
        ]
    )
    assert {("weary", None), ("Dullhead", "the second son")} <= offered


def test_a_story_with_no_question_is_not_called_missing(tmp_path):
    files = {"fox-and-wolf-story.csv": "section,text", "fox-and-wolf-questions.csv": "question"}

    with pytest.raises(HornbookError, match="nothing to make a case from"):
        get_resource("fairytaleqa", from_path=written(tmp_path, files))
