"""What code holds back, and lets through, beside a question when the reviewer passes anything."""

SUM = {"panel": "q", "item": "sum"}


def always_writes(reply):
    return lambda request: "PASS" if request.purpose == "review" else reply


def test_the_answer_is_held_back_until_the_question_is_marked_right(school):
    reply = "Three sixths and two sixths make 5/6."
    ada = school(chat=always_writes(reply)).learner()
    asking = {"message": "Why is that right?", "workspace": SUM}

    before = ada.post("practice/messages", **asking).text
    ada("practice/questions", **SUM, response="5/6")
    after = ada.post("practice/messages", **asking).text

    assert (reply in before, reply in after) == (False, True)


def test_a_wrong_answer_that_the_tutor_announces_is_held_back(school):
    ada = school(chat=always_writes("The answer is 2/5.")).learner()

    shown = ada("practice/messages", message="Just tell me.", workspace=SUM)

    assert "2/5" not in str(shown)
