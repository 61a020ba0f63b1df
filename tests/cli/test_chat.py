"""`hornbook chat`."""

import io

import pytest

from tests.endpoint import error
from tests.graphs import TUTOR, graph, step

COUNTER = [{"name": "n", "value": "{{number(vars.n) + 1}}"}]
QUIZ = graph(
    step("count", "state", "ask", scope="conversation", assignments=COUNTER),
    step("ask", "ask", "reply", text="Question {{vars.n}}?"),
    step("reply", "output", text="{{ask.answer}}, after {{len(history)}} messages."),
)


@pytest.fixture
def chat(hornbook, save, monkeypatch):
    def run(document, typed, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return hornbook("chat", save("agent.json", document), *flags)

    return run


def replies(ran):
    return [line for line in ran.out.splitlines() if line and not line.startswith("(")]


def test_history_state_and_ask_carry_over(chat):
    ran = chat(QUIZ, "hi\n\nfour\nagain\n/quit\nunread\n")

    assert replies(ran) == ["Question 1?", "four, after 2 messages.", "Question 2?"]


def test_a_conversation_goes_on_from_its_file(chat):
    chat(QUIZ, "hi\n", "--conversation", "kept.json")

    assert replies(chat(QUIZ, "four\n", "--conversation", "kept.json")) == [
        "four, after 2 messages."
    ]


def test_a_streamed_reply_is_shown_once_and_said_to_be_unchecked(chat, serve):
    endpoint = serve("Try thirds first.")

    ran = chat(TUTOR, "help\n")

    assert ran.out == "Try thirds first.\n(Not checked: no review step saw this reply.)\n\n"
    assert endpoint.bodies[0]["stream"] is True


def test_a_failed_turn_is_reported_and_forgotten(chat, serve):
    endpoint = serve(error(401, "Bad key"), "Hello.")

    ran = chat(TUTOR, "one\ntwo\n")

    assert (ran.status, replies(ran), "Bad key" in ran.err) == (1, ["Hello."], True)
    assert [message["content"] for message in endpoint.bodies[1]["messages"]] == ["two"]


def test_an_agent_that_cannot_start_ends_the_chat(chat):
    ran = chat(TUTOR | {"entry": "nowhere"}, "one\ntwo\n")

    assert (ran.status, ran.err.count("nowhere")) == (1, 1)


def test_an_unknown_section_is_warned_of_once(chat):
    assert chat(QUIZ, "hi\nfour\n", "--section", "tpyo").err.count("`tpyo`") == 1


def test_a_packages_files_are_read_once_for_all_turns(hornbook, save, monkeypatch, tmp_path):
    finder = graph(
        step("find", "knowledge", "reply", knowledge_base_refs=["sea"]),
        step("reply", "output", text="{{find.count}} found"),
    )
    package = {
        "format": "viable.course-package",
        "agents": [{"ref": "finder", "graph": finder}],
        "knowledge_bases": [{"ref": "sea", "file_refs": ["tides"]}],
        "files": [{"ref": "tides", "name": "tides.md", "path": "tides.md"}],
    }
    notes = tmp_path / "tides.md"
    notes.write_text("Tides rise and fall twice a day, pulled by the Moon.")

    def typing():
        yield "tides"
        notes.unlink()
        yield from ("moon", "/quit")

    lines = typing()
    monkeypatch.setattr("builtins.input", lambda _: next(lines))

    assert replies(hornbook("chat", save("sea.json", package))) == ["1 found", "1 found"]
