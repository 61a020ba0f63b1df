"""What the conformance cases leave free or cannot hold: order, wording's size, any input."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook._io.files import read_json
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.graph import check_graph, graph_faults, graph_warnings
from hornbook_kernel.graph.nodes import read_node
from hornbook_kernel.graph.rendered import TEMPLATES, form_templates
from hornbook_kernel.steps import STEP_TYPES

REPLY = {"id": "end", "type": "output"}


def test_faults_are_the_details_of_one_error_in_the_specs_order():
    graph = {
        "entry": "nowhere",
        "sketch": 1,
        "run_limits": 1,
        "groups": 1,
        "nodes": [
            {"id": "loop", "type": "each", "config": {"items": []}, "branches": {"each": "ask"}},
            {"id": "tutor", "type": "llm", "next": "gone"},
            {"id": "ask", "type": "ask", "config": 1},
        ],
    }
    with pytest.raises(HornbookError) as raised:
        check_graph(graph)
    assert (raised.value.code, raised.value.status) == ("invalid_graph", 400)
    words = "sketch run_limits config entry groups gone model ask back output"
    for word, detail in zip(words.split(), raised.value.details, strict=True):
        assert word in detail


def test_a_config_of_escapes_is_weighed_in_bytes():
    step = REPLY | {"config": {"text": "\0" * (32_768 // 6)}}
    (fault,) = graph_faults({"entry": "end", "nodes": [step]})
    assert "32,777 bytes" in fault


def test_a_graph_far_past_its_limits_gets_a_short_refusal():
    size, count = graph_faults({"nodes": [0] * 140_000})
    assert ("size" in size, "100 steps" in count) == (True, True)


def test_a_long_id_is_not_multiplied_by_its_faults():
    step = {"id": "x" * 100_000, "type": "note", "next": "end", "branches": ["gone"] * 1000}
    faults = graph_faults({"entry": "end", "nodes": [step, REPLY]})
    assert len(faults) == 1000
    assert max(map(len, faults)) < 300


def test_every_setting_that_a_manifest_calls_a_template_is_looked_at():
    configs = [{"mode": mode} for mode in (None, "full", "save", "extract")]
    configs += [{"items": []}, {"operation": "edit"}]
    for name, step_type in STEP_TYPES.items():
        forms = [form_templates(read_node({"type": name, "config": each})) for each in configs]
        looked_at = set(TEMPLATES.get(name, ())).union(*forms)
        settings = [setting for level in step_type.manifest.levels.values() for setting in level]
        assert {setting.key for setting in settings if setting.templated} <= looked_at


def test_the_reference_examples_raise_no_alarm(shared):
    packages = [read_json(path) for path in (shared / "upstream/examples").glob("*.json")]
    graphs = [agent["graph"] for package in packages for agent in package["agents"]]
    assert len(graphs) >= 7
    assert [warning for graph in graphs for warning in graph_warnings(graph)] == []


IDS = st.sampled_from(["a", "b", "end", ""])
KEYS = st.sampled_from(
    [
        *("id", "nodes", "settings", "step", "key", "points", "each", "done", "join", "unverified"),
        *("cases", "to", "when", "default", "expr", "output", "text", "draft", "mode", "count"),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | IDS | st.just("{{a.content}} {{ ( }}"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(
    st.sampled_from(sorted(STEP_TYPES)),
    st.dictionaries(KEYS, VALUES, max_size=3),
    st.dictionaries(st.sampled_from(["id", "type", "next", "branches"]), VALUES, max_size=1),
    st.dictionaries(st.sampled_from(["groups", "sketch", "run_limits"]), VALUES, max_size=1),
)
def test_whatever_a_field_holds_there_is_a_verdict(step_type, config, step_fields, graph_fields):
    config |= {"model": "m", "items": [], "paths": ["a", "b"]}
    step = {"id": "a", "type": step_type, "config": config, "next": "end"} | step_fields
    graph = {"entry": "a", "nodes": [step, REPLY]} | graph_fields
    if not graph_faults(graph):
        assert all(warning.step == "a" for warning in graph_warnings(graph))
