"""Diagnoses, moments and the ladder, from the shipped fractions lesson to the teacher's pages."""

import hornbook
from tests.server.console.teachers import PRACTICE, PRACTICE_PAGE, Learner, document_of

ADDED_ACROSS = "Added the numerators and added the denominators"
OPEN = {"panel": "questions", "item": "halves-and-fifths"}


def test_wrong_answers_in_boxes_and_in_chat_become_a_suggestion_that_can_be_accepted(teacher):
    course = teacher.add()
    ada, bo, cy = (Learner(teacher.client) for _ in range(3))
    marked = ada.post(f"{PRACTICE}/questions", **OPEN, response="3/7")
    bo.post(f"{PRACTICE}/questions", panel="questions", item="thirds-and-ninths", response="5/12")
    cy.say("um 3/7", workspace=OPEN)

    page = teacher.at(PRACTICE_PAGE)

    assert "tops" not in marked.text
    assert page.texts("#misconceptions h3") == [ADDED_ACROSS]
    assert "3 of 3 learners" in page.text
    records = page.follow("Download the records").response.json()["records"]
    assert all(hornbook.validate_document(record).valid for record in records)

    after = page.submit("accept")

    teaching = document_of(teacher.at(course.path))["course"]["activities"][0]["teaching"]
    assert [each["description"] for each in teaching["misconceptions"]] == [ADDED_ACROSS]
    assert hornbook.validate_document(teaching).valid
    assert "Not in your settings" not in after.text
    assert "listen for this misconception" not in teacher.at(PRACTICE_PAGE).texts("#suggestions")[0]


def test_the_teacher_sees_the_moment_the_act_the_diagnosis_and_who_is_struggling(on_either):
    teacher, course = on_either, on_either.add()
    codes = teacher.enrol(course, "Ada Lovelace\nBo Lin")
    course.follow("How the AI helps").submit("teaching", help="step_up", ladder="on")
    ada, bo = (Learner(teacher.client, code) for code in codes.values())
    conversation = None
    for wrong in ("3/7", "3/10", "1/7", "2/7", "4/7"):
        sent = {"message": f"i got {wrong}", "workspace": OPEN, "conversation_id": conversation}
        conversation = ada.post(f"{PRACTICE}/messages", **sent).json()["conversation_id"]
    bo.say('"flag":"struggling"', workspace=OPEN)

    page, progress = teacher.at(PRACTICE_PAGE), teacher.at(course.path).follow("Progress")
    work = progress.follow("Ada Lovelace").text

    assert "1 learner was struggling after four tries or more at one problem: Ada" in page.text
    assert "gave too much away" not in page.text
    assert "Work a similar problem" in page.texts("#moments")[0]
    assert ["Struggling" in row for row in progress.texts("tbody tr")] == [True, False]
    assert "The learner: Made an attempt. The AI was told to: Ask one question." in work
    assert f"Ask one question. Likely mistake: {ADDED_ACROSS}." in work


def test_the_ladder_is_a_switch(teacher):
    course = teacher.add()

    def ladder_after(**fields):
        teacher.at(course.path).follow("How the AI helps").submit("teaching", **fields)
        activity = document_of(teacher.at(course.path))["course"]["activities"][0]
        return activity["teaching"].get("ladder")

    assert ladder_after(ladder="on") is True
    assert ladder_after(goal="Add fractions.") is True
    assert ladder_after(ladder="off") is None
