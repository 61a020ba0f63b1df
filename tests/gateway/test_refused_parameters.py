"""What the gateway does when upstream objects to a part of the caller's own request."""

import pytest

from tests.endpoint import error

CHAT = "/v1/chat/completions"
ASKED = {"role": "user", "content": "I am stuck."}
BODY = {"model": "tutor", "messages": [ASKED]}


@pytest.mark.parametrize(
    ("route", "body"), [(CHAT, BODY), ("/v1/responses", {"model": "tutor", "input": [ASKED]})]
)
def test_tuning_that_upstream_refuses_is_left_out(gateway, route, body):
    refusals = [error(400, "`temperature` is deprecated for this model"), error(400, "No topP.")]
    served = gateway(*refusals, "Try 7 x 4.", "PASS")

    response = served.http.post(route, json=body | {"temperature": 0.2, "top_p": 0.9})

    assert (response.status_code, response.headers["x-viable-outcome"]) == (200, "passed")
    assert served.endpoint.bodies[2].keys().isdisjoint({"temperature", "top_p"})


def test_two_user_turns_are_joined_for_a_template_that_refuses_them(gateway):
    served = gateway(error(400, "Roles must alternate."), "Try 7 x 4.", "PASS")

    assert served.http.post(CHAT, json=BODY | {"messages": [ASKED, ASKED]}).status_code == 200
    assert [each["role"] for each in served.endpoint.bodies[1]["messages"]] == ["system", "user"]


def test_a_token_limit_is_renamed_and_never_dropped(gateway):
    served = gateway(*[error(400, "max_tokens is too large.")] * 3)

    assert served.http.post(CHAT, json=BODY | {"max_tokens": 9}).status_code == 400
    assert [each.get("max_completion_tokens") for each in served.endpoint.bodies] == [None, 9]


@pytest.mark.parametrize(
    "field", [{"response_format": {"type": "json_object"}}, {"stop": ["."]}, {"temperature": 9}]
)
def test_what_a_caller_relies_on_or_got_wrong_is_passed_back(gateway, field):
    served = gateway(error(400, f"Bad {next(iter(field))}."), "Try 7 x 4.", "PASS")

    assert served.http.post(CHAT, json=BODY | field).status_code == 400
    assert len(served.endpoint.requests) == 1
