"""Each call through a gateway gets its turn's brief."""

import json

from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import Response

GUIDANCE = [{"text": "Use blocks.", "when": ["stuck"]}, {"text": "Ask why.", "when": ["attempt"]}]
LADDER = Activity(
    teaching={"help": "step_up", "ladder": True, "guidance": GUIDANCE},
    check={"question": "What is 52 - 28?", "answer_key": "24"},
)


def post(served, message, path="/v1/chat/completions", **more):
    body = {"model": "tutor", "messages": [{"role": "user", "content": message}]}
    return served.http.post(path, json=body | more)


def sent(served):
    return [json.dumps(request.body) for request in served.endpoint.requests]


def test_the_moment_is_a_header_and_only_its_guidance_goes_upstream(gateway):
    served = gateway("Look at the ones.", activity=LADDER, policy=Policy())
    assert post(served, "idk").headers["X-Viable-Moment"] == "stuck"
    assert "Use blocks." in sent(served)[0]
    assert "Ask why." not in sent(served)[0]


def test_whole_settings_send_every_item_and_keep_the_ladder(gateway):
    served = gateway("Look at the ones.", activity=LADDER, policy=Policy(whole_settings=True))
    post(served, "idk")
    assert all(text in sent(served)[0] for text in ("Use blocks.", "Ask why.", "Give one hint"))


def test_a_picker_decides_for_the_writer_and_the_reviewer_and_never_sees_the_key(gateway):
    policy = Policy("reviewer", picker_model="small")
    replies = ('{"learner": ["stuck"]}', "Look at the ones.", "PASS")
    served = gateway(*replies, activity=LADDER, policy=policy)
    response = post(served, "meh")
    picker, writer, reviewer = sent(served)
    assert (response.headers["X-Viable-Moment"], response.json()["viable"]["checked"]) == (
        "stuck",
        True,
    )
    assert "24" not in picker
    assert "Give one hint" in writer
    assert "Give one hint" in reviewer


def test_a_picker_that_is_refused_does_not_stop_the_call(gateway):
    refusal = Response(404, {"error": {"message": "No such model."}})
    policy = Policy(picker_model="small")
    served = gateway(refusal, "Look at the ones.", activity=LADDER, policy=policy)
    response = post(served, "idk")
    assert response.json()["choices"][0]["message"]["content"] == "Look at the ones."
    assert response.headers["X-Viable-Moment"] == "stuck"


def test_a_hint_that_never_passes_steps_down_to_a_question(gateway):
    replies = ("Hint one.", "Too much.", "Hint two.", "Too much.", "Where would you start?", "PASS")
    served = gateway(*replies, activity=LADDER, policy=Policy("reviewer", rewrites=1))
    answer = post(served, "idk").json()
    assert answer["choices"][0]["message"]["content"] == "Where would you start?"
    assert answer["viable"]["checked"]


def test_the_instructions_route_gives_the_brief_for_a_message(gateway):
    served = gateway(activity=LADDER)
    answer = served.http.post("/v1/teaching/instructions", json={"message": "36"}).json()
    assert (answer["moment"], answer["act"]["act"]) == ("attempt", "ask")
    assert "Ask why." in answer["instructions"]
    assert "Use blocks." not in answer["instructions"]
