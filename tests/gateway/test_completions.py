"""Chat completions, through the real `openai` client."""

import json

import httpx
import openai
import pytest

from hornbook._gateway import Provider
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import Endpoint, Response, chunk, completion, error, json_response, stream

HINT = "What is 7 x 4? Could you double that?"
CHAT = "/v1/chat/completions"
BODY = {"model": "tutor", "messages": [{"role": "user", "content": "What is 7 x 8?"}]}
TOOLS = [{"type": "function", "function": {"name": "say", "parameters": {"type": "object"}}}]
CALL = {"id": "a", "type": "function", "function": {"name": "say", "arguments": '{"it":"is 56"}'}}
CHECKS_OFF = {"policy": Policy(), "activity": Activity()}


def slowly(seconds, text):
    return Response(json_response(completion(text)).parts, delay=seconds)


def test_a_reply_that_passes_is_delivered_with_its_report(gateway):
    served = gateway(HINT, "PASS")
    response = served.client.chat.completions.with_raw_response.create(
        **BODY, user="ada", extra_headers={"X-Viable-Section": "7b", "OpenAI-Project": "p"}
    )
    reply = response.parse()
    assert reply.choices[0].message.content == HINT
    assert (reply.viable["checked"], reply.viable["taught"]) == (True, True)
    assert response.headers["x-viable-outcome"] == "passed"
    assert response.headers["x-viable-added-tokens"] == "15"
    assert "x-viable-why" not in response.headers
    written, reviewed = served.endpoint.requests
    assert "Learn the sevens." in written.body["messages"][0]["content"]
    assert not any(word in written.content for word in (b"56", b'"ada"', b"fingers"))
    assert reviewed.body["model"] == "reviewer"
    for request in (written, reviewed):
        assert request.headers["Authorization"] == "Bearer upstream-key"
        assert request.headers["OpenAI-Project"] == "p"
        assert "X-Viable-Section" not in request.headers


def test_a_stream_holds_only_the_rewrite(gateway):
    served = gateway("It is 56.", HINT, "PASS")
    *chunks, last = served.ask(stream=True, stream_options={"include_usage": True})
    assert "".join(each.choices[0].delta.content or "" for each in chunks) == HINT
    assert (chunks[-1].viable["delivered"], chunks[-1].viable["rounds"]) == ("rewrite", 2)
    assert last.usage.total_tokens == 15


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    "leak",
    [
        completion(HINT, reasoning_content="It is 56.", reasoning="It is 56."),
        completion(f"<think>It is 56.</think>{HINT}"),
        completion([{"type": "text", "text": "It is 56."}]),
        completion(None, "tool_calls", tool_calls=[CALL]),
        completion("It is 56.", "error"),
        error(400, "The tool call failed.", failed_generation="It is 56."),
    ],
    ids=["reasoning", "thinking", "parts", "call", "failure", "refusal"],
)
def test_no_shape_of_answer_carries_the_key_past_the_check(gateway, leak, streamed):
    served = gateway(leak, otherwise="PASS", policy=Policy("reviewer", 0))
    response = served.http.post(CHAT, json=BODY | {"stream": streamed})
    assert response.status_code in (200, 400, 502)
    assert "is 56" not in response.text


def test_relayed_tool_calls_reach_the_client_whole_and_are_called_unchecked(gateway):
    calling = completion(None, "tool_calls", tool_calls=[CALL])
    served = gateway(otherwise=calling, policy=Policy("reviewer", tool_calls="relay"))
    whole = served.ask(tools=TOOLS)
    with served.client.chat.completions.stream(**BODY, tools=TOOLS) as events:
        streamed = events.get_final_completion()
    for reply in (whole, streamed):
        assert reply.choices[0].message.tool_calls[0].function.arguments == '{"it":"is 56"}'
        assert reply.choices[0].finish_reason == "tool_calls"
    assert (whole.viable["outcome"], whole.viable["why"]) == ("not_checked", "tool_calls")


def test_a_reviewer_that_is_down_gives_the_fallback(gateway):
    reply = gateway(HINT).ask()
    assert reply.choices[0].message.content == "Ask Ms Lee."
    assert reply.viable["why"] == "VERIFICATION_ERROR"


def test_the_log_says_why_a_review_failed_and_does_not_quote_it(gateway, capsys):
    gateway(HINT, error(404, "No model can read: my secret")).ask()
    log = capsys.readouterr().out
    failed = json.loads(log.splitlines()[0])
    assert (failed["code"], failed["status"], "secret" in log) == ("check_failed", 404, False)


def test_no_model_is_told_a_learners_name(gateway):
    served = gateway("It is 56.", HINT, "PASS")
    messages = [{"role": "user", "name": "Ada", "content": "What is 7 x 8?"}]
    served.client.chat.completions.create(model="tutor", messages=messages, user="Ada")
    assert [b"Ada" in request.content for request in served.endpoint.requests] == [False] * 3


def test_a_review_is_adapted_and_sent_again(gateway):
    busy = error(429, "Slow down", {"Retry-After": "0"})
    served = gateway(HINT, error(400, "Unsupported parameter: max_tokens"), busy, "PASS")
    assert served.ask().viable["checked"]
    assert "max_completion_tokens" in served.endpoint.bodies[-1]


def test_a_reviewer_elsewhere_has_its_own_key_and_no_callers(gateway, running):
    for key, expected in (("reviewer-key", "Bearer reviewer-key"), (None, None)):
        elsewhere = running.enter_context(Endpoint("PASS"))
        served = gateway("It is 56.", HINT, key=None, reviewer=Provider(elsewhere.url, key))
        assert served.ask().viable["checked"]
        assert [each.headers["Authorization"] for each in elsewhere.requests] == [expected]
        assert {r.headers["Authorization"] for r in served.endpoint.requests} == {
            "Bearer caller-key"
        }


def test_a_filter_that_refuses_distress_gives_a_caring_line(gateway, capsys):
    found = {"content_filter_result": {"self_harm": {"filtered": True}}}
    reply = gateway(error(400, code="content_filter", innererror=found)).ask()
    assert reply.viable["outcome"] == "attention"
    assert reply.choices[0].message.content.startswith("It sounds like")
    assert '"code": "attention"' in capsys.readouterr().out


def test_with_checks_off_a_stream_passes_untouched(gateway):
    sent = b': hello\n\ndata:{"choices":[{"delta":{"content":"56"}}]}\n\ndata: [DONE]\n\n'
    response = gateway(stream(sent), **CHECKS_OFF).http.post(CHAT, json=BODY | {"stream": True})
    assert response.content == sent
    assert response.headers["x-viable-why"] == "checks_off"


def test_an_upstream_error_keeps_its_status_but_not_the_key(gateway):
    headers = {"Retry-After": "7", "Set-Cookie": "a=b"}
    served = gateway(error(429, "Too many for upstream-key", headers), HINT, "PASS")
    with pytest.raises(openai.RateLimitError, match=r"Too many for \*\*\*") as raised:
        served.ask()
    returned = raised.value.response.headers
    assert (returned["retry-after"], returned["x-viable-why"]) == ("7", "upstream_error")
    assert "set-cookie" not in returned
    served.ask()
    assert "Cookie" not in served.endpoint.requests[1].headers


@pytest.mark.parametrize(
    ("reply", "status", "code"),
    [
        (Response([b"<html>"]), 502, "upstream_invalid"),
        ({"error": {"message": "dropped"}}, 502, "provider_error"),
        (Response([b"{"], headers={"Content-Length": "9"}), 502, "upstream_unreachable"),
        (slowly(5, HINT), 504, "upstream_timeout"),
    ],
)
def test_a_broken_upstream_is_named(gateway, reply, status, code):
    response = gateway(reply, timeout_seconds=0.5).http.post(CHAT, json=BODY)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)
    assert response.json()["error"]["type"] == "upstream_error"


def test_a_long_hold_sends_comments_and_then_the_report(gateway):
    served = gateway(HINT, slowly(0.2, "PASS"), keep_alive_seconds=0.02)
    response = served.http.post(CHAT, json=BODY | {"stream": True})
    assert response.text.startswith(": checking\n\n")
    assert "x-viable-outcome" not in response.headers
    last = response.text.split("data: ")[-2]
    assert json.loads(last)["viable"]["outcome"] == "passed"


def test_a_failure_after_the_comments_is_an_error_frame(gateway):
    late = Response(error(503, "Overloaded").parts, 503, delay=0.2)
    with pytest.raises(openai.APIError, match="Overloaded"):
        list(gateway(late, keep_alive_seconds=0.02).ask(stream=True))


def test_the_check_stops_when_the_caller_leaves(gateway):
    served = gateway(HINT, slowly(30, "PASS"))
    with pytest.raises(httpx.ReadTimeout):
        served.http.post(CHAT, json=BODY, timeout=0.5)
    assert served.endpoint.hung_up.wait(10)


def test_a_relayed_stream_stops_when_the_caller_leaves(gateway):
    served = gateway(stream(chunk("Hello"), 30), **CHECKS_OFF)
    with served.ask(stream=True) as chunks:
        assert next(chunks).choices[0].delta.content == "Hello"
    assert served.endpoint.hung_up.wait(10)


def test_a_full_gateway_answers_429_and_recovers(gateway):
    def ask_meanwhile(_):
        meanwhile.append(served.http.post(CHAT, json=BODY))
        meanwhile.append(served.http.get("/health"))
        return HINT

    meanwhile = []
    served = gateway(ask_meanwhile, HINT, most_calls=1, wait_seconds=0, **CHECKS_OFF)
    served.ask()
    assert [each.status_code for each in meanwhile] == [429, 200]
    assert meanwhile[0].headers["retry-after"] == "1"
    # A call's place is given up just after its answer is sent.
    again = (served.http.post(CHAT, json=BODY) for _ in range(1000))
    assert HINT in next(answer for answer in again if answer.status_code != 429).text


def test_the_log_has_no_words_and_no_learner(gateway, capsys):
    served = gateway(HINT, "PASS", {"error": {"message": "Cannot read: my secret"}})
    served.ask("my secret", user="ada.l")
    with pytest.raises(openai.InternalServerError):
        served.ask("my secret", user="ada.l")
    log = "".join(capsys.readouterr())
    answered, failed = map(json.loads, log.splitlines())
    assert (answered["outcome"], answered["added_tokens"]) == ("passed", 15)
    assert failed["code"] == "provider_error"
    assert not any(word in log for word in ("secret", "ada.l", "double"))
