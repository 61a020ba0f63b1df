import socket
import subprocess
import sys
from base64 import b64encode

import pytest

from hornbook.services.openai import OpenAIChat
from tests.endpoint import Endpoint, Response, chunk, error, json_response, stream
from tests.services.openai_calls import ask, failure

KEY = "sk-test-0123456789"


@pytest.fixture
def closed_port():
    """A port that is ours, where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_settings_come_from_the_environment_and_are_trimmed(monkeypatch):
    with Endpoint("Hi") as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", f" {endpoint.url}\r\n")
        monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
        assert ask(OpenAIChat()).content == "Hi"
    assert endpoint.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_an_empty_key_sends_none_whatever_the_environment_holds(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with Endpoint("Hi") as endpoint:
        ask(OpenAIChat(endpoint.url, ""))
    assert "Authorization" not in endpoint.requests[0].headers


def test_no_settings_fail_without_the_network(monkeypatch):
    monkeypatch.setattr("httpx.AsyncClient", None)
    message = failure(OpenAIChat()).message
    assert "OPENAI_BASE_URL" in message
    assert "OPENAI_API_KEY" in message


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("", "/chat/completions"),
        ("/v1//", "/v1/chat/completions"),
        ("/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ("/deployments/d?api-version=X", "/deployments/d/chat/completions?api-version=X"),
    ],
)
def test_the_path_is_joined_and_the_query_kept(base, path):
    with Endpoint("Hi") as endpoint:
        ask(endpoint.origin + base)
    assert endpoint.requests[0].path == path


@pytest.mark.parametrize("base", ["127.0.0.1:{}", "http://127.0.0.1:{}/v1/chat/completions/"])
def test_a_missing_scheme_or_a_pasted_endpoint_gets_the_fix(base, closed_port):
    message = failure(base.format(closed_port)).message
    assert f"OPENAI_BASE_URL to http://127.0.0.1:{closed_port}/v1" in message


@pytest.mark.parametrize(
    "base",
    [KEY, "http://", "http://[::1", "ftp://127.0.0.1", "http://127.0.0.1:port", "http://a b"],
)
def test_a_base_that_is_no_address_is_refused_unquoted(base, monkeypatch):
    monkeypatch.setattr("httpx.AsyncClient", None)
    message = failure(base).message
    assert "is not an http" in message
    assert KEY not in message


@pytest.mark.parametrize(
    "answer",
    [
        Response([b"404 page not found"], 404),
        {"error": "Unexpected endpoint or method."},
        Response([b"<html>Welcome</html>"]),
    ],
)
def test_a_wrong_path_gets_the_url_tried_and_the_fix(answer):
    with Endpoint(answer) as endpoint:
        message = failure(endpoint.origin).message
    assert f"{endpoint.origin}/chat/completions" in message
    assert f"OPENAI_BASE_URL to {endpoint.url}" in message


def test_an_azure_deployment_is_pointed_to_the_v1_api():
    with Endpoint(error(404, "Resource not found")) as endpoint:
        assert "/openai/v1" in failure(f"{endpoint.origin}/openai/deployments/d").message


def test_a_redirect_is_not_followed():
    with Endpoint(Response(status=307, headers={"Location": "/v2"}), "Hi") as endpoint:
        refused = failure(endpoint.url)
    assert (refused.status, len(endpoint.requests)) == (502, 1)
    assert "Redirects" in refused.message


def test_an_unreachable_endpoint_is_named_without_its_credentials(closed_port):
    chat = OpenAIChat(f"http://ann:hunter2@127.0.0.1:{closed_port}/v1?key=q-secret", KEY)
    refused = failure(chat)
    assert (refused.code, refused.status) == ("provider_error", 502)
    assert f"http://127.0.0.1:{closed_port}/v1/chat/completions" in refused.message
    assert "OPENAI_BASE_URL" in refused.message
    assert "container" in refused.message
    assert refused.__cause__ is refused.__context__ is None
    assert not any(secret in f"{refused!r}{chat!r}" for secret in (KEY, "hunter2", "q-secret"))


@pytest.mark.parametrize(
    "answer",
    [
        error(401, f"Bad key {KEY}"),
        error(401, "x" * 490 + KEY),
        Response([f"Bad key {KEY}".encode()], 403),
        {"error": {"message": f"Bad key {KEY}"}},
        {"choices": [{"error": {"message": f"Bad key {KEY}"}}]},
        json_response([{"error": {"key": KEY}}], 403),
        stream(chunk("Hi"), {"error": {"message": f"Bad key {KEY}"}}),
    ],
)
def test_a_key_quoted_back_is_masked(answer):
    with Endpoint(answer) as endpoint:
        refused = failure(OpenAIChat(endpoint.url, KEY), stream=True)
    assert "***" in refused.message
    assert KEY[:7] not in repr(refused)


def test_a_login_in_the_url_is_sent_as_a_header_and_masked_with_the_query():
    def quote_back(request):
        return error(401, f"p/w {request.headers['Authorization']} {request.path}")

    with Endpoint(quote_back) as endpoint:
        message = failure(endpoint.url.replace("//", "//ann:p%2Fw@") + "?key=q%20secret").message
    login = b64encode(b"ann:p/w").decode()
    assert endpoint.requests[0].headers["Authorization"] == f"Basic {login}"
    assert "*** Basic *** /v1/chat/completions?key=***" in message


def test_a_password_that_splits_the_url_is_not_quoted(monkeypatch):
    monkeypatch.setattr("httpx.AsyncClient", None)
    assert "hunter" not in failure("http://ann:12/hunter@127.0.0.1/v1").message


def test_a_placeholder_key_does_not_garble_the_reason():
    with Endpoint(error(400, "context exceeded")) as endpoint:
        assert "context exceeded" in failure(OpenAIChat(endpoint.url, "x")).message


@pytest.mark.parametrize("key", [f"{KEY}\nX-Other: 1", f"“{KEY}”", f"{KEY}\u200b"])
def test_a_key_that_cannot_be_sent_is_refused_unquoted(key):
    with Endpoint("Hi") as endpoint:
        message = failure(OpenAIChat(endpoint.url, key)).message
    assert "API key" in message
    assert KEY not in message
    assert not endpoint.requests


def test_httpx_is_not_imported_until_a_call_needs_it():
    code = "import sys, hornbook.services.openai as o; o.OpenAIChat(); print(*sys.modules)"
    assert "httpx" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
