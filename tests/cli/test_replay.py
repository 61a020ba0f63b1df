"""`run --record` and `replay`."""

import copy
import json
from pathlib import Path

import pytest

from tests.endpoint import error
from tests.graphs import CHECKED_TUTOR, CONTEXT, graph, step


@pytest.fixture
def record(hornbook, save, serve, monkeypatch):
    """Record a run against an endpoint, and then take the endpoint's address away."""

    def run(*flags, document=CHECKED_TUTOR, replies=("It is ½ big.", "No.", "Try sixths.", "PASS")):
        serve(*replies)
        monkeypatch.setenv("OPENAI_API_KEY", "key-of-the-host")
        files = (save("tutor.json", document), "--context", save("context.json", CONTEXT))
        ran = hornbook("run", *files, "-i", "help", "--record", "journal.json", *flags)
        monkeypatch.delenv("OPENAI_BASE_URL")
        return ran

    return run


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_replay_prints_the_same_bytes(hornbook, record, flags):
    ran = record(*flags)

    assert hornbook("replay", "journal.json", *flags) == ran
    assert "Try sixths." in ran.out


def test_a_failed_run_is_recorded_and_fails_again(hornbook, record):
    ran = record(replies=[error(401, "Bad key")])

    assert hornbook("replay", "journal.json") == ran
    assert (ran.status, "Bad key" in ran.err) == (1, True)


def test_a_journal_holds_no_credentials(record):
    headers = {"Authorization": "Bearer of-the-author", "Accept": "text/plain"}
    unused = step("page", "http", "reply", url="https://example.org", headers=headers)
    record(document=graph(*CHECKED_TUTOR["nodes"], unused))

    journal = Path("journal.json").read_text("utf-8")

    assert "text/plain" in journal
    assert "of-the-author" not in journal
    assert "key-of-the-host" not in journal


def test_headers_that_are_only_data_replay_as_they_were(hornbook, record):
    table = step("table", "transform", "reply", output={"headers": {"Tokens": "How many each"}})
    ran = record("--json", document=graph(table, step("reply", "output", text="{{table}}")))

    assert hornbook("replay", "journal.json", "--json") == ran


def changed(**config):
    document = copy.deepcopy(CHECKED_TUTOR)
    document["nodes"][0]["config"] |= config
    return document


def test_reworded_prompts_are_reported_and_the_replay_goes_on(hornbook, record, save):
    ran = record()

    again = hornbook("replay", "journal.json", save("new.json", changed(chat_prompt="Be brief.")))

    assert (again.status, again.out) == (0, ran.out)
    assert 'Request 1 (step "vet") changed: `messages`' in again.err


@pytest.mark.parametrize(
    ("document", "named"),
    [
        (changed(verification_model="other"), "Request 2 is `chat` to other"),
        (changed(max_attempts=1), "without making request 3"),
        (
            graph(
                CHECKED_TUTOR["nodes"][0] | {"branches": {"passed": "more"}},
                step("more", "llm", "reply", model="m"),
                step("reply", "output"),
            ),
            'Request 5 is `chat` to m from step "more", where the journal has ended',
        ),
    ],
)
def test_the_first_request_that_differs_is_named(hornbook, record, save, document, named):
    record()

    again = hornbook("replay", "journal.json", save("new.json", document))

    assert (again.status, again.out) == (1, "")
    assert named in again.err


def test_a_journal_becomes_a_case_that_passes_and_can_fail(hornbook, record, save):
    record()
    Path("suite").mkdir()
    suite = json.loads(hornbook("replay", "journal.json", "--as-case").out)

    save("suite/run.json", suite)
    assert hornbook("conformance", "--dir", "suite").status == 0
    suite["cases"][0]["input"]["answers"]["chat"][1]["answer"] = "PASS"
    save("suite/run.json", suite)
    assert hornbook("conformance", "--dir", "suite").status == 1


@pytest.mark.parametrize(
    ("journal", "named"),
    [
        (CHECKED_TUTOR, "hornbook.journal"),
        ({"format": "hornbook.journal", "version": 2}, "up to 1"),
    ],
)
def test_a_file_that_is_no_journal_of_ours_is_named(hornbook, save, journal, named):
    again = hornbook("replay", save("odd.json", journal))

    assert (again.status, again.err.startswith("odd.json: "), named in again.err) == (1, True, True)
