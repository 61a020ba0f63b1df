import time

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from hornbook.server import create_app
from hornbook.server.console.routes import console_routes, teacher_routes
from tests.server.console.teachers import EXAMPLES, TOKEN, Page, Teacher

BEARER = {"Authorization": f"Bearer {TOKEN}"}
ADD = {"action": "example", "example": "fractions-practice.json"}


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_no_page_or_change_is_open_to_someone_who_has_not_signed_in(start):
    client = start(EXAMPLES / "fractions-practice.json")
    about = {"package": "file-fractions-practice", "activity": "exit-ticket", "agent": "coach"}
    about |= {"set": "exit", "question": "q1", "conversation": "agtc_1"}
    routes = teacher_routes(None) + console_routes(None)
    paths = [route.path.format(**about, learner="lrn_1", number=1, id="a") for route in routes]
    assert len(paths) > 15
    for path in paths:
        assert code_of(client.get(path)) == (401, "sign_in_required")
        posted = client.post(f"{path}?a=1", data=ADD, headers={"Origin": "http://localhost"})
        assert code_of(posted) == (401, "sign_in_required")
        page = Page(client, client.get(path, headers={"Accept": "text/html"}))
        assert page.texts("h1") == ["Sign in"]
        assert "Same-size" not in page.text


def test_signing_in_leads_on_to_the_page_that_was_asked_for(start):
    client = start()
    client.headers["Accept"] = "text/html"
    onward = Page(client, client.get("/console/model")).html.select_one("[name=next]")["value"]
    wrong = Page(client, client.post("/teacher", data={"token": "no", "next": onward}))
    assert (wrong.status, wrong.told) == (401, "That is not the token.")
    right = client.post("/teacher", data={"token": f" {TOKEN} ", "next": onward})
    assert right.url.path == "/console/model"
    cookie = right.history[0].headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert TOKEN not in cookie
    assert client.post("/teacher?next=console", data={"token": TOKEN}).url.path == "/console"
    client.post("/teacher/signout")
    assert Page(client, client.get("/console")).texts("h1") == ["Sign in"]


def test_signing_out_ends_that_session_on_every_replica_and_no_other(start, store):
    here, there = (start(EXAMPLES / "fractions-practice.json", **store) for _ in range(2))
    sessions = []
    for _ in range(2):
        here.post("/teacher", data={"token": TOKEN})
        sessions.append({"Cookie": f"viable_teacher={here.cookies['viable_teacher']}"})
    assert [there.get("/console", headers=each).status_code for each in sessions] == [200, 200]

    here.post("/teacher/signout")

    assert [there.get("/console", headers=each).status_code for each in sessions] == [200, 401]
    home = "/course/same-size-pieces/home?try=1"
    homes = [there.post(home, json={"visitor": "v" * 16}, headers=each) for each in sessions]
    assert [each.json()["course"]["preview"] for each in homes] == [True, False]


@pytest.mark.parametrize("onward", ["//a.example/teacher", "https://a.example", "/teacher\r\nA: b"])
def test_signing_in_never_leads_to_another_site(start, onward):
    sent = start().post("/teacher", data={"token": TOKEN, "next": onward}, follow_redirects=False)
    assert sent.headers["location"] == "/teacher"


def test_the_cookie_is_secure_on_an_https_page_behind_a_proxy(start):
    headers = {"Origin": "https://localhost", "Sec-Fetch-Site": "same-origin"}
    sent = start().post("/teacher", data={"token": TOKEN}, headers=headers, follow_redirects=False)
    assert "Secure" in sent.headers["set-cookie"]


def test_a_session_is_shared_by_replicas_and_ends_with_time_or_the_token(start, monkeypatch):
    cookies = Teacher(start()).client.cookies
    replica, rekeyed = start(), start(token="another-token-altogether")
    replica.cookies = rekeyed.cookies = cookies
    assert replica.get("/console").status_code == 200
    assert replica.get("/v1/agents").status_code == 401
    assert rekeyed.get("/console").status_code == 401
    later = time.time() + 8 * 60 * 60 + 2
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(later))
    assert replica.get("/console").status_code == 401


def test_being_on_the_servers_own_machine_grants_nothing(start):
    assert start(token=None).get("/console").status_code == 401


def test_the_eleventh_try_in_a_minute_is_refused_even_if_right(start):
    client = start()
    statuses = [client.post("/teacher", data={"token": "no"}).status_code for _ in range(10)]
    assert statuses == [401] * 10
    assert client.post("/teacher", data={"token": TOKEN}).status_code == 429


def test_the_token_is_refused_in_an_address(start):
    assert code_of(start().get(f"/teacher?token={TOKEN}")) == (400, "token_in_url")


def test_a_change_comes_from_the_servers_own_pages_or_with_the_bearer_token(teacher):
    client = teacher.client
    del client.headers["Origin"], client.headers["Accept"]
    for headers in ({}, {"Origin": "https://a.example"}, {"Origin": "null"}):
        assert (
            code_of(client.post("/console", data=ADD, headers=headers))[1] == "origin_not_allowed"
        )
    assert client.get("/health").json()["agents"] == 0
    client.cookies.clear()
    assert client.post("/console", data=ADD, headers=BEARER).status_code == 200
    assert client.get("/health").json()["agents"] == 1


def test_nothing_is_saved_where_it_would_be_lost(start):
    refused = start(data_dir=None).post("/console", data=ADD, headers=BEARER)
    assert code_of(refused) == (409, "no_store")


@pytest.mark.parametrize(
    ("kind", "content", "status"),
    [
        ("multipart/form-data", b"x", 400),
        ("multipart/form-data; boundary=b", b"--c\r\n\xff", 400),
        ("application/json", b"{}", 400),
        ("application/x-www-form-urlencoded", b"action=%ff%00", 400),
        ("application/x-www-form-urlencoded", b"a" * (2**20 + 1), 413),
    ],
    ids=["no-boundary", "broken", "json", "bytes", "too-large"],
)
def test_a_body_that_is_no_form_is_refused(start, kind, content, status):
    headers = BEARER | {"Content-Type": kind}
    assert start().post("/console/model", content=content, headers=headers).status_code == status


def test_the_console_works_mounted_inside_another_app(tmp_path):
    inner = create_app([], token=TOKEN, data_dir=tmp_path)
    client = TestClient(Starlette(routes=[Mount("/tutors", inner)]), "http://localhost")
    client.headers.update({"Accept": "text/html", "Origin": "http://localhost"})
    signed = client.post("/tutors/teacher", data={"token": TOKEN, "next": "/tutors/console"})
    assert "Path=/tutors" in signed.history[0].headers["set-cookie"]
    course = Page(client, signed).submit("example", example="fractions-practice.json")
    assert course.texts(".address") == ["http://localhost/tutors/course/same-size-pieces"]
    assert all(link["href"].startswith("/tutors/") for link in course.html.select("a"))
    assert course.follow("Settings").submit("save", title="Pieces").told.startswith("Saved as")
    inner.state.store.close()
