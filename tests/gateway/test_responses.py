"""`/v1/responses`, as the `openai` package uses it."""

import openai
import pydantic
import pytest

from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import Response, chunk, completion, error, json_response, stream

RELAYED = {"policy": Policy(), "activity": Activity()}
HINT = {"type": "function", "name": "hint", "parameters": {"type": "object"}}
CALL = {"id": "call_0", "type": "function", "function": {"name": "hint", "arguments": '{"n":1}'}}
ASKED = [{"role": "user", "content": "What is 7 x 8?"}]


def whole(served, **fields):
    return served.client.responses.create(**{"model": "tutor", "input": ASKED} | fields)


def streamed(served, **fields):
    with served.client.responses.stream(**{"model": "tutor", "input": ASKED} | fields) as events:
        deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
        response = events.get_final_response()
    assert "".join(deltas) == response.output_text
    return response


either_way = pytest.mark.parametrize("ask", [whole, streamed])


@either_way
def test_a_reply_that_gives_the_key_is_rewritten(gateway, ask):
    served = gateway("It is 56.", "What is 7 x 4?", "PASS")

    response = ask(served, instructions="Be kind.", user="zoe")

    assert (response.output_text, response.viable["delivered"]) == ("What is 7 x 4?", "rewrite")
    assert response.usage.total_tokens == 15
    assert served.endpoint.bodies[0]["messages"][0]["content"].startswith("Be kind.")
    assert "zoe" not in str(served.endpoint.bodies)


@either_way
def test_with_no_checks_a_reply_is_relayed(gateway, ask):
    assert ask(gateway("Try 7 x 4 first.", **RELAYED)).output_text == "Try 7 x 4 first."


@either_way
def test_a_tool_call_goes_back_with_the_reasoning_that_the_caller_never_saw(gateway, ask):
    signed = CALL | {"extra_content": {"signature": "abc"}}
    thought = completion(None, "tool_calls", tool_calls=[signed], reasoning_content="It is 56.")
    served = gateway(thought, "PASS", "Try 7 x 4.", "PASS")

    first = ask(served, tools=[HINT])
    [call] = first.output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "Doubling."}
    second = ask(served, tools=[HINT], input=[*ASKED, call.to_dict(), result])

    assert (call.name, call.arguments, second.output_text) == ("hint", '{"n":1}', "Try 7 x 4.")
    assert "It is 56" not in first.to_json(warnings=False)
    sent_back = served.endpoint.bodies[2]["messages"][-2]
    assert (sent_back["reasoning_content"], sent_back["tool_calls"]) == ("It is 56.", [signed])


def test_a_relayed_streams_reasoning_is_kept_too(gateway):
    deltas = [{"reasoning_content": "Hm"}, {"reasoning_content": "m."}, {"tool_calls": [CALL]}]
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    served = gateway(stream(*chunks, chunk(None, "tool_calls")), "Go on.", **RELAYED)

    [call] = streamed(served, tools=[HINT]).output
    whole(served, input=[*ASKED, call.to_dict()])

    assert served.endpoint.bodies[1]["messages"][-1]["reasoning_content"] == "Hmm."


def test_a_chat_call_whose_reasoning_is_gone_is_sent_a_blank(gateway):
    served = gateway(error(400, "reasoning_content must be passed back."), "Go on.", "PASS")
    messages = [*ASKED, {"role": "assistant", "tool_calls": [CALL]}]

    answer = served.client.chat.completions.create(model="tutor", messages=messages)

    assert answer.choices[0].message.content == "Go on."
    assert served.endpoint.bodies[1]["messages"][-1]["reasoning_content"] == " "


def test_json_is_parsed_and_json_that_fails_is_a_refusal(gateway):
    class Reply(pydantic.BaseModel):
        say: str

    served = gateway('{"say": "Try 7 x 4."}', "PASS", '{"say": "It is 56."}')
    parse = served.client.responses.parse

    passed, failed = (parse(model="tutor", input=ASKED, text_format=Reply) for _ in range(2))

    assert passed.output_parsed == Reply(say="Try 7 x 4.")
    assert [part.refusal for part in failed.output[0].content] == ["Ask Ms Lee."]


def test_the_token_limit_takes_the_name_that_upstream_wants(gateway):
    served = gateway(error(400, "Use max_completion_tokens."), "Hi", "Hi", **RELAYED)

    whole(served, max_output_tokens=20)
    whole(served, max_output_tokens=20, model="gpt-5")

    assert [body.get("max_completion_tokens") for body in served.endpoint.bodies] == [None, 20, 20]


@pytest.mark.parametrize("ending", [(), ({"error": {"message": "Dropped."}},)])
def test_a_stream_that_breaks_is_an_error(gateway, ending):
    with pytest.raises(openai.APIError):
        streamed(gateway(stream(chunk("First, div"), *ending), **RELAYED))


def test_a_slow_check_keeps_the_stream_alive(gateway):
    passes = json_response(completion("PASS"))
    served = gateway("Try 7 x 4.", Response(passes.parts, delay=0.1), keep_alive_seconds=0.02)

    assert streamed(served).output_text == "Try 7 x 4."


def test_a_stored_conversation_is_refused_before_upstream_is_asked(gateway):
    served = gateway()

    with pytest.raises(openai.BadRequestError, match="whole conversation"):
        whole(served, previous_response_id="resp_1")
    assert served.endpoint.requests == []
