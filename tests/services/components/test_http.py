import socket
from contextlib import suppress

import httpx
import pytest

import hornbook
from hornbook.services.web import transport
from tests.services.components.manifests import agent, at


def failure(manifest, **options):
    with pytest.raises(hornbook.RunError) as raised:
        hornbook.call_component(manifest, {"reply": "x"}, **options)
    return raised.value


def test_only_the_received_fields_are_posted_with_no_credentials_or_proxy(
    server, monkeypatch, tmp_path
):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", server.url)
    server.respond = lambda call: call.send({"output": call.path})

    answer = hornbook.call_component(at(server.url), {"reply": "12 ÷ 4 \ud83d", "answer_key": "3"})

    [(headers, payload)] = server.calls
    assert answer["output"] == "/", "a proxy is sent the whole URL as the path"
    assert payload == {"reply": "12 ÷ 4 \ud83d"}
    assert headers["Content-Type"] == headers["Accept"] == "application/json"
    assert "Authorization" not in headers


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (lambda call: call.send({"output": 1}, 500), "status 500"),
        (lambda call: call.send(b"", 307, Location="/elsewhere"), "Redirects are not followed"),
        (lambda call: call.send(b"<html>"), "not JSON"),
        (lambda call: call.send(b"[" * 100_000), "nest"),
        (lambda call: None, "connection to it failed"),
    ],
)
def test_a_bad_answer_fails_once_with_its_cause(server, respond, cause):
    server.respond = respond

    error = failure(at(server.url))

    assert (error.code, error.status, len(server.calls)) == ("component_failed", 502, 1)
    assert cause in error.message


def test_an_endless_answer_is_cut_off(server):
    def endless(call):
        call.send(b'{"output": "')
        with suppress(OSError):
            while True:
                call.wfile.write(b"x" * 65_536)

    server.respond = endless

    assert "1,048,576 bytes" in failure(at(server.url)).message


def test_a_silent_server_times_out(server):
    server.respond = lambda call: call.rfile.read()

    assert failure(at(server.url), timeout_seconds=1).code == "component_timeout"


def test_an_unreachable_server_fails():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))

        assert failure(at(f"http://127.0.0.1:{held.getsockname()[1]}/")).code == "component_failed"


@pytest.fixture
def network(monkeypatch):
    """Stands in for both name look-ups and connections, so that nothing leaves the test."""

    class Network(httpx.AsyncBaseTransport):
        def __init__(self):
            self.address, self.sent = "", []

        async def resolve(self, host):
            return [self.address]

        async def handle_async_request(self, request):
            self.sent.append(request)
            return httpx.Response(200, stream=httpx.ByteStream(b'{"output": "fine"}'))

    stub = Network()
    monkeypatch.setattr(transport, "resolve", stub.resolve)
    monkeypatch.setattr(transport, "network", lambda: stub)
    return stub


def test_a_document_calls_a_public_address_by_default(network):
    network.address = "93.184.216.34"

    assert hornbook.run_agent(agent(at("https://ada.example/m", "ada.example"))).text == "fine"
    assert [request.headers["Host"] for request in network.sent] == ["ada.example"]


@pytest.mark.parametrize(
    ("url", "host", "code"),
    [
        ("https://ada.example/", "ada.example", "component_failed"),
        ("https://ada.example:8443/", "ada.example", "component_refused"),
        ("https://10.0.0.7/", "10.0.0.7", "component_refused"),
        ("https://desk.local/", "desk.local", "component_refused"),
        ("http://localhost/", "localhost", "component_refused"),
    ],
)
def test_a_document_cannot_reach_a_private_address(network, url, host, code):
    network.address = "10.0.0.7"

    with pytest.raises(hornbook.RunError) as raised:
        hornbook.run_agent(agent(at(url, host)))

    assert (raised.value.code, network.sent) == (code, [])
