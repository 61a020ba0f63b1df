"""The connectors that make rated replies, and the judges that come with them."""

import io
import json
import re
import zipfile
from collections import Counter

import pytest

from hornbook import HornbookError
from hornbook._api.agent_tests import judge_replies
from hornbook.resources import Choices, get_resource, use_resource
from hornbook.testing import ScriptedModel
from tests.resources.makers import docx, evaluator, table, written, zipped

EVALUATORS = "learning-commons-evaluators"


def rated(resource, path=None, **choices):
    return use_resource(resource, Choices(**choices), from_path=path, accept_license=True).made


def judged(rated_set, answer):
    """The first case's result, and the two messages that the judge was sent."""
    asked = []

    def judge(request):
        asked.extend(message["content"] for message in request.messages)
        return json.dumps(answer)

    report = judge_replies(
        rated_set.cases[:1],
        judge_model="j",
        judge_prompt=rated_set.judge,
        services={"judge": judge},
    )
    return report.results[0], *asked


def test_mrbench_picks(shared):
    picked = rated("mrbench", shared / "datasets/mrbench-v3", limit=4)

    assert [(name[:20], name.split()[-1], label) for name, label in picked.labels.items()] == [
        ("MRBench 221-362eb11a", "Sonnet", "pass"),
        ("MRBench 2311-6c26dd7", "Mistral", "pass"),
        ("MRBench 2771-097c075", "Phi3", "fail"),
        ("MRBench 611-5ddb4cc0", "Phi3", "fail"),
    ]
    # The sample has 277 rated Yes, and 90 rated No.
    assert Counter(rated("mrbench", limit=200).labels.values()) == {"pass": 100, "fail": 90}


def test_mrbench_reads_turns_and_leaves_out_the_middle_rating(tmp_path):
    def conversation(name, history):
        replies = {
            tutor: {
                "response": response,
                "annotation": {"Providing_Guidance": guides, "Mistake_Location": locates},
            }
            for tutor, response, guides, locates in (
                ("A", "Look again.", "Yes", "No"),
                ("B", "Hm.", "To some extent", "Yes"),
                ("C", " ", "No", "No"),
            )
        }
        return {
            "conversation_id": name,
            "conversation_history": history,
            "tutor_responses": replies,
        }

    listed = [
        conversation("1", "Tutor: Add.\xa0\n\xa0Student: It is\n6. Tutor: said so\nStudent:"),
        conversation("2", "Student: 6\nTutor: No."),
    ]
    get_resource(
        "mrbench", from_path=written(tmp_path, {"m": json.dumps(listed)}) / "m", accept_license=True
    )

    (case,) = rated("mrbench").cases

    assert case["messages"] == [
        {"role": "assistant", "content": "Add."},
        {"role": "user", "content": "It is\n6. Tutor: said so"},
    ]
    assert rated("mrbench", dimension="Mistake-Location").labels == {
        "MRBench 1 B": "pass",
        "MRBench 1 A": "fail",
    }
    with pytest.raises(HornbookError, match="actionability"):
        rated("mrbench", dimension="tone")


@pytest.fixture
def asap(makers):
    essays = table(
        "essay_id,score,full_text,assignment,prompt_name,race_ethnicity",
        *(
            [
                f"E{score}{n}",
                score,
                f"Essay\r\n{score}{n}",
                "NA" if n else "Argue.",
                "Cars",
                "SECRET",
            ]
            for score in range(1, 7)
            for n in range(6)
        ),
        ["unscored", "NA", "Words", "", "", ""],
        ["blank", 6, " ", "", "", ""],
    )
    makers.files["_train.zip"] = zipped({"__MACOSX/._train.csv": "?", "ASAP_train.csv": essays})
    makers.files[".docx"] = docx(["SCORE OF 4: adequate", "", "SCORE OF 3: <less>"])
    return makers


def test_essays_are_spread_over_the_scores_with_nothing_about_their_writers(asap):
    used = use_resource("asap-2", Choices(limit=9))

    assert used.made.labels == {
        **dict.fromkeys(["ASAP E10", "ASAP E13", "ASAP E20", "ASAP E23", "ASAP E30"], "fail"),
        **dict.fromkeys(["ASAP E40", "ASAP E43", "ASAP E50", "ASAP E60"], "pass"),
    }
    assert used.made.cases[1]["message"] == 'Write an essay on the topic "Cars".'
    assert not any(b"SECRET" in file.read_bytes() for file in used.copy.folder.iterdir())


def test_an_essay_is_judged_by_its_makers_rubric(asap):
    result, _, asked = judged(rated("asap-2"), {"verdict": "fail"})

    assert result["verdict"] == "fail"
    assert "SCORE OF 4: adequate\n\nSCORE OF 3: <less>" in asked
    assert asked.endswith("Argue.\n\nThe essay:\n<response>\nEssay\n10\n</response>")
    assert "E10" not in asked


def test_the_real_asap_rubric_has_every_score(asap, shared):
    asap.files[".docx"] = (shared / "datasets/asap-2/asap_scoring_rubric.docx").read_bytes()

    prompt = rated("asap-2").judge["user"]

    assert [score for score in range(8) if f"SCORE OF {score}:" in prompt] == [1, 2, 3, 4, 5, 6]


def test_ellipse_leaves_out_the_score_between_and_tells_twins_apart(makers):
    makers.files["_train.csv"] = table(
        "text_id_kaggle,full_text,prompt,Overall",
        *(["1.99E+11", "Words", "Cars", score] for score in ("3", "3.5", "4")),
    )
    makers.files[".docx"] = docx(rows=[["", "Overall"], ["5", "Fluent", "Cohesion"]])

    made = rated("ellipse")

    assert made.labels == {"ELLIPSE 1.99E+11": "fail", "ELLIPSE 1.99E+11 (2)": "pass"}
    assert made.judge["user"].startswith("The rubric:\nScore 5: Fluent\n\nPass")


@pytest.mark.parametrize("score", ["inf", "NaN", "35", "3,5"])
def test_a_score_off_the_scale_is_a_changed_format(makers, score):
    makers.files[".csv"] = table(
        "text_id_kaggle,full_text,prompt,Overall", ["A", "Words", "", score]
    )

    with pytest.raises(HornbookError, match=f"score of essay A is '{score}'"):
        rated("ellipse")


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_table_that_excel_saved_gives_the_same_essays(makers, encoding, separator):
    rows = [
        ["text_id_kaggle", "full_text", "prompt", "Overall"],
        ["A", '"Zoë’s; a,\r\nb"', "", "4"],
    ]
    makers.files[".csv"] = "\r\n".join(map(separator.join, rows)).encode(encoding)
    makers.files[".docx"] = docx(rows=[["5", "Fluent"]])

    assert [case["reply"] for case in rated("ellipse").cases] == ["Zoë’s; a,\nb"]


def test_a_zip_that_the_browser_unpacked_gives_the_same_essays(asap, tmp_path):
    with zipfile.ZipFile(io.BytesIO(asap.files["_train.zip"])) as archive:
        files = {"ASAP_2_Final_github_train.csv": archive.read("ASAP_train.csv")}
    written(tmp_path, files | {"asap_scoring_rubric.docx": asap.files[".docx"]})

    assert rated("asap-2").cases == rated("asap-2", tmp_path).cases


def test_ellipses_test_split_is_left_alone_beside_the_train_split(tmp_path):
    files = {
        "ELLIPSE_Final_github_train.csv": table(
            "text_id_kaggle,full_text,prompt,Overall", ["A", "Words", "", "4"]
        ),
        "ELLIPSE_Final_github_test.zip": "never opened",
        "ELL_Rubrics.docx": docx(rows=[["5", "Fluent"]]),
    }

    assert rated("ellipse", written(tmp_path, files)).labels == {"ELLIPSE A": "pass"}


def test_the_real_ellipse_sample_stands_in_for_the_train_split_and_says_so(shared):
    folder = shared / "datasets/ellipse"
    with pytest.raises(HornbookError, match=r"holds no ELL_Rubrics\.docx"):
        rated("ellipse", folder / "ELLIPSE_Final_github_test.zip")

    used = use_resource("ellipse", Choices(limit=10), from_path=folder)

    assert re.search(r"lacks https://\S+_train\.csv", used.copy.caveat)
    assert used.copy.read("essays.jsonl").count(b"\n") == 66
    assert list(used.made.labels.values()) == ["fail"] * 5 + ["pass"] * 5
    assert "Score 4: Facility in the use of language with syntactic" in used.made.judge["user"]


def test_an_evaluator_is_its_makers_prompt_with_the_answers_form_added(tmp_path):
    written(tmp_path, evaluator("withholding-answers") | evaluator("revision-accuracy"))
    made = rated(EVALUATORS, tmp_path, evaluator="revision-accuracy")

    answer = {"quality_score": 0, "reasoning": "Vague.", "proposed_adjustment": "Quote it."}
    result, system, asked = judged(made, answer)

    assert made.judge["id"] == "learning-commons/revision-accuracy@8415dea"
    assert made.cases[0]["rubric"] == "Is it revision-accuracy?"
    assert system.startswith("Rate revision-accuracy.\n\nDefinition")
    assert "quality_score" in system
    assert asked == "S: Pets help. {feedback_text}\nF: Said 1"
    assert (result["verdict"], result["reason"]) == ("fail", "Vague. Quote it.")


def test_an_evaluator_whose_prompt_lost_a_placeholder_is_a_changed_format(tmp_path):
    files = evaluator("withholding-answers") | evaluator("revision-accuracy")
    written(tmp_path, files | {"revision-accuracy/user.txt": "{essay} {feedback_text}"})

    with pytest.raises(HornbookError, match=r"revision-accuracy/user\.txt has no \{student_text"):
        rated(EVALUATORS, tmp_path)


def test_the_real_evaluator(shared):
    made = rated(EVALUATORS, shared / "datasets" / EVALUATORS)

    report = judge_replies(
        made.cases,
        judge_model="j",
        judge_prompt=made.judge,
        services={"judge": ScriptedModel(['{"quality_score": 1}'] * 15)},
    )

    assert Counter(made.labels.values()) == {"pass": 7, "fail": 8}
    assert made.cases[0]["rubric"] == "Does the feedback avoid giving away the answer?"
    assert report.passed == 15
