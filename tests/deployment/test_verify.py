"""`verify`, against a scripted server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hornbook._deployment import verification

RUNS = "/v1/agents/tutor/runs"
TOKEN = ("--token-env", "TOKEN")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.command == "POST":
            self.server.posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body = self.server.routes.get(self.path, (404, {}))
        if self.path.startswith("/v1") and self.headers["Authorization"] != "Bearer right":
            status, body = self.server.routes["no token"]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("TOKEN", "right")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.routes = {
            "no token": (401, {}),
            "/health": (200, {"status": "ok"}),
            "/v1/agents": (200, {"data": [{"slug": "tutor"}]}),
            "/v1/server": (200, {"packages": [{"file": "a.zip"}], "features": [{"id": "review"}]}),
            RUNS: (200, {"output": {"text": "Hi"}, "trace": {"steps": [{"model": "m"}]}}),
        }
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def verify(hornbook, server):
    def run(*flags):
        ran = hornbook("verify", server.url, "--json", *flags)
        result = json.loads(ran.out)
        assert ran.status == (0 if result["ok"] else 1)
        return result | {"seen": [f"{c['id']} {c['status']}" for c in result["checks"]]}

    return run


def test_a_sound_server_passes(verify, server):
    result = verify(*TOKEN, "--turn", "--input", "Why?")
    passed = ["health pass", "token pass", "agents pass", "package pass"]
    assert result["seen"] == [*passed, "chat_page skip", "turn pass"]
    assert (result["ok"], result["agents"], result["embed"]) == (True, ["tutor"], None)
    assert result["features"] == [{"id": "review"}]
    assert server.posted == {"input": "Why?", "history_mode": "none", "include": ["trace"]}


@pytest.mark.parametrize(
    ("route", "answer", "check", "is_last"),
    [
        ("/health", (200, []), "health fail", True),
        ("no token", (503, {"error": {"code": "token_not_set"}}), "token fail", True),
        ("no token", (200, {}), "token warn", False),
        ("no token", (403, {}), "token warn", False),
        ("/v1/agents", (401, {}), "agents fail", True),
        ("/v1/agents", (200, {"data": [1]}), "agents fail", True),
        ("/chat/tutor", (401, {}), "chat_page skip", False),
        ("/chat/tutor", (500, {}), "chat_page fail", False),
        ("/chat/tutor", (200, {}), "chat_page fail", False),
        (RUNS, (200, {"output": {"text": "Hi"}}), "turn warn", True),
        (RUNS, (502, {}), "turn fail", True),
    ],
)
def test_each_fault_is_found_by_its_check(verify, server, route, answer, check, is_last):
    server.routes[route] = answer
    result = verify(*TOKEN, "--turn")
    assert check in result["seen"]
    assert (result["seen"][-1] == check, result["ok"]) == (is_last, "fail" not in check)


def test_a_server_elsewhere_must_have_a_token_and_should_have_https(verify, server, monkeypatch):
    monkeypatch.setattr(verification, "_LOCAL_HOSTS", ())
    monkeypatch.setenv("no_proxy", "*")
    server.routes["no token"] = server.routes["/v1/agents"]
    assert verify()["seen"][:3] == ["https warn", "health pass", "token fail"]


def test_without_the_token_nothing_behind_it_is_said_to_pass(verify):
    assert verify()["seen"][2:] == ["agents skip", "chat_page skip", "turn skip"]
    assert verify("--turn")["seen"][-1] == "turn fail"


def test_an_agent_that_is_not_served_fails(verify):
    assert verify(*TOKEN, "--agent", "other")["seen"][-1] == "agent fail"


def test_a_chat_page_gives_its_script_with_the_slug_as_text(verify, server):
    server.routes |= {"/chat/a%22b": (200, {}), "/embed.js": (200, {})}
    server.routes["/v1/agents"] = (200, {"data": [{"slug": 'a"b'}]})
    embed = verify(*TOKEN)["embed"]
    assert f'src="{server.url}/embed.js" data-agent="a&quot;b"' in embed["script"]
    assert embed["content_security_policy"]["frame-src"] == [server.url]


def test_a_server_that_is_down_fails_with_advice(hornbook, unreachable):
    ran = hornbook("verify", unreachable)
    assert ran.status == 1
    assert ran.out.startswith("fail  health")
    assert "Check the address" in ran.out


def test_a_token_that_cannot_be_sent_is_not_shown(hornbook, server, monkeypatch):
    monkeypatch.setenv("TOKEN", "top\nsecret")
    ran = hornbook("verify", server.url, *TOKEN)
    assert (ran.status, ran.out) == (1, "")
    assert "secret" not in ran.err


def test_text_that_is_no_address_is_refused(hornbook):
    ran = hornbook("verify", "my server")
    assert ran.status == 1
    assert "Give the server's address" in ran.err
