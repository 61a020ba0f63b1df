"""An agent that is loaded once plays many turns, and reports what they cost."""

import asyncio
import copy
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hornbook
from hornbook.services.knowledge import search
from hornbook.testing import ScriptedModel
from hornbook_kernel.run import loaded
from tests.endpoint import USAGE, Endpoint, completion, error
from tests.graphs import CHECKED_TUTOR, CONTEXT, TUTOR, blurts_then_hints, graph, step

EXAMPLES = Path(__file__).parents[2] / "examples"
PRACTICE = EXAMPLES / "fractions-practice.json"


def echo(request):
    return f"{request.model}: " + " ".join(message["content"] for message in request.messages)


def counted(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(1) or function(*given))
    return calls


def test_the_graph_is_checked_at_loading_and_never_again(monkeypatch):
    checks = counted(monkeypatch, loaded, "load_graph")
    agent = hornbook.load_agent(CHECKED_TUTOR, services={"chat": blurts_then_hints})
    assert len(checks) == 1

    reviews = [agent.run("help", context=CONTEXT).review for _ in range(3)]

    assert (reviews, len(checks)) == (["passed"] * 3, 1)


def test_a_packages_knowledge_is_indexed_once(monkeypatch):
    indexes = counted(monkeypatch, search, "Index")
    agent = hornbook.load_agent(EXAMPLES / "research-desk.json", services={"chat": ScriptedModel()})

    for _ in range(3):
        agent.run("How do I cite a source?")

    assert len(indexes) == 1


@pytest.mark.parametrize(
    ("document", "options", "code"),
    [
        (graph(step("a", "llm", "nowhere", model="m")), {}, "invalid_graph"),
        ({"name": "nothing"}, {}, "invalid_document"),
        (PRACTICE, {"agent": "nobody"}, "unknown_agent"),
        (TUTOR, {"prices": {"m": {"input": 1}}}, "bad_request"),
        (TUTOR, {"wording": {"no.such": "part"}}, "bad_request"),
        (TUTOR, {"services": {"chta": echo}}, "bad_request"),
    ],
)
def test_what_would_stop_every_turn_stops_the_loading(document, options, code):
    with pytest.raises(hornbook.HornbookError) as refused:
        hornbook.load_agent(document, **options)

    assert refused.value.code == code


def test_lesser_faults_are_warnings_of_the_agent():
    document = {"format": "viable.agent", "name": 7, "graph": CHECKED_TUTOR}

    agent = hornbook.load_agent(document, model="same")

    assert {"invalid_document", "reviewer_is_writer"} <= {each.code for each in agent.warnings}


def test_a_learners_own_keywords_are_refused_at_loading():
    with pytest.raises(TypeError, match="conversation"):
        hornbook.load_agent(TUTOR, conversation={})


def test_a_turns_keywords_hold_for_that_turn_alone():
    agent = hornbook.load_agent(TUTOR, model="usual", services={"chat": echo})

    texts = [
        agent.run("a", model="other").text,
        agent.run("b", services={"chat": lambda _: "Own."}).text,
        agent.run("c", model=None).text,
    ]

    assert texts == ["other: a", "Own.", "usual: c"]


def test_turns_with_other_teaching_or_wording_do_not_share_instructions():
    agent = hornbook.load_agent(PRACTICE)
    options = [{}, {"teaching": {"goal": "Name the planets."}}, {"teaching": False}, {}]
    options.append({"wording": {"teaching.goal": "Ziel: {text}"}})

    def told(run, own):
        model = ScriptedModel()
        run("help", context=CONTEXT, services={"chat": model}, **own)
        lines = model.requests[0].messages[0]["content"].splitlines()
        return [line for line in lines if "UTC" not in line]

    fresh = [told(lambda *a, **k: hornbook.run_agent(PRACTICE, *a, **k), own) for own in options]

    assert [told(agent.run, own) for own in options] == fresh
    assert len({json.dumps(each) for each in fresh}) == 4


def test_changing_the_document_or_a_result_changes_no_later_turn():
    document = copy.deepcopy(TUTOR) | {"variables": {"seen": []}}
    agent = hornbook.load_agent(document, services={"chat": echo})

    document["nodes"][0]["config"]["model"] = "changed"
    agent.run("a").to_json()["variables"]["seen"].append("a")
    later = agent.run("b")

    assert (later.text, later.to_json()["variables"]) == ("m: b", {"seen": []})


def test_threads_and_event_loops_share_one_agent_and_no_conversation():
    agent = hornbook.load_agent(TUTOR, services={"chat": echo})

    async def streamed(message, conversation):
        async with agent.stream_async(message, conversation=conversation) as stream:
            async for _ in stream:
                pass
        return stream.result

    def talk(number):
        first = agent.run(f"a{number}")
        second = asyncio.run(agent.run_async(f"b{number}", conversation=first.conversation))
        third = asyncio.run(streamed(f"c{number}", second.conversation))
        return [said["content"] for said in third.conversation["history"][::2]], third.text

    with ThreadPoolExecutor(8) as threads:
        talks = list(threads.map(talk, range(10, 42)))

    for number, (said, text) in enumerate(talks, 10):
        assert said == [f"a{number}", f"b{number}", f"c{number}"]
        assert {word[1:] for word in text.split() if word != "m:"} == {str(number)}


def test_turn_300_sends_a_bounded_history_and_keeps_all_of_it():
    sent = []
    agent = hornbook.load_agent(TUTOR, services={"chat": lambda r: sent.append(r) or "Go on."})
    history = [{"role": role, "content": "x"} for _ in range(299) for role in ("user", "assistant")]

    result = agent.run("now", history=history)

    assert (len(sent[0].messages), len(result.conversation["history"])) == (101, 600)


def test_a_failed_run_reports_what_it_spent():
    two_calls = graph(step("plan", "llm", "tutor", model="small"), *TUTOR["nodes"])
    usage = USAGE | {"prompt_tokens_details": {"cached_tokens": 4}, "cost": 0.25}
    with Endpoint(completion("A plan.") | {"usage": usage}, error(400, "No.")) as endpoint:
        chat = hornbook.services.OpenAIChat(base_url=endpoint.url)
        with pytest.raises(hornbook.RunError) as failed:
            hornbook.load_agent(two_calls, services={"chat": chat}).run("help")

    rows = [(r["model"], r["failed"], r["cached"], r["cost"]) for r in failed.value.spending]
    assert (rows, failed.value.cost) == ([("small", 0, 4, 0.25), ("m", 1, 0, None)], 0.25)


def test_a_cost_that_nobody_stated_is_none_and_not_zero():
    assert hornbook.run_agent(TUTOR, services={"chat": lambda _: completion("Hi")}).cost is None


def test_a_recorded_check_is_played_again_with_no_model():
    check = hornbook.check_reply(
        "It is nearly one.",
        **CONTEXT,
        model="m",
        record=True,
        services={"chat": lambda _: "Too close to 5/6."},
    )

    again = hornbook.replay_check(json.loads(json.dumps(check.journal)))

    assert (again.review, again.text, again.feedback) == ("unverified", check.text, check.feedback)
    assert "Too close" in check.feedback
    assert "5/6" not in check.feedback
    with pytest.raises(hornbook.HornbookError, match="not of a turn"):
        hornbook.replay(check.journal)
