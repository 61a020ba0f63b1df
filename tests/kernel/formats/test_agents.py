import copy

import pytest

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import Agent, find_agent, pick_agent, slug_of

GRAPH = {"entry": "a", "nodes": []}
PACKAGE = {
    "format": "viable.course-package",
    "agents": [
        {"ref": "first", "name": "Rocks", "graph": GRAPH},
        {"ref": "second", "name": "Soil & Water", "slug": "rocks", "graph": GRAPH},
    ],
    "course": {
        "activities": [
            {"title": "No settings", "agent_ref": "second", "teaching": None},
            {"title": "Dig", "agent_ref": "second", "teaching": {"help": "hint"}},
            {"title": "Later", "agent_ref": "second", "teaching": {"help": "explain"}},
        ]
    },
}


def test_an_agent_file_and_a_bare_graph_each_hold_one_agent():
    file = {"format": "viable.agent", "name": "Guide", "graph": GRAPH}
    assert pick_agent(file, None) == Agent("Guide", None, GRAPH, None, None)
    assert pick_agent(GRAPH, None) == Agent("agent", None, GRAPH, None, None)


def test_a_package_gives_its_first_agent_by_default():
    assert pick_agent(PACKAGE, None) == Agent("Rocks", "first", GRAPH, None, None)


def test_teaching_comes_from_the_first_activity_that_has_some():
    agent = pick_agent(PACKAGE, "second")
    assert (agent.teaching, agent.activity) == ({"help": "hint"}, "Dig")


def test_a_slug_is_not_a_ref_and_the_refusal_lists_the_refs():
    with pytest.raises(HornbookError, match="`first`, `second`") as refusal:
        pick_agent(PACKAGE, "rocks")
    assert (refusal.value.code, refusal.value.status) == ("unknown_agent", 400)


@pytest.mark.parametrize(
    "document", [None, [], {"nodes": 3}, PACKAGE | {"agents": "x"}, PACKAGE | {"agents": [3]}]
)
def test_a_document_without_an_agent_is_refused(document):
    with pytest.raises(HornbookError) as refusal:
        pick_agent(document, None)
    assert (refusal.value.code, refusal.value.status) == ("invalid_document", 400)


def test_knowledge_base_refs_are_renamed_in_a_copy():
    config = {"knowledge_base_refs": ["a"], "tools": {"knowledge_base_refs": ["b"]}}
    graph = {"nodes": [{"config": config}, {"config": None}, 3]}
    package = {"format": "viable.course-package", "agents": [{"graph": graph}], "course": 3}
    before = copy.deepcopy(package)
    renamed = {"knowledge_bases": ["a"], "tools": {"knowledge_bases": ["b"]}}
    assert pick_agent(package, None).graph == {"nodes": [{"config": renamed}, {"config": None}, 3]}
    assert package == before


@pytest.mark.parametrize(
    ("slug", "ref"), [("first", "first"), ("rocks", "second"), ("soil-water", "second")]
)
def test_a_sub_agent_is_found_by_slug_or_ref_before_name(slug, ref):
    assert find_agent(PACKAGE, slug).ref == ref


def test_an_unknown_slug_or_another_document_finds_nothing():
    assert find_agent(PACKAGE, "clouds") is None
    assert find_agent(PACKAGE | {"format": "viable.agent"}, "first") is None


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Year 7: Soil & Water!", "year-7-soil-water"),
        ("Straße", "stra-e"),
        ("数学", "agent"),
        ("a" * 47 + " b", "a" * 47 + "-"),
    ],
)
def test_a_name_becomes_a_slug(name, slug):
    assert slug_of(name) == slug
