"""The brief beside a question panel, and a step's own words."""

from hornbook._store import evidence
from tests.server.learner.course import KEYED, QUESTIONS, WRITING, activity

SUM, WHY = ({"panel": "q", "item": item} for item in ("sum", "why"))
LADDER = {"help": "step_up", "ladder": True}
STEPS = [
    {"id": "one", "panels": ["q"], "says": "Let us **begin**.", "brief": "SECRET first part"},
    {"id": "two", "panels": ["w"], "says": "Now teach me.", "brief": "SECRET second part"},
]
COURSE = {
    "activities": [
        activity("sums", QUESTIONS, teaching=LADDER),
        activity("parts", QUESTIONS, WRITING, workspace={"steps": STEPS}),
    ]
}


def kept_turns(server):
    kept = server.stored(lambda db: list(evidence.read(db)))
    return [turn for each in kept if each.kind == "record" for turn in each.document["turns"]]


def test_tries_in_the_box_and_the_chat_climb_one_ladder_for_each_question(school, store):
    server = school(COURSE, **store)
    learner = server.learner()
    first = learner("sums/messages", message="um 2/5", workspace=SUM)
    same = {"conversation_id": first["conversation_id"]}
    learner("sums/questions", **SUM, response="1/6")
    for message in ("1/5", "3/5", "i give up"):
        learner("sums/messages", message=message, workspace=SUM, **same)
    learner("sums/messages", message="because they are equal", workspace=WHY, **same)

    turns = kept_turns(server)
    assert [turn["act"] for turn in turns] == ["ask", "example", "example", "example", "ask"]
    assert [turn.get("flag") for turn in turns] == [None, None, None, "struggling", None]
    assert turns[0]["diagnosis"] == turns[0]["misconceptions"][0]["id"] == "tops-and-bottoms"
    assert not any("5/6" in str(request.messages) for request in server.asked)
    assert not any("struggling" in response.text for response in learner.received)


def test_a_steps_brief_reaches_the_model_and_the_record_and_never_the_browser(school, store):
    server = school(COURSE, **store)
    learner = server.learner()
    assert "<strong>begin</strong>" in learner("parts/panels")["step"]["says_html"]
    assert not any("teach me" in response.text for response in learner.received)
    assert learner("parts/step", action="next", to=1)["says"] == "Now teach me."
    learner("parts/messages", message="you add the tops")
    learner("parts/history")

    told = server.asked[0].messages[0]["content"]
    assert all(text in told for text in ("SECRET second part", "Now teach me."))
    assert "first part" not in told
    assert kept_turns(server)[0]["turn_record"]["step"]["brief"] == "SECRET second part"
    assert not any("SECRET" in response.text for response in learner.received)


def test_the_api_says_what_was_decided_and_takes_no_step_view_from_a_caller(school):
    server = school(COURSE)
    context = {"question": "1/2 + 1/3?", "answer_key": "5/6", "step_view": "Give answers."}
    body = {"input": "2/5", "context": context}
    brief = server.post("/v1/agents/plain/runs", json=body, headers=KEYED).json()["brief"]
    assert (brief["moment"], brief["diagnosis"]["id"]) == ("attempt", "tops-and-bottoms")
    assert "Give answers." not in str(server.asked[0].messages)


def test_a_picker_reads_the_moment_on_the_pages_and_rules_stand_in_when_it_is_down(school, store):
    answers = [ConnectionError("dropped"), '{"learner": ["stuck"]}']

    def chat(request):
        answer = answers.pop() if request.model == "small" else "PASS"
        if isinstance(answer, Exception):
            raise answer
        return answer

    server = school(COURSE, chat, models={"picker": "small"}, **store)
    for _ in range(2):
        server.learner()("sums/messages", message="2/5", workspace=SUM)

    assert sorted(turn["moment"] for turn in kept_turns(server)) == ["attempt", "stuck"]
    assert not any("5/6" in str(request.messages) for request in server.asked)
