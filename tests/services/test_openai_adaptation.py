import pytest

from hornbook import __version__, run_agent
from hornbook.services.openai import OpenAIChat
from tests.endpoint import Endpoint, error, json_response
from tests.services.openai_calls import ask, failure

JSON_MODE = {"response_format": {"type": "json_object"}}
USE_OTHER_LIMIT = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
ALTERNATE = "Conversation roles must alternate user/assistant"


def said(role, content, **fields):
    return {"role": role, "content": content, **fields}


def test_the_body_is_the_request_without_absent_values():
    with Endpoint("Hi", "Hi") as endpoint:
        ask(endpoint.url, params={"temperature": 0, "top_p": None, "max_tokens": 20.0})
        ask(endpoint.url, stream=True)
    usual = {"model": "m", "messages": [said("user", "Hi")]}
    assert endpoint.bodies == [
        usual | {"temperature": 0, "max_tokens": 20, "stream": False},
        usual | {"stream": True, "stream_options": {"include_usage": True}},
    ]
    assert endpoint.requests[0].headers["User-Agent"] == f"hornbook/{__version__}"
    assert b"20.0" not in endpoint.requests[0].content


def test_half_a_surrogate_pair_is_sent_as_a_replacement_character():
    with Endpoint("Hi") as endpoint:
        ask(endpoint.url, messages=[said("user", "😀 \ud83d")])
    assert endpoint.bodies[0]["messages"] == [said("user", "😀 \ufffd")]


@pytest.mark.parametrize("model", ["gpt-5-mini", "openai/GPT-6", "gpt-10", "o3", "o4-mini"])
def test_newer_openai_models_get_their_own_limit_and_no_sampling(model):
    with Endpoint("Hi") as endpoint:
        ask(endpoint.url, model=model, params={"max_tokens": 20, "temperature": 0, "top_p": 1})
    [body] = endpoint.bodies
    assert body["max_completion_tokens"] == 20
    assert not body.keys() & {"max_tokens", "temperature", "top_p"}


@pytest.mark.parametrize("model", ["small-local", "gpt-4o", "gpt-35-turbo", "o1x", "my-gpt-5"])
def test_other_models_get_max_tokens(model):
    with Endpoint("Hi") as endpoint:
        ask(endpoint.url, model=model, params={"max_completion_tokens": 20, "max_tokens": 9})
    assert endpoint.bodies[0]["max_tokens"] == 20
    assert "max_completion_tokens" not in endpoint.bodies[0]


def test_refused_parameters_are_changed_in_turn_and_remembered_for_that_model():
    fixed_temperature = error(400, "Only the default value is supported.", param="temperature")
    with Endpoint(USE_OTHER_LIMIT, fixed_temperature, otherwise="Hi") as endpoint:
        chat = OpenAIChat(endpoint.url)
        for model in ("deployment", "deployment", "other"):
            ask(chat, model=model, params={"max_tokens": 20, "temperature": 0})
    assert [body.keys() - {"model", "messages", "stream"} for body in endpoint.bodies] == [
        {"max_tokens", "temperature"},
        {"max_completion_tokens", "temperature"},
        {"max_completion_tokens"},
        {"max_completion_tokens"},
        {"max_tokens", "temperature"},
    ]


def test_a_limit_that_is_refused_under_both_names_is_dropped_for_that_call_only():
    too_large = error(400, "maxOutputTokens must be below 10.")
    with Endpoint(too_large, too_large, otherwise="Hi") as endpoint:
        chat = OpenAIChat(endpoint.url)
        ask(chat, params={"max_tokens": 20})
        ask(chat, params={"max_tokens": 5})
    limits = [[name for name in body if "tokens" in name] for body in endpoint.bodies]
    assert limits == [["max_tokens"], ["max_completion_tokens"], [], ["max_tokens"]]


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("temperature", error(400, "`temperature` is deprecated for this model.")),
        ("temperature", error(400, "temperature参数非法")),
        ("top_p", error(400, "Top-P cannot be set together with another sampler.")),
        ("reasoning_effort", error(400, "No.", param="reasoning.effort")),
        (
            "top_p",
            json_response({"detail": [{"loc": ["top_p"], "input": {"temperature": 0}}]}, 422),
        ),
    ],
)
def test_a_parameter_that_a_refusal_names_is_dropped_whatever_the_words(name, refusal):
    params = {"temperature": 0, "top_p": 1, "reasoning_effort": "low"}
    with Endpoint(refusal, "Hi") as endpoint:
        assert ask(endpoint.url, params=params).content == "Hi"
    assert params.keys() - endpoint.bodies[1].keys() == {name}


def test_a_refused_value_does_not_cost_a_model_its_other_values():
    with Endpoint(error(400, "temperature must be above 0"), otherwise="Hi") as endpoint:
        chat = OpenAIChat(endpoint.url)
        for temperature in (0, 0.5, 0):
            ask(chat, params={"temperature": temperature})
    assert [body.get("temperature") for body in endpoint.bodies] == [0, None, 0.5, None]


def test_a_model_that_wants_reasoning_beside_a_tool_call_is_sent_a_blank():
    messages = [said("user", "Hi"), said("assistant", None, tool_calls=[{"id": "a"}])]
    with Endpoint(error(400, "Missing `reasoning_content` at index 1."), "Hi") as endpoint:
        ask(endpoint.url, messages=messages)
    assert [each.get("reasoning_content") for each in endpoint.bodies[1]["messages"]] == [None, " "]


def test_a_parameter_that_is_only_out_of_range_is_not_dropped():
    with Endpoint(error(400, "temperature must be at most 2"), "Hi") as endpoint:
        assert "at most 2" in failure(endpoint.url, params={"temperature": 9}).message


def test_a_refused_response_format_is_dropped_for_that_call_only():
    refusal = json_response({"error": "response_format: use json_schema or text"}, 400)
    with Endpoint(refusal, otherwise="{}") as endpoint:
        chat = OpenAIChat(endpoint.url)
        ask(chat, params=JSON_MODE)
        ask(chat, params=JSON_MODE)
    assert ["response_format" in body for body in endpoint.bodies] == [True, False, True]


def test_a_refused_stream_loses_its_options_and_then_is_asked_for_whole():
    refusals = error(400, "Unknown field stream_options"), error(400, "No streaming for you")
    with Endpoint(*refusals, "Hi") as endpoint:
        assert ask(endpoint.url, stream=True).content == "Hi"
    sent = [(body["stream"], "stream_options" in body) for body in endpoint.bodies]
    assert sent == [(True, True), (True, False), (False, False)]


@pytest.mark.parametrize(
    "refusal", [error(400, ALTERNATE), error(500, "System message must be at the beginning.")]
)
def test_refused_roles_are_joined(refusal):
    messages = [
        said("system", "Teach."),
        said("user", "Data: page 1"),
        said("developer", "Be brief."),
        said("user", "Help"),
        said("assistant", "Try."),
    ]
    with Endpoint(refusal, "Hi") as endpoint:
        ask(endpoint.url, messages=messages)
    assert endpoint.bodies[1]["messages"] == [
        said("system", "Teach.\n\nBe brief."),
        said("user", "Data: page 1\n\nHelp"),
        said("assistant", "Try."),
    ]


def test_joining_keeps_pictures_and_tool_messages():
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    tools = [
        said("assistant", "Wait."),
        said("assistant", None, tool_calls=[{"id": "a"}, {"id": "b"}]),
        said("tool", "1", tool_call_id="a"),
        said("tool", "2", tool_call_id="b"),
    ]
    with Endpoint(error(400, ALTERNATE), "Hi") as endpoint:
        ask(endpoint.url, messages=[said("user", "Look"), said("user", [picture]), *tools])
    joined = said("user", [{"type": "text", "text": "Look"}, picture])
    assert endpoint.bodies[1]["messages"] == [joined, *tools]


def test_messages_with_nothing_to_join_are_not_resent():
    with Endpoint(error(400, ALTERNATE), "Hi") as endpoint:
        assert ALTERNATE in failure(endpoint.url).message


def test_an_agent_step_works_with_a_model_that_wants_reasoning_with_every_turn():
    def model(request):
        turns = [each for each in request.body["messages"] if each["role"] == "assistant"]
        if not all(each.get("reasoning_content") for each in turns):
            return error(400, "The `reasoning_content` must be passed back.")
        return '{"answer": "Halves."}' if turns else '{"tool": "fetch_url", "arguments": {}}'

    step = {"id": "a", "type": "agent", "config": {"model": "m", "tools": {"fetch": True}}}
    reply = {"id": "reply", "type": "output", "config": {"text": "{{a.content}}"}}
    graph = {"entry": "a", "nodes": [step | {"next": "reply"}, reply]}
    with Endpoint(otherwise=model) as endpoint:
        result = run_agent(graph, "Hi", services={"chat": OpenAIChat(endpoint.url)})
    assert (result.text, len(endpoint.requests)) == ("Halves.", 3)
