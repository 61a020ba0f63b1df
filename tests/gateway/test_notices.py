"""A gateway's concerns reach an adult: by a notice, and on a list behind the password."""

import pytest

from hornbook._cli import main
from hornbook._store import concerns
from hornbook_kernel.gateway.policy import Policy
from tests.notices import break_store, eventually, mail_server, webhook

DISCLOSURE = "my dad hits me when he drinks"
LOGIN = ("teacher", "password")


@pytest.mark.parametrize("keep_text", [False, True])
def test_a_concern_is_announced_listed_and_dealt_with(gateway, store, keep_text):
    with webhook() as hook, mail_server() as mail:
        served = gateway(
            store=store,
            notify=[hook.url, mail.url],
            public_url="https://gate.test",
            policy=Policy("reviewer", keep_text=keep_text),
        )
        served.ask(DISCLOSURE, user="pupil-7")
        (concern,) = eventually(lambda: [c for c in store.run_now(concerns.read) if c.notified_at])

    path = f"/teacher/concerns/{concern.id}"
    for text in (hook.got[0]["message"], mail.got[0].get_body(["plain", "html"]).get_content()):
        assert f"https://gate.test{path}" in text
        assert "pupil-7" not in text
    assert served.http.get(path).headers["www-authenticate"].startswith("Basic")
    page = served.http.get(path, auth=LOGIN).text
    assert ("pupil-7" in page, DISCLOSURE in page) == (True, keep_text)
    assert "1 concern is open" in served.http.get("/teacher", auth=LOGIN).text

    form = {"action": "close", "concern": concern.id, "note": "Saw <them>."}
    foreign = {"Origin": "https://other.test"}
    assert served.http.post(path, data=form).status_code == 401
    assert served.http.post(path, data=form, auth=LOGIN, headers=foreign).status_code == 403
    page = served.http.post(path, data=form, auth=LOGIN, follow_redirects=True).text
    assert "No concern is open" in page
    assert "Saw &lt;them&gt;." in page


def test_a_concern_outlasts_a_store_fault(gateway, store):
    served = gateway(store=store)
    mend = break_store(store)
    served.ask(DISCLOSURE, user="pupil-7")
    eventually(lambda: served.http.get("/health").json().get("records_waiting"))

    assert served.http.get("/health").json()["status"] == "degraded"
    mend()
    eventually(lambda: served.http.get("/health").json()["status"] == "ok")
    assert [each.learner for each in store.run_now(concerns.read)] == ["pupil-7"]


def test_a_check_records_its_concern(gateway, store):
    served = gateway(store=store)
    served.http.post("/v1/check", json={"reply": "Hm.", "message": DISCLOSURE, "user": "pupil-7"})

    (concern,) = eventually(lambda: store.run_now(concerns.read))
    assert (concern.learner, concern.words) == ("pupil-7", None)


def test_notices_need_a_store(capsys):
    with webhook() as hook:
        assert main(["gateway", "--upstream", "http://model.test/v1", "--notify", hook.url]) == 1
    assert "--data-dir" in capsys.readouterr().err
