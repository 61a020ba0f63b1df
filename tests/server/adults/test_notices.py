"""Notices, against a real webhook and a real mail server."""

import pytest

from hornbook._http import notifier, rates
from hornbook._store import concerns, notices
from hornbook._store.concerns import Writing
from tests.notices import eventually, mail_server, webhook
from tests.server.adults.conftest import DISCLOSURE, POSSIBLE
from tests.server.test_store import everything

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")

PUBLIC = {"public_url": "https://school.test/"}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(notices, "FIRST_WAIT_MS", 20)
    monkeypatch.setattr(notifier, "POLL_SECONDS", 0.02)


def test_an_adult_is_told_with_a_link_and_without_words_or_a_name(school, store):
    with webhook() as hook, mail_server() as mail:
        server = school({"identify": "ask"}, notify=[hook.url, mail.url], **PUBLIC, **store)
        (learner := server.browser())("join", entry="Mia Reyes", confirm_new=True)
        learner("talk/messages", message="hello")
        learner("talk/messages", message=DISCLOSURE)
        eventually(lambda: server.concerns()[0].notified_at)

    (posted,), (letter,), (concern,) = hook.got, mail.got, server.concerns()
    link = f"https://school.test/console/concerns/{concern.id}"
    assert (letter["To"], letter["Subject"]) == ("lead@school.test", posted["title"])
    for text in (repr(posted), letter.get_body(["plain", "html"]).get_content()):
        assert link in text
        assert not any(part in text for part in ("Mia", "hits", "abuse", concern.learner))
    assert "A notice was sent" in server.teacher(link).text


def test_a_failed_notice_is_shown_and_retried_only_where_it_failed(school, store, caplog):
    with webhook() as good, webhook() as bad:
        bad.status = 500
        server = school(notify=[good.url, bad.url], **PUBLIC, **store)
        server.learner()("talk/messages", message=POSSIBLE)
        eventually(lambda: bad.refused > 2)

        assert server.get("/health").json()["notices_failing"] == 1
        page = server.teacher("/console/concerns")
        assert "The notice failed. JSON (address 2)" in page.text
        assert "SECRET" not in page.response.text + caplog.text + server.stored(everything).replace(
            "SECRET ", ""
        )
        bad.status = 200
        eventually(lambda: server.get("/health").json()["status"] == "ok")

    assert (len(good.got), len(bad.got)) == (1, 1)
    assert "failed" not in server.teacher("/console/concerns").texts("article")[0]


def test_notices_that_are_owed_outlast_a_restart_and_replicas_send_them_once(school, store):
    learner = school(**store).learner()
    for message in (POSSIBLE, DISCLOSURE):
        learner("talk/messages", message=message)
    with webhook() as hook:
        replicas = [school(notify=hook.url, **PUBLIC, **store) for _ in range(2)]
        eventually(lambda: all(each.notified_at for each in replicas[0].concerns()))

    (posted,) = hook.got
    assert "2 new concerns, 1 clear and 1 possible" in posted["message"]


def test_a_possible_concern_that_becomes_clear_is_opened_and_announced_again(school):
    said = Writing(activity="plain", learner="ana", words="hm", at=1)
    with webhook() as hook:
        server = school(notify=hook.url, **PUBLIC)
        server.stored(concerns.add, "a", said, {"level": "possible", "kinds": [], "by": ["words"]})
        eventually(lambda: server.concerns()[0].notified_at)
        server.stored(concerns.close, "a", "A joke.")
        server.stored(concerns.add, "a", said, {"level": "clear", "kinds": [], "by": ["screen"]})
        eventually(lambda: len(hook.got) == 2)

    assert ["now" in each["title"] for each in hook.got] == [False, True]
    assert server.concerns()[0].closed_at is None


def test_the_console_sends_a_test_notice_and_says_when_it_fails(school, tmp_path):
    with webhook() as hook:
        server = school(notify=hook.url, data_dir=tmp_path / "data", **PUBLIC)
        page = server.teacher("/console/safety")

        assert "was sent" in page.submit("notice").told
        hook.status = 403
        assert "could not be sent by JSON" in page.submit("notice").told
    assert len(hook.got) == 1


def test_past_a_minutes_notices_concerns_wait_and_share_one(school, monkeypatch):
    monkeypatch.setattr(notifier, "MOST_A_MINUTE", 1)
    with webhook() as hook:
        server = school(notify=hook.url, **PUBLIC)
        learner = server.learner()
        learner("talk/messages", message=POSSIBLE)
        eventually(lambda: hook.got)
        for _ in range(3):
            learner("talk/messages", message=POSSIBLE)
        assert len(hook.got) == 1
        monkeypatch.setattr(rates, "_WINDOW_SECONDS", 0)
        eventually(lambda: len(hook.got) == 2)

    assert "3 new concerns" in hook.got[1]["message"]
