"""The question editor, and what a change does to the answers that learners have given."""

import json

import pytest

from tests.server.console.teachers import PRACTICE, Learner, Teacher, document_of, fractions

HALVES = "halves-and-fifths"
EVERY_KIND = {
    "fill": ({"accept": "3.14", "tolerance": "0.01"}, "3.141"),
    "single": ({"choice-0": "Two", "choice-2": "Three", "right": "2"}, "b"),
    "multiple": ({"choice-0": "2", "choice-1": "4", "right-0": "on", "right-1": "on"}, ["a", "b"]),
    "order": ({"choice-0": "First", "choice-1": "Second"}, None),
    "cloze": ({"prompt": "[[1]] and [[2]]", "accept": "salt | sugar\npepper"}, ["sugar", "pepper"]),
    "short": ({"accept": "Paris"}, "paris"),
    "open": ({"model": "Because."}, None),
    "code": ({"model": "print(1)"}, None),
}


def editor(course, number=5):
    return course.follow("Questions").follow(f"Change question {number}")


def state_of(learner, item=HALVES):
    answer = learner.post(f"{PRACTICE}/questions", panel="questions", action="state")
    return answer.json()["items"].get(item)


def practice(course):
    return document_of(course)["question_sets"][0]["items"]


def ada_in(teacher, course):
    return Learner(teacher.client, teacher.enrol(course, "Ada King")["Ada King"])


def test_a_corrected_key_marks_earlier_answers_again(on_either):
    course = on_either.add()
    editor(course).submit("save", accept="3/7")
    ada = ada_in(on_either, course)
    ada.answer(HALVES, "9/10", "1", "2")
    assert state_of(ada)["correct"] is False

    saved = editor(course).submit("save", accept="9/10")

    assert "Earlier answers are marked" in saved.told
    assert (state_of(ada)["correct"], state_of(ada)["response"]) == (True, "9/10")
    assert course.follow("Who needs help").rows()[0][5] == "✓Right: 1 try"
    assert "Marked again" in course.follow("People").follow("Ada King").text
    [record] = course.follow("Progress").follow("Download the records").response.json()["records"]
    assert [event["data"]["correct"] for event in record["events"]] == [True, False, False]


@pytest.mark.filterwarnings("ignore:.*replaces the edits")
def test_a_file_that_is_replaced_marks_earlier_answers_again(start, store, tmp_path):
    right, file = json.dumps(fractions()), tmp_path / "fractions.json"
    file.write_text(right.replace('"9/10"', '"3/7"'))
    teacher = Teacher(start(file, **store))
    code = teacher.enrol(teacher.at("/console").follow("Same-size pieces"), "Ada King")["Ada King"]
    ada = Learner(teacher.client, code)
    ada.answer(HALVES, "9/10")
    assert state_of(ada)["correct"] is False

    file.write_text(right)
    teacher = Teacher(start(file, **store))

    ada = Learner(teacher.client, code)
    assert state_of(ada)["correct"] is True
    course = teacher.at("/console").follow("Same-size pieces")
    editor(course).submit("save", accept="3/7")
    assert state_of(ada)["correct"] is False
    file.write_text(right.replace("Same-size pieces", "Same-size pieces "))
    assert state_of(Learner(start(file, **store), code))["correct"] is True


def test_a_reworded_question_keeps_old_answers_with_the_old_wording(on_either):
    course = on_either.add()
    ada = ada_in(on_either, course)
    ada.answer(HALVES, "9/10")

    saved = editor(course).submit("save", prompt="What is 1/2 + 1/5?", accept="7/10")

    assert "start it again as a new question" in saved.told
    assert state_of(ada) is None
    ada.answer(HALVES, "2/7")
    old, new = course.follow("People").follow("Ada King").texts(".round")
    assert old == "Question 5, as it was worded then What is 1/2 + 2/5? 9/10 ✓ Right"
    assert new.startswith("Question 5 What is 1/2 + 1/5? 2/7")
    course.follow("Versions").submit("restore")
    assert (state_of(ada)["correct"], state_of(ada)["tries"]) == (True, 1)


def test_answers_follow_a_question_with_no_id_when_it_moves(teacher):
    package = fractions()
    for item in package["question_sets"][0]["items"]:
        del item["id"]
    course = teacher.upload("fractions.json", json.dumps(package).encode())
    ada_in(teacher, course).answer("q1", "12")

    moved = course.follow("Questions").submit("move")

    assert moved.texts(".lines .said")[1].endswith("3/5 = ?/20")
    assert course.follow("Who needs help").rows()[0][1:3] == ["Not started", "✓Right: 1 try"]


def test_a_removed_question_keeps_its_answers(teacher):
    course = teacher.add()
    ada_in(teacher, course).answer(HALVES, "3/7")
    assert "1/2 + 2/5" not in editor(course).submit("remove").text
    assert "What is 1/2 + 2/5? 3/7" in course.follow("People").follow("Ada King").text


def test_an_answer_is_tried_against_a_key_that_is_not_saved(teacher):
    course = teacher.add()
    page = editor(course)

    def tried(**fields):
        shown = page.submit("save", {"action": "try"}, **fields)
        assert shown.fields("save")["trial"] == fields["trial"]
        return shown.texts("#trial [role=status]")[0]

    assert "not right Added the numerators and added the denominators" in tried(trial="3/7")
    assert "marked right" in tried(trial="nine tenths")
    assert "marked right" in tried(trial="3/7", accept="3/7")
    assert practice(course)[4]["answer"] == {"accept": ["9/10"]}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_each_kind_of_question_is_added_answered_and_saved_again_unchanged(teacher, kind):
    course, (fields, right) = teacher.add(), EVERY_KIND[kind]
    blank = teacher.at(f"{course.path}/questions/practice?kind={kind}")
    added = blank.submit("save", {"prompt": "A new one", "hint-0": "Think."} | fields)
    assert "Saved as version 2" in added.told
    question = practice(course)[-1]
    assert (question["type"], question["hints"]) == (kind, ["Think."])
    if right:
        assert Learner(teacher.client).answer(question["id"], right)["correct"] is True
    assert "Nothing was different" in editor(course, len(practice(course))).submit("save").told


def test_choices_that_change_rows_keep_their_answers(teacher):
    course = teacher.add()
    blank = teacher.at(f"{course.path}/questions/practice?kind=single")
    blank.submit("save", {"choice-0": "Cat", "choice-1": "Dog"}, prompt="Which?", right="1")
    id, ada = practice(course)[-1]["id"], ada_in(teacher, course)
    ada.answer(id, "b")
    page = editor(course, len(practice(course)))
    page.submit("save", {"choice-0": "Dog", "choice-1": "Cat"}, right="0")
    assert (state_of(ada, id)["response"], state_of(ada, id)["correct"]) == ("a", True)


@pytest.mark.parametrize(
    ("kind", "fields", "told"),
    [
        ("fill", {}, "at least one right answer"),
        ("fill", {"accept": "1", "tolerance": "inf"}, "written like 0.5"),
        ("single", {"choice-0": "A"}, "at least two choices"),
        ("single", {"choice-0": "A", "choice-1": "B", "right": "4"}, "Mark which choice is right"),
        ("cloze", {"accept": "a"}, "Mark the gaps"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused_in_plain_words(teacher, kind, fields, told):
    blank = teacher.at(f"{teacher.add().path}/questions/practice?kind={kind}")
    refused = blank.submit("save", fields, prompt="What I typed")
    assert told in refused.told
    assert refused.fields("save")["prompt"] == "What I typed"
