"""The Python API for a turn, as a host uses it."""

import asyncio
import copy
import json
import threading
from pathlib import Path

import pytest

import hornbook
from hornbook import DraftWritten, HornbookError, ReplyPiece, ReplyReady, RunError
from tests.graphs import CHECKED_TUTOR, CONTEXT, TUTOR, blurts_then_hints, graph, step


def test_a_reply_that_failed_review_is_rewritten_and_said_to_be_checked():
    result = hornbook.run_agent(
        CHECKED_TUTOR, "just tell me", context=CONTEXT, services={"chat": blurts_then_hints}
    )

    assert (result.text, result.review) == ("What could both be cut into?", "passed")
    assert result.steps[0]["output"]["attempt_details"][0]["reply"] == "Here it is: it is big."
    assert json.loads(json.dumps(result.to_json()))["output"]["text"] == result.text


def test_the_async_form_gives_the_same_reply():
    call = hornbook.run_agent_async(
        CHECKED_TUTOR, "just tell me", context=CONTEXT, services={"chat": blurts_then_hints}
    )

    assert asyncio.run(call).text == "What could both be cut into?"


def test_a_document_may_be_given_by_its_path(tmp_path):
    path = tmp_path / "tutor.json"
    path.write_text(json.dumps(TUTOR), encoding="utf-16")

    assert hornbook.run_agent(path, services={"chat": lambda _: "Hi"}).text == "Hi"


def test_a_conversation_survives_being_stored_as_json():
    seen = []
    services = {"chat": lambda request: seen.append(request.messages) or "Hi"}
    first = hornbook.run_agent(TUTOR, "one", services=services)

    stored = json.dumps(first.conversation)
    hornbook.run_agent(TUTOR, "two", conversation=json.loads(stored), services=services)

    assert [message["content"] for message in seen[1]] == ["one", "Hi", "two"]


def test_a_history_of_photos_is_no_computed_value():
    photo = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 5_000_000}}
    history = [{"role": "user", "content": [photo]}] * 4
    tutor = graph(step("start", "input", "tutor"), *TUTOR["nodes"])

    assert (
        hornbook.run_agent(tutor, history=history, services={"chat": lambda _: "Hi"}).text == "Hi"
    )


def test_models_are_replaced_by_role():
    asked = []

    def chat(request):
        asked.append(request.model)
        return "PASS"

    hornbook.run_agent(
        CHECKED_TUTOR, context=CONTEXT, model="a", reviewer_model="b", services={"chat": chat}
    )

    assert asked == ["a", "b"]


def test_a_service_cannot_change_the_run_or_the_callers_data():
    history = [{"role": "user", "content": "earlier"}]
    before = copy.deepcopy(history)

    def chat(request):
        request.messages[0]["content"] = "changed"
        return "Hi"

    result = hornbook.run_agent(TUTOR, history=history, services={"chat": chat})

    assert history == before == result.conversation["history"][:1]


def test_a_failed_run_keeps_its_trace_and_the_services_own_exception():
    def chat(request):
        raise ConnectionError("refused with key sk-abc123456789")

    with pytest.raises(RunError) as raised:
        hornbook.run_agent(TUTOR, services={"chat": chat})

    error = raised.value
    assert (error.code, error.steps[0]["status"]) == ("provider_error", "failed")
    assert "ConnectionError: refused" in error.message
    assert "abc123" not in error.message
    assert isinstance(error.__cause__, ConnectionError)


def test_a_step_whose_service_is_turned_off_says_so():
    with pytest.raises(RunError, match='Step "tutor" needs the chat service'):
        hornbook.run_agent(TUTOR, services={"chat": None})


def test_an_invalid_graph_names_its_faults():
    with pytest.raises(RunError, match="nowhere") as raised:
        hornbook.run_agent(TUTOR | {"entry": "nowhere"})

    assert raised.value.code == "invalid_graph"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"services": {"chta": print}}, "chta"),
        ({"services": {"chat": "gpt"}}, "function"),
        ({"context": {"at": Path()}}, "Path"),
        ({"history": ["hi"]}, r"history\[0\]"),
        ({"model": " "}, "models.reply"),
        ({"wording": {"steps.page": "No slot."}}, "slots"),
        ({"conversation": {"format": "hornbook.conversation", "version": 99}}, "version"),
    ],
)
def test_a_bad_argument_is_refused_by_name(options, named):
    with pytest.raises(HornbookError, match=named) as raised:
        hornbook.run_agent(TUTOR, **options)

    assert raised.value.code == "bad_request"


def test_a_mistyped_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="contxt"):
        hornbook.run_agent(TUTOR, contxt={})


def test_data_that_holds_itself_is_refused():
    context = {}
    context["self"] = context

    with pytest.raises(HornbookError, match="nested"):
        hornbook.run_agent(TUTOR, context=context)


def test_a_stream_shows_no_draft_reason_or_key():
    options = {"context": CONTEXT, "services": {"chat": blurts_then_hints}}
    stream = hornbook.stream_agent(CHECKED_TUTOR, "just tell me", **options)

    events = list(stream)

    assert events[-1] == ReplyReady("What could both be cut into?", "passed", [], [])
    assert not [word for word in ("big", "Too direct", "5/6") if word in repr(events)]
    assert stream.result.model_calls == 4


def test_a_stream_shows_drafts_when_asked():
    options = {"context": CONTEXT, "services": {"chat": blurts_then_hints}}

    events = hornbook.stream_agent(CHECKED_TUTOR, "just tell me", drafts=True, **options)

    assert [event.attempt for event in events if isinstance(event, DraftWritten)] == [1, 2]


def test_an_async_stream_gives_pieces_and_then_a_result():
    async def chat(request):
        yield "Try "
        yield "thirds."

    async def watch():
        async with hornbook.stream_agent_async(TUTOR, services={"chat": chat}) as stream:
            return [e.text async for e in stream if isinstance(e, ReplyPiece)], stream.result.text

    assert asyncio.run(watch()) == (["Try ", "thirds."], "Try thirds.")


def test_a_stream_of_a_failed_run_raises():
    with pytest.raises(RunError, match="chat service"):
        list(hornbook.stream_agent(TUTOR, services={"chat": None}))


def test_check_reply_rewrites_when_allowed():
    options = {**CONTEXT, "model": "m", "services": {"chat": blurts_then_hints}}

    refused = hornbook.check_reply("Here it is: it is big.", **options)
    mended = asyncio.run(hornbook.check_reply_async("Here it is: it is big.", rewrite=1, **options))

    assert (refused.review, refused.passed, refused.revised) == ("unverified", False, False)
    assert (mended.passed, mended.reply) == (True, "What could both be cut into?")


def test_teaching_context_keeps_the_teachers_own_note_from_the_model():
    teaching = hornbook.teaching_context({"goal": "Add halves.", "watch_for": "Guessing."})

    assert "Add halves." in teaching.text
    assert "Guessing" not in teaching.text + json.dumps(teaching.context)
    assert hornbook.teaching_context({}) is None


def test_validate_document_reports_rather_than_raises():
    validation = hornbook.validate_document({"help": "everything"})

    assert (validation.valid, [error.path for error in validation.errors]) == (False, ["$.help"])


def test_a_journal_holds_no_credentials_of_an_agent_that_the_host_found():
    page = step("page", "http", "reply", url="https://example.org", headers={"Cookie": "crumbs"})
    reply = step("reply", "output", text="Done.")
    services = {"resolve_agent": lambda _: graph(page, reply), "fetch": lambda _: {"status": 200}}
    caller = graph(step("call", "subagent", "reply", slug="reader"), reply)

    result = hornbook.run_agent(caller, services=services, record=True)

    assert "crumbs" not in json.dumps(result.journal)
    assert hornbook.replay(result.journal).warnings == result.warnings


def test_the_async_form_reads_its_file_off_the_event_loop(tmp_path):
    (tmp_path / "tutor.json").write_text(json.dumps(TUTOR))
    readers = set()

    class Watched:
        def __fspath__(self):
            readers.add(threading.current_thread())
            return str(tmp_path / "tutor.json")

    asyncio.run(hornbook.run_agent_async(Watched(), services={"chat": lambda _: "Hello."}))

    assert readers
    assert threading.current_thread() not in readers
