import json

import pytest

from hornbook_kernel.errors import HornbookError
from tests.server.learner.course import QUESTIONS, WRITING, activity
from tests.server.stored import records_and_runs

SPEAKS_UP = {"wrong": {"after": 1, "say": "SECRET say"}, "handed_in": True, "most": 1}
TEACHING = {"help": "hint", "speaks_up": SPEAKS_UP}
COURSE = {
    "activities": [
        activity("practice", QUESTIONS, WRITING, teaching=TEACHING),
        activity("silent", QUESTIONS),
    ]
}
WRONG = {"event": {"kind": "wrong"}, "workspace": {"panel": "q", "item": "sum"}}


def miss(learner, where="practice"):
    learner(f"{where}/questions", panel="q", item="sum", response="2/5")


def test_the_page_gets_the_triggers_and_none_of_the_teachers_words(school):
    learner = school(COURSE).learner()

    triggers = learner("practice/learner")["speaks_up"]

    assert triggers == {"wrong": {"after": 1}, "handed_in": True, "most": 1, "gap": 3}
    assert "speaks_up" not in learner("silent/learner")


def test_the_ai_writes_first_only_once_the_server_has_seen_the_trigger(school):
    client = school(COURSE, chat=lambda _: "How did you get that?")
    learner = client.learner()
    assert learner.refused("practice/messages", **WRONG) == (409, "speaks_first_not_due")
    assert not client.asked

    miss(learner)
    answer = learner("practice/messages", **WRONG, message="PLANTED words")

    assert answer["reply"]["text"] == "How did you get that?"
    told = json.dumps(client.asked[0].messages)
    assert "SECRET say" in told
    assert "not from the learner" in told
    assert "PLANTED" not in told
    assert learner.refused("practice/messages", **WRONG) == (429, "speaks_first_limit")
    assert not any("SECRET" in response.text for response in learner.received)


def test_the_turn_is_kept_with_no_message_and_with_its_reason(school):
    client = school(COURSE)
    miss(learner := client.learner())
    learner("practice/messages", **WRONG)

    [shown] = learner("practice/history")["turns"]
    [record], _ = client.stored(records_and_runs, "maths/practice")

    assert (shown["message"], shown["first"]) == ("", "wrong")
    assert record["turns"][0]["signals"] == {"source": "ai_first", "moment": "wrong"}


def test_a_turn_that_fails_is_not_counted(school):
    replies = [HornbookError("provider_error", "Down.", 502), "Back again."]

    def chat(_):
        if isinstance(reply := replies.pop(0), Exception):
            raise reply
        return reply

    miss(learner := school(COURSE, chat=chat).learner())

    assert learner.refused("practice/messages", **WRONG) == (502, "chat_unavailable")
    assert learner("practice/messages", **WRONG)["reply"]["text"] == "Back again."


def test_handing_in_is_the_servers_own_word(school):
    learner = school(COURSE).learner()
    event = {"event": {"kind": "handed_in"}, "workspace": {"panel": "w", "draft": "Owls hunt."}}
    assert learner.refused("practice/messages", **event) == (409, "speaks_first_not_due")

    learner("practice/draft", panel="w", draft="Owls hunt.", submit=True)

    assert learner.post("practice/messages", **event).status_code == 200


@pytest.mark.parametrize("address", ["silent/messages", "/chat/desk/messages"])
def test_it_is_refused_where_no_teacher_chose_it(school, address):
    miss(learner := school(COURSE).learner(), "silent")

    assert learner.refused(address, **WRONG) == (409, "speaks_first_off")


def test_refused_triggers_use_up_none_of_a_learners_messages(school):
    learner = school(COURSE | {"learner_daily_messages": 1}).learner()
    for _ in range(10):
        learner.refused("practice/messages", **WRONG)

    assert learner.post("practice/messages", message="Hello").status_code == 200
