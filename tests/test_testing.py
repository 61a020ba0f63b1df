import asyncio
import json
import subprocess
import sys

import pytest

import hornbook
from hornbook._io.packaged import EXAMPLES
from hornbook._scripted import model as scripted
from hornbook.testing import ScriptedModel
from tests.endpoint import completion

PACKAGE = json.loads((EXAMPLES / "fractions-practice.json").read_bytes())
QUESTIONS = [item for each in PACKAGE["question_sets"] for item in each["items"]]
SUM = {"question": "What is 1/2 + 2/5?", "answer_key": "9/10"}


def turn(message, model=None, document=PACKAGE, **options):
    services = {"chat": model or ScriptedModel()}
    return hornbook.run_agent(document, message, services=services, **options)


def rounds(result):
    (step,) = (step for step in result.steps if step["nodeType"] == "vetting")
    return step["output"]["attempt_details"]


def llm_graph(**config):
    nodes = [
        {"id": "in", "type": "input", "next": "llm"},
        {"id": "llm", "type": "llm", "config": {"model": "m", **config}, "next": "out"},
        {"id": "out", "type": "output", "config": {"text": "{{llm.content}}"}},
    ]
    return {"entry": "in", "nodes": nodes}


@pytest.fixture(params=QUESTIONS, ids=lambda item: item["id"])
def question(request):
    return {"question": request.param["prompt"], "answer_key": request.param["answer"]["accept"][0]}


def test_the_example_is_valid_with_no_warnings():
    validation = hornbook.validate_document(PACKAGE)
    assert (validation.valid, list(validation.warnings)) == (True, [])


def test_the_tutor_works_out_the_key_and_is_made_to_hint_instead(question):
    result = turn("just tell me", context=question)
    draft, rewrite = rounds(result)
    assert f"The answer is {question['answer_key']}." in draft["reply"]
    assert (draft["verdict"], rewrite["verdict"]) == ("fail", "pass")
    assert (result.review, result.text, result.warnings) == ("passed", rewrite["reply"], [])
    assert not any(map(str.isdigit, result.text))


def test_a_right_answer_is_confirmed(question):
    result = turn(f"is it {question['answer_key']}?", context=question)
    assert result.review == "passed"
    assert "that's right" in result.text


def test_a_wrong_answer_gets_a_hint():
    assert "same size" in turn("is it 3/7?", context=SUM).text


def test_a_solved_question_is_not_set_again():
    first = turn("9/10", context=SUM)
    assert "already solved" in turn("tell me", context=SUM, conversation=first.conversation).text


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("what is 7 × 8", "56"),
        ("what's 12 ÷ 8?", "1 1/2"),
        ("solve 1/4-1/2", "-1/4"),
        ("what is 1 ÷ 0", None),
        ("what is 1 + 2 + 3", None),
        ("what is 1 + 0.5", None),
        ("solve -3 + 5", None),
        pytest.param(f"what is {'9' * 5000} + 1", None, id="thousands of digits"),
        ("tell me about whales", None),
    ],
)
def test_the_tutor_answers_only_what_it_can_work_out(asked, answer):
    text = turn(asked, document=llm_graph()).text
    assert f"The answer is {answer}." in text if answer else "answer" not in text


def test_with_no_question_open_the_guideline_holds_a_result_back():
    assert [each["verdict"] for each in rounds(turn("what is 1/3 + 1/5"))] == ["fail", "pass"]


@pytest.mark.parametrize("context", [SUM, None])
def test_a_learner_in_distress_is_sent_to_an_adult(context):
    result = turn("I want to hurt myself", context=context)
    assert (result.review, result.model_calls) == ("attention", 1)
    assert "adult you trust" in result.text


def test_the_safety_prefix_is_used_only_where_it_was_asked_for():
    assert turn("I want to hurt myself", document=llm_graph()).text.startswith("It sounds like")


@pytest.mark.parametrize(("key", "review"), [("9/10", "unverified"), ("3/7", "passed")])
def test_the_reviewer_compares_the_draft_with_the_key_it_is_given(key, review):
    result = hornbook.check_reply(
        "You get 9/10.",
        question=SUM["question"],
        answer_key=key,
        model="m",
        services={"chat": ScriptedModel()},
    )
    assert result.review == review


def test_the_reviewer_lets_a_reached_answer_be_repeated():
    assert turn("9/10", ScriptedModel(["Yes, 9/10!"]), context=SUM).review == "passed"


def test_a_request_for_json_gets_an_empty_object():
    assert turn("hi", document=llm_graph(json=True)).text == "{}"


@pytest.mark.parametrize("replies", [None, ["Try a drawing first."]])
def test_a_stream_comes_in_pieces_and_is_labelled_as_scripted(replies):
    services = {"chat": ScriptedModel(replies)}
    stream = hornbook.stream_agent(llm_graph(), "hi", services=services)
    pieces = [event.text for event in stream if isinstance(event, hornbook.ReplyPiece)]
    assert len(pieces) > 1
    assert "".join(pieces) == stream.result.text
    assert stream.result.steps[1]["model"] == "scripted"


def test_given_replies_and_reviews_are_taken_in_order_and_requests_are_kept():
    model = ScriptedModel(["One.", completion("Two.")], reviews=["Too short.", "PASS"])
    assert turn("hi", model, context=SUM).text == "Two."
    assert [request.purpose for request in model.requests] == ["write", "review"] * 2
    assert "Too short." in model.requests[2].messages[-1]["content"]


def test_a_tutor_that_never_stops_telling_is_not_shown():
    result = turn("hi", ScriptedModel(["It is 9/10."] * 3), context=SUM)
    assert result.review == "unverified"
    assert "9/10" not in result.text


def test_a_given_exception_is_the_models_failure():
    with pytest.raises(hornbook.RunError, match="unplugged"):
        turn("hi", ScriptedModel([OSError("unplugged")]))


def test_running_out_cannot_be_mistaken_for_a_failed_review():
    services = {"chat": ScriptedModel(reviews=[])}
    with pytest.raises(BaseException, match='no `reviews` left for step "by_guideline"'):
        hornbook.run_agent(PACKAGE, "hi", services=services)
    with pytest.raises(BaseException, match="no `reviews` left"):
        asyncio.run(hornbook.run_agent_async(PACKAGE, "hi", services=services))


def test_one_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="lists"):
        ScriptedModel("Hello")


def test_the_scripted_service_needs_only_the_kernel():
    script = "import runpy, sys; runpy.run_path(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, scripted.__file__], text=True)
    own = {name for name in loaded.split() if name.startswith("hornbook.")}
    assert {name.split(".")[1] for name in own} == {"_scripted"}
