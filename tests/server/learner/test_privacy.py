"""What never reaches a learner or a model, and what bad input can do."""

import itertools
import json

import pytest
from starlette.testclient import TestClient

from hornbook._store import learners, tables
from hornbook.server import create_app
from hornbook.server.learner import routes
from hornbook.server.learner.limits import Limits
from tests.server.conftest import refusal
from tests.server.learner.course import ACTIVITIES, KEYED, write_package

KEYS = [each["key"] for each in ACTIVITIES]
ODD = [None, True, -1.5, 1e300, "", "\x00\ud800'" * 999, [[], None], {"a": {}}]
SELECTOR = {"type": "TextQuoteSelector", "exact": "a"}
GOOD = {
    "join": {"code": "a"},
    "/join": {"entry": "Ada", "confirm_new": True},
    "section": {"section": "a"},
    "practice/messages": {
        "message": "a",
        "conversation_id": "a",
        "signals": {"source": "typed", "keys": 1},
        "after": {"run_id": "a", "read_ms": 1},
        "workspace": {"panel": "q", "item": "sum", "response": "1"},
    },
    "read/messages": {"message": "a", "workspace": {"panel": "r", "page": 1, "highlights": []}},
    "talk/history": {"conversation_id": "a"},
    "talk/rate": {"run_id": "a", "rating": 1},
    "talk/after": {"run_id": "a", "after": {"read_ms": 1}},
    "stages/step": {"action": "next", "to": 9},
    "stages/draft": {"panel": "w", "draft": "a", "plan": "a", "base": None},
    "alone/questions": {"panel": "q", "item": "sum", "response": "1", "rt_ms": 1},
    "/alone/questions": {"panel": "q", "item": "sum", "action": "hint", "index": 0},
    "lab/events": {
        "session": "a",
        "events": [{"panel": "e", "type": "event", "at": 1, "seq": 1, "data": {"score": 1}}],
    },
    "read/annotations": {"panel": "r", "page": 1, "note": "a", "target": {"selector": [SELECTOR]}},
    "/read/annotations": {"panel": "r", "action": "remove", "id": "a"},
}


@pytest.fixture
def unlimited(monkeypatch):
    monkeypatch.setattr(Limits, "take", lambda *_: None)


def spoiled(value):
    """Each copy of the value that has something odd in one place."""
    places = value if isinstance(value, dict) else range(len(value))
    for place in places:
        inner = spoiled(value[place]) if isinstance(value[place], dict | list) else ()
        for odd in itertools.chain(ODD, inner):
            (copy := value.copy())[place] = odd
            yield copy


def rejects_then_hints(request):
    if request.purpose == "review":
        return "SECRET reason" if "SECRET draft" in request.messages[-1]["content"] else "PASS"
    is_first = request.purpose == "write" and request.messages[-1]["content"].endswith("Tell me")
    return "SECRET draft" if is_first else "A hint."


def test_no_address_sends_a_key_an_instruction_or_a_note(school, unlimited):
    server = school(chat=rejects_then_hints)
    ada = server.learner(query={"try": "1", "panel": "1"})
    said = {"message": "Tell me", "workspace": {"panel": "q", "item": "sum"}, "stream": True}
    bodies = [
        said | {"panel": "q", "item": "sum", "response": "1"},
        *({"panel": "q", "item": "sum", "action": each} for each in ("hint", "state", "results")),
    ]

    for key, name in itertools.product(KEYS, routes._ACTIVITY):
        for body in bodies if name == "questions" else bodies[:1]:
            ada.post(f"{key}/{name}", **body)
    for name in routes._CHAT:
        ada.post(f"/chat/desk/{name}", **said)
    pages = ["/", "/chat/desk", "/chat/desk/config", "/chat/coach", "/course/maths", "/teacher"]
    pages += [f"/course/maths/{key}" for key in KEYS]
    got = [*ada.received, *(server.get(page, params=ada.query) for page in pages)]

    everything = "".join(f"{response.headers}{response.text}" for response in got)
    sent_to_models = str([request.messages for request in server.asked])
    assert all(f"SECRET {each}" in sent_to_models for each in ("draft", "key", "goal", "instr"))
    assert all(each in everything for each in ("A hint.", "Use sixths.", "Argue.", "Ms Li"))
    assert everything.count("SECRET") == 0


def test_one_learner_can_neither_read_nor_change_anothers_work(school, store):
    server = school(**store)
    ada, bo = server.learner(), server.learner()
    ada("essay/draft", panel="w", draft="PRIVATE")
    ada("alone/questions", panel="q", item="sum", response="PRIVATE")
    note = ada("read/annotations", panel="r", page=1, note="PRIVATE")
    turns = {chat: ada(f"{chat}/messages", message="PRIVATE") for chat in ("talk", "/chat/desk")}
    by_api = {"input": "PRIVATE"}
    api = server.post("/v1/agents/desk/runs", json=by_api, headers=KEYED).json()
    server.asked.clear()

    bo("essay/draft", action="load")
    bo("alone/questions", panel="q", action="state")
    bo("read/annotations", panel="r", action="list")
    assert bo.refused("read/annotations", panel="r", id=note["id"], note="Bo")[0] == 404
    for chat, turn in [*turns.items(), ("/chat/desk", api)]:
        theirs = {"conversation_id": turn["conversation_id"]}
        assert bo(f"{chat}/history", **theirs)["turns"] == []
        own = bo(f"{chat}/messages", message="Go on", **theirs)
        assert own["conversation_id"] != turn["conversation_id"]
        assert bo.refused(f"{chat}/rate", run_id=turn["run_id"], rating=1)[1] == "turn_not_found"
        bo(f"{chat}/history")

    assert set(bo.cards("progress").values()) == {"new", "started"}
    assert "PRIVATE" not in "".join(response.text for response in bo.received) + str(server.asked)
    assert "PRIVATE" in ada.post("talk/history").text


def test_no_name_code_or_id_goes_to_a_model_or_the_log(school, tmp_path, capsys):
    server = school({"identify": "ask"}, data_dir=tmp_path)
    (ada := server.browser())("join", entry="Lovelace", confirm_new=True)

    ada("essay/messages", message="my dog", workspace={"panel": "w", "draft": "Cats win."})

    (learner,) = server.stored(learners.list_in_course, "maths")
    log, sent = "".join(capsys.readouterr()), str(server.asked[0].messages)
    assert ("Cats win." in sent, '"agent": "maths/essay"' in log) == (True, True)
    assert not any(each in sent + log for each in ("Lovelace", learner.code, learner.id))
    assert "my dog" not in log


def test_bad_input_is_never_a_fault_of_the_servers(school, postgres, unlimited):
    """PostgreSQL refuses more kinds of text than SQLite does."""
    unchecked = [each | {"agent_ref": "plain"} for each in ACTIVITIES]
    server = school({"identify": "ask", "activities": unchecked}, database_url=postgres)
    (ada := server.browser())("join", entry="Ada", confirm_new=True)

    faults = [
        (address, json.dumps(body)[:300])
        for address, good in GOOD.items()
        for body in spoiled(good)
        if ada.post(address.lstrip("/"), **body).status_code >= 500
    ]
    for odd in ("%00", "%ED%A0%80", "%FF", "a" * 5000):
        for path in (
            "chat/{}",
            "course/{}",
            "course/maths/{}",
            "media/{}",
            "teacher/turns/{}/trace",
        ):
            assert server.get("/" + path.format(odd)).status_code == 404
        assert ada.post(f"read/reading/{odd}").status_code == 404
        assert server.get(f"/course/maths/poll?section={odd}").status_code == 200

    assert faults == []


def test_a_failing_store_is_not_described_to_a_learner(school, tmp_path):
    server = school(data_dir=tmp_path)
    server.stored(tables.visitors.drop)

    response = server.browser().post("home")

    assert (refusal(response), "sqlite" in response.text) == ((503, "server_error"), False)


def test_pages_need_no_token_and_open_nothing_of_the_api(school):
    server = school()

    def status(method, path):
        return server.request(method, path, follow_redirects=False).status_code

    assert {status("GET", p) for p in ("/", "/v1/learn/maths/", "/embed.js")} == {200}
    for method, path in itertools.product(
        ("GET", "POST"),
        ("/v1/agents", "/v1/agents/desk/runs", "/v1/server", "/v1/agents/chat-assets"),
    ):
        assert status(method, path) == 401
    assert status("POST", "/v1/agents/chat-assets/runs") == 401
    guess = {"headers": {"Authorization": "Bearer guess"}, "params": {"try": "1"}}
    assert [server.get("/course/maths", **guess).status_code for _ in range(31)][-2:] == [200, 429]


def test_the_front_leads_to_the_only_page_and_names_none_of_several(school, tmp_path):
    file = write_package(tmp_path / "one")
    package = json.loads(file.read_bytes())
    package["agents"][2]["chat_page"]["status"] = "paused"
    file.write_text(json.dumps(package))

    def front(paths):
        client = TestClient(create_app(paths, token="t"), follow_redirects=False)
        return client.get("/?section=a").headers["location"], client.get("/chat/desk").status_code

    assert front([file]) == ("/course/maths?section=a", 404)
    assert front([]) == ("/console?section=a", 404)
    assert "maths" not in school().get("/").text.lower()


def test_an_activity_that_is_open_to_nobody_says_when_in_the_courses_time(school):
    server = school({"time_zone": "Asia/Tokyo"})

    assert "opens on 1 January 2999 at 21:00 JST" in server.get("/course/maths/soon").text
    assert "closed on 1 January 2020 at 12:00 UTC" in (
        school({"time_zone": "../nowhere"}).get("/course/maths/over").text
    )
