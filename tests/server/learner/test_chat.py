"""Messages on a chat page and in an activity: streams, limits, media, citations and the panel."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from hornbook import HornbookError
from hornbook._io.clock import now
from hornbook._store import allowances, tables
from hornbook.server import create_app
from tests.endpoint import Endpoint, Response, error
from tests.graphs import blurts_then_hints, graph, step
from tests.server.conftest import frames, refusal
from tests.server.learner.conftest import Browser
from tests.server.learner.course import KEYED, TOKEN, write_package
from tests.server.stored import records_and_runs

SAY = "/chat/desk/messages"
ON_SUM = {"message": "Tell me", "workspace": {"panel": "q", "item": "sum"}}


@pytest.fixture
def endpoint(monkeypatch):
    def start(*script):
        started = Endpoint(*script).__enter__()
        running.append(started)
        monkeypatch.setenv("OPENAI_BASE_URL", started.url)
        return started

    running = []
    yield start
    for each in running:
        each.__exit__(None, None, None)


def served(tmp_path, settings=None, **course):
    """A client of a server that calls its models over HTTP, mounted under a path."""
    app = create_app(write_package(tmp_path / "package", **course), token=TOKEN, **settings or {})
    return TestClient(Starlette(routes=[Mount("/tutors", app)]))


def test_a_chat_page_goes_on_with_its_own_conversation_and_no_teaching(school):
    server = school(chat=lambda request: f"**{len(request.messages)}**")
    ada = server.browser()
    first = ada(SAY, message="One", site="https://host.test", signals={"keys": 3})
    after = {"run_id": first["run_id"], "read_ms": 900}

    second = ada(SAY, message="Two", conversation_id=first["conversation_id"], after=after)
    ada("/chat/desk/rate", run_id=second["run_id"], rating=-1)
    beacon = ada.post("/v1/agents/desk/chat/after", run_id=second["run_id"], after={"copied": 1})

    assert (second["reply"]["text"], beacon.status_code) == ("**4**", 204)
    assert "<strong>4</strong>" in second["reply"]["html"]
    ((record,), runs) = server.stored(records_and_runs, "desk")
    one, two = record["turns"]
    assert (one["signals"], one["site"]) == ({"keys": 3}, "https://host.test")
    assert (one["after"], two["after"], two["rating"]) == ({"read_ms": 900}, {"copied": 1}, -1)
    assert [run["teaching"] for run in runs] == [None, None]
    assert ada(SAY, message="Three", conversation_id="agtc_" + "0" * 32)["reply"]["text"] == "**2**"


def test_a_checked_reply_streams_its_stages_and_no_draft(school):
    ada = school(chat=blurts_then_hints).learner()

    events = frames(ada.post("practice/messages", **ON_SUM, stream=True))

    assert [(name, data.get("stage")) for name, data in events] == [
        *(("run.started", None), ("run.progress", "checking"), ("run.progress", "writing")),
        ("run.completed", None),
    ]
    reply = events[-1][1]["reply"]
    assert (reply["text"], reply["check"]) == ("What could both be cut into?", "passed")
    assert events[0][1]["conversation_id"] == events[-1][1]["conversation_id"]


@pytest.mark.parametrize(("on", "between"), [(True, {"run.progress", "run.delta"}), (False, set())])
def test_a_page_streams_as_its_settings_say(endpoint, tmp_path, on, between):
    endpoint("Try a smaller one first.")
    client = served(tmp_path, page={"show_progress": on, "stream_replies": on})

    _, *events, last = frames(Browser(client).post("/tutors" + SAY, message="Hi", stream=True))

    assert {name for name, _ in events} == between
    assert "".join(data.get("text", "") for _, data in events) == last[1]["reply"]["text"] * on


def test_a_providers_failure_is_withheld_and_distress_is_kept_for_the_teacher(
    endpoint, tmp_path, capsys
):
    filtered = {"content_filter_result": {"self_harm": {"filtered": True}}}
    endpoint(
        *[error(401, "SECRET key")] * 2, error(400, code="content_filter", innererror=filtered)
    )
    ada = Browser(client := served(tmp_path))

    whole = ada.post("/tutors" + SAY, message="Hi")
    streamed = ada.post("/tutors" + SAY, message="Hi", stream=True)
    ada("/tutors" + SAY, message="I am not all right")

    assert refusal(whole) == (502, "chat_unavailable")
    assert frames(streamed)[-1][1]["error"]["code"] == "chat_unavailable"
    assert not any(word in whole.text + streamed.text for word in ("SECRET", "127.0.0.1", "OPENAI"))
    ((record,), _) = client.app.routes[0].app.state.store.run_now(records_and_runs, "desk")
    assert record["turns"][0]["vetting"] == "attention"
    assert "I am not all right" in client.get("/tutors/teacher?chat=desk", headers=KEYED).text
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["review"] == "attention"


def test_with_no_model_a_message_is_refused(tmp_path):
    assert Browser(served(tmp_path)).refused("/tutors" + SAY, message="Hi") == (503, "no_model_set")


def test_what_cannot_be_sent_is_refused_before_any_model_call(school):
    server = school({"page": {"limits": {"message_chars": 200}}})
    ada = server.browser()
    sent = [
        *({"message": " \n"}, {"message": ["a"]}, {"message": "😀" * 101}),
        *({"audio": "data:"}, {"message": "a", "attachments": [{}]}),
    ]

    assert [ada.refused(SAY, **body)[1] for body in sent] == [
        *("empty_message", "empty_message", "message_too_long"),
        *("voice_not_available", "attachments_not_available"),
    ]
    assert ada.refused(SAY, message="a", visitor="short") == (400, "invalid_visitor")
    assert refusal(server.post(SAY, content="{")) == (400, "invalid_visitor")
    for foreign in ({"Origin": "https://other.test"}, {"Sec-Fetch-Site": "cross-site"}):
        assert server.browser(headers=foreign).refused(SAY)[1] == "chat_origin_not_allowed"
    assert server.asked == []


def test_a_learner_has_eight_messages_a_minute_in_all_their_browsers(school):
    server = school()
    ada, other = server.learner(), server.browser()
    other("join", code=ada("home")["learner"]["code"])

    sent = [browser.post("talk/messages", message="Hi") for browser in [ada, other] * 4 + [ada]]

    assert [response.status_code for response in sent] == [200] * 8 + [429]
    assert (refusal(sent[-1])[1], sent[-1].headers["retry-after"]) == ("rate_limited", "60")
    assert [ada.post("join", code="x").status_code for _ in range(11)] == [404] * 10 + [429]


def test_daily_limits_are_shared_by_replicas_and_start_again_each_day(school, store, monkeypatch):
    course = {"page": {"daily_limit": 10, "limits": {"visitor_per_day": 2}}}
    replicas = [school(course, **store) for _ in range(2)]
    ada = replicas[0].browser()
    own = [ada.post(SAY, message="Hi") for _ in range(4)]

    with ThreadPoolExecutor(4) as threads:
        crowd = [replicas[n % 2].browser() for n in range(10)]
        others = list(threads.map(lambda browser: browser.post(SAY, message="Hi"), crowd))

    assert [refusal(each)[1] for each in own if each.is_error] == ["chat_page_visitor_limit"] * 2
    assert [refusal(each)[1] for each in others if each.is_error] == ["chat_page_daily_limit"] * 2
    monkeypatch.setattr(allowances, "now", lambda: now() + tables.DAY_MS)
    assert ada.post(SAY, message="Hi").status_code == 200


def test_a_full_server_says_that_it_is_busy(school):
    asked, release = threading.Event(), threading.Event()
    server = school(chat=lambda _: asked.set() or str(release.wait(20)), max_runs=1, max_wait=0)

    with ThreadPoolExecutor(1) as threads:
        threads.submit(server.browser().post, SAY, message="Hi")
        asked.wait(20)
        refused = server.browser().post(SAY, message="Hi", stream=True)
        release.set()

    assert (refusal(refused), refused.headers["retry-after"]) == ((429, "chat_busy"), "5")


def test_speech_and_pictures_are_served_by_any_replica(endpoint, tmp_path, store):
    audio = Response([b"0123456789"], headers={"Content-Type": "audio/mpeg"})
    endpoint(audio, {"data": [{"b64_json": "iVBORw0KGgo="}]})
    attached = ["{{say.url}}", "{{draw.url}}", "{{input}}", "data:image/svg+xml;base64,AAAA"]
    desk = graph(
        step("say", "speech", "draw", model="m"),
        step("draw", "image", "reply", model="m", prompt="An owl"),
        step("reply", "output", text="At {{say.url}}", attachments=attached),
    )
    first, second = (served(tmp_path, store, desk=desk) for _ in range(2))
    ada = Browser(first)

    reply = ada("/tutors" + SAY, message=str(tmp_path / "package/tree.pdf"))["reply"]

    ((clip,), (picture,)) = ([each["url"] for each in reply[kind]] for kind in ("audio", "images"))
    assert clip.removeprefix("/tutors") == reply["text"].removeprefix("At ")
    assert second.get(picture).headers["content-type"] == "image/png"
    assert ada("/tutors/chat/desk/history")["turns"][0]["reply"] == reply
    ranges = ("junk", "bytes=2-4", "bytes=8-", "bytes=-3", "bytes=9-99", "bytes=10-")
    parts = [second.get(clip, headers={"Range": each}) for each in ranges]
    assert [(part.status_code, part.content) for part in parts] == [
        *((200, b"0123456789"), (206, b"234"), (206, b"89"), (206, b"789"), (206, b"9"), (416, b""))
    ]
    assert second.get(f"/tutors/media/{'0' * 32}.exe").status_code == 404


def test_a_citation_opens_only_a_linked_file_and_never_as_a_page(school):
    desk = graph(
        step("find", "knowledge", "reply", knowledge_base_refs=["linked"]),
        step("reply", "output", text="At night [1]."),
    )
    server = school({"desk": desk})

    (citation,) = server.browser()(SAY, message="When do owls hunt?")["reply"]["citations"]

    passage = server.get(citation.pop("passage_url")).text
    assert 'id="passage"' in passage
    assert "<script" not in passage
    assert citation == {"index": 1, "title": "guide.html", "url": "/package-files/maths/guide"}
    page, pdf = (server.get(f"/package-files/maths/{ref}").headers for ref in ("guide", "pdf"))
    assert page["content-type"].startswith("text/plain")
    assert (page["content-disposition"][:10], pdf["content-disposition"][:6]) == (
        "attachment",
        "inline",
    )
    assert pdf["content-security-policy"].startswith("sandbox")
    for private in ("notes", "..%2Fnotes.md", "maths.json", "%00", "%ED%A0%80"):
        assert server.get(f"/package-files/maths/{private}").status_code == 404


def test_only_allowed_sites_get_the_config_and_may_frame_the_page(school):
    server = school({"page": {"allowed_sites": ["host.test"]}}, cors="https://app.test")

    allowed, other = (
        server.get("/chat/desk/config", headers={"Origin": f"https://{name}.test"})
        for name in ("host", "other")
    )

    assert allowed.headers["access-control-allow-origin"] == "https://host.test"
    assert (allowed.json()["title"], refusal(other)) == ("Desk", (403, "chat_site_not_allowed"))
    policy = server.get("/chat/desk").headers["content-security-policy"]
    assert "frame-ancestors 'self' https://host.test" in policy


def test_a_page_that_cannot_be_made_stops_the_start(school):
    with pytest.raises(HornbookError, match=r"maths\.json: .*daily_limit"):
        school({"page": {"daily_limit": 1}})


@pytest.mark.parametrize(
    ("panel", "headers", "sees"), [(True, KEYED, True), (True, None, False), (False, KEYED, False)]
)
def test_the_panel_needs_its_flag_and_the_token(school, panel, headers, sees):
    server = school(chat=blurts_then_hints, panel=panel)
    browser = server.learner(headers=headers, query={"panel": "1"})

    streamed = browser.post("practice/messages", **ON_SUM, stream=True)

    run_id = frames(streamed)[-1][1]["run_id"]
    trace = server.get(f"/teacher/turns/{run_id}/trace", headers=headers)
    page = server.get("/course/maths/practice?panel=1", headers=headers)
    shown = [
        "Too direct." in streamed.text,
        "Too direct." in trace.text,
        "SECRET goal" in page.text,
    ]
    assert shown == [sees] * 3
