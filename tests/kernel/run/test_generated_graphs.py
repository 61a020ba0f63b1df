"""Any graph ends within its budgets, whatever order it is answered in, and replays exactly."""

import json
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.graph import graph_faults
from hornbook_kernel.run.journal import Journal
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.run.replay import play_whole
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.steps import STEP_TYPES
from hornbook_kernel.values import Fields, export, parse_json
from tests.graphs import step

MANIFEST = json.loads((Path(__file__).parents[3] / "examples/components/http.json").read_bytes())
MODEL = {"model": "m"}
TOOLS = {"knowledge_bases": ["kb"], "memory": True, "fetch": True, "agents": ["helper"]}
SETTINGS = {
    "input": {"history": "summarize"},
    "note": {},
    "ask": {"text": "Why?"},
    "output": {"text": "{{s0}} [1]"},
    "transform": {"output": {"seen": "{{[s0, s1, item]}}"}},
    "state": {"scope": "conversation", "assignments": [{"name": "n", "value": "{{vars.n + 1}}"}]},
    "condition": {"expr": "len(json(s1)) % 2"},
    "loop": {"count": 3},
    "each": {"items": [1, 2, 3]},
    "parallel": {"paths": ["a", "b", "c"]},
    "llm": MODEL,
    "vetting": MODEL,
    "router": MODEL | {"routes": [{"name": "a"}, {"name": "b"}]},
    "guardrail": MODEL | {"checks": ["pii", "moderation"]},
    "agent": MODEL | {"tools": TOOLS},
    "knowledge": {"knowledge_bases": ["kb"]},
    "memory": MODEL | {"mode": "extract"},
    "subagent": {"slug": "helper"},
    "http": {"url": "https://example.org/a", "method": "GET"},
    "speech": MODEL,
    "transcribe": MODEL | {"audio": "https://example.org/a.mp3"},
    "image": MODEL | {"items": ["a fox", "a hen", "a cat", "an owl"]},
    "component": {"manifest": MANIFEST, "on_error": "continue"},
}
BRANCHES = {
    "condition": ["true", "false"],
    "loop": ["continue", "done"],
    "vetting": ["passed", "unverified"],
    "router": ["a", "b"],
    "guardrail": ["fail"],
}
TOOL_CALLS = [
    {"tool": "search_knowledge", "arguments": {"query": "q"}},
    {"tool": "call_agent", "arguments": {"agent": "helper", "input": "q"}},
    {"tool": "fetch_url", "arguments": {"url": "https://example.org/b"}},
    {"tool": "save_memory", "arguments": {"fact": "f"}},
]
ANSWERS = {
    "chat": [
        *("PASS", '{"route": "a", "violations": [], "add": ["f"], "final": "Done [1]."}'),
        json.dumps({"tools": TOOL_CALLS, "violations": []}),
    ],
    "search_knowledge": [[{"text": "t", "document_id": name, "chunk_id": name}] for name in "xy"],
    "memory": [[{"id": "1", "content": "f", "created_at": ""}]],
    "fetch": [{"status": 200, "url": "https://example.org/a", "data": "page"}],
    "speech": [{"url": "https://example.org/a.mp3"}],
    "image": [{"urls": ["https://example.org/a.png"]}],
    "transcribe": [{"text": "words"}],
    "component": [{"output": 1}],
    "judge": [],
    "screen": [{"level": "none"}, {"level": "possible"}, "SAFE", "DANGER abuse"],
    "resolve_agent": [None],
    "sleep": [None],
}
JUNK = [None, 7, "", [None], {"text": [], "urls": 1, "status": "?"}]


def test_the_generator_knows_every_step_type_and_service():
    assert (SETTINGS.keys(), ANSWERS.keys()) == (STEP_TYPES.keys(), SERVICES.keys())


def random_graph(rng):
    """A chain of steps whose branches, paths and bodies lead anywhere in it, cycles included."""
    ids = [f"s{number}" for number in range(rng.randint(1, 8))]
    nodes = [step("end", "output", text="{{s0}} [1]")]
    for id, following in zip(ids, [*ids[1:], "end"], strict=True):
        type = rng.choice([*SETTINGS, "parallel", "parallel", "agent"])
        config = SETTINGS[type]
        branches = {name: rng.choice([*ids, "end"]) for name in BRANCHES.get(type, [])}
        if type == "parallel":
            branches = {name: rng.choice(ids) for name in "abc"} | {"join": "end"}
        elif type == "each":
            nodes.append(step(f"{id}_body", "llm", id, **MODEL))
            branches = {"each": f"{id}_body"}
        nodes.append(step(id, type, following, branches, **config))
    return {"entry": "s0", "nodes": nodes, "run_limits": {"max_model_calls": rng.randint(1, 60)}}


def play(start, seed, order):
    """What a request is told, and when, follows from the seed. `order` picks who is told next."""
    machine, waiting = Machine(start, 0), []
    while machine.result is None:
        waiting += machine.take_requests()
        request = waiting.pop(order(len(waiting)))
        assert 0 < request.timeout_ms <= 300_000
        rng = random.Random(f"{seed} {request.id}")
        failure = HornbookError("provider_error", "Down.", 503)
        answer = rng.choice(ANSWERS[request.kind] if rng.random() < 0.9 else [failure, *JUNK])
        machine.answer(request.id, answer, rng.choice([1, 1, 1, 9000]) * request.id)
    return machine


def written(value):
    return json.dumps(export(value))


@settings(max_examples=400)
@given(seed=st.integers(0, 2**32))
def test_every_run_ends_within_its_budgets_and_replays_exactly(seed):
    rng = random.Random(seed)
    graphs = {ref: random_graph(rng) for ref in ("top", "helper")}
    assert graph_faults(graphs["top"]) == []
    agents = [{"ref": ref, "graph": graph} for ref, graph in graphs.items()]
    document = {"format": "viable.course-package", "agents": agents}
    start = {"document": document, "input": "Hi", "learner": "l1", "services": list(SERVICES)}

    in_order = play(start, seed, lambda count: 0)
    shuffled = play(start, seed, rng.randrange)
    journal = Journal.from_json(Fields(parse_json(written(shuffled.journal()))))

    result = in_order.result
    assert result["modelCalls"] <= graphs["top"]["run_limits"]["max_model_calls"]
    assert result["stepCount"] < 100  # 49 finished, and then 50 under way
    assert written(shuffled.result) == written(result) == written(play_whole(journal, {}).result)
