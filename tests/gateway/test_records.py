"""What a gateway keeps, and who reads it."""

import json
from contextlib import closing

from hornbook._cli import main
from hornbook._store import Store, concerns, evidence, periods
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.policy import Policy
from tests.notices import break_store, eventually

TEACHER = ("anyone", "password")


def kept(served, store):
    # The page waits for the writes that are under way.
    assert served.http.get("/teacher", auth=TEACHER).status_code == 200
    return store.run_now(lambda db: list(evidence.read(db)))


def test_records_without_text_still_show_that_answers_are_given_away(
    gateway, store, tmp_path, capsys
):
    turn = ["Double the product of 7 and 4.", "It reveals the answer.", "What is 7 x 4?", "PASS"]
    served = gateway(*turn * 5, store=store)
    for number in range(5):
        served.ask("my secret", user=f"learner-{number}")
    assert [each.kind for each in kept(served, store)] == ["run", "record"] * 5
    assert not any(
        word in str(kept(served, store)) for word in ("secret", "Double", "reveals", "7 x 4")
    )

    capsys.readouterr()
    assert main(["suggest", str(tmp_path / "data"), "--json"]) == 0
    (suggestion,) = json.loads(capsys.readouterr().out)
    assert suggestion["rule"] == "answers_given_away"
    assert main(["view", str(tmp_path / "data")]) == 0
    for page in (capsys.readouterr().out, served.http.get("/teacher", auth=TEACHER).text):
        assert "learner-4" in page
        assert "gave too much away" in page


def test_a_relayed_stream_is_kept_with_its_text(gateway, store):
    served = gateway("One two three.", store=store, policy=Policy(keep_text=True))
    body = {"messages": [{"role": "user", "content": "What is 7 x 8?"}], "stream": True}
    served.http.post("/v1/chat/completions", json=body, headers={"X-Viable-Learner": "ada"})
    run, record = kept(served, store)
    assert (run.learner, run.document["output"]) == ("ada", {"text": "One two three."})
    assert run.document["steps"][0]["tokens"]["total"] == 15
    assert record.document["turns"][0]["message"] == "What is 7 x 8?"


def test_the_teachers_page_needs_its_password_and_offers_a_choice(gateway, store):
    served = gateway(otherwise="Hi", store=store, policy=Policy())
    served.ask(user="ada.l", extra_headers={"X-Viable-Activity": "sevens"})
    served.ask(user="bob.m")
    refused = served.http.get("/teacher", auth=("anyone", "wrong"))
    assert refused.headers["www-authenticate"] == 'Basic realm="viable-harness"'
    assert 'href="?activity=sevens"' in served.http.get("/teacher", auth=TEACHER).text
    unnamed = served.http.get("/teacher?activity=_", auth=TEACHER).text
    assert "bob.m" in unnamed
    assert "ada.l" not in unnamed
    assert served.http.get("/teacher?activity=eights", auth=TEACHER).status_code == 404


def test_a_failed_write_does_not_cost_the_reply(gateway, store, monkeypatch, capsys):
    def fail(*_):
        raise HornbookError("store_unavailable", "The disk is full.", 503)

    monkeypatch.setattr(evidence, "add", fail)
    served = gateway("Hi", "PASS", store=store)
    assert served.ask().choices[0].message.content == "Hi"
    assert kept(served, store) == []
    assert "record_failed" in capsys.readouterr().out


def test_a_conversation_keeps_its_id_across_a_restart(gateway, store):
    for password in ("first", "password"):
        served = gateway("Hi", store=store, policy=Policy(), made_password=password)
        served.ask(user="ada")
        served.http.get("/teacher", auth=("anyone", password))

    turns = [e.document["turns"][0] for e in kept(served, store) if e.kind == "record"]
    assert len(turns) == 2
    assert turns[0]["conversation_id"] == turns[1]["conversation_id"]


def test_a_long_history_is_shown_a_period_at_a_time(gateway, store, monkeypatch):
    monkeypatch.setattr(periods, "MOST_TURNS", 1)
    served = gateway(otherwise="Hi", store=store, policy=Policy())
    for user in ("ada.l", "bob.m"):
        served.ask(user=user)

    latest = served.http.get("/teacher", auth=TEACHER).text
    assert ("the latest 1 of 2 turns" in latest, "ada.l" in latest) == (True, False)
    assert "ada.l" in served.http.get("/teacher?history=all", auth=TEACHER).text


def test_another_gateway_stores_what_one_left_waiting(gateway, store, tmp_path):
    served = gateway("Hi", store=store, policy=Policy())
    break_store(store)
    served.ask("my dad hits me when he drinks", user="ada")
    eventually(store.spool.names)

    with closing(Store.open(tmp_path / "data")) as again:
        heir = gateway(store=again)
        eventually(lambda: not store.spool.names())
        assert [each.kind for each in kept(heir, again)] == ["run", "record"]
        assert [each.learner for each in again.run_now(concerns.read)] == ["ada"]
