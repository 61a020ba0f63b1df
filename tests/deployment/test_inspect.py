import json

import pytest

from tests.deployment.documents import DESK, EXAMPLES, graph, package
from tests.graphs import TUTOR

SEARCH = ("knowledge", {"knowledge_base_refs": ["kb"]})
CHECKED = ("vetting", {"model": "writer", "guideline": "Be kind."})


@pytest.fixture
def inspect(hornbook, save):
    def run(document, *flags):
        ran = hornbook("inspect", save("my tutor.json", document), "--json", *flags)
        assert (ran.status, ran.err) == (0, "")
        return json.loads(ran.out)

    return run


def warns(found, words):
    return any(words in warning for warning in found["warnings"])


def test_the_report_for_people(hornbook, snapshot):
    shown = hornbook("inspect", DESK, "--model", "m")
    assert shown.out.replace(str(EXAMPLES), "examples") == snapshot


def test_a_bare_graph_is_named_after_its_file(inspect):
    found = inspect(graph())
    assert (found["object"], found["format"]) == ("harness.inspection", "graph")
    assert found["agents"][0]["address"] == "/v1/agents/my-tutor/runs"
    assert [(row["type"], row["count"]) for row in found["steps"]] == [("input", 1), ("output", 1)]
    assert found["next"]["command"] == "hornbook deploy python 'my tutor.json' --out deployment"
    assert warns(found, "my-tutor has no VETTING step")


def test_models_are_listed_by_role_with_their_replacements(inspect):
    guard = ("guardrail", {"checks": ["jailbreak"], "model": "viable-3"})
    found = inspect(package(guard, CHECKED), "--map", "writer=local")
    assert [list(row.values()) for row in found["models"]] == [
        ["reply", "writer", "local", False, ["tutor/s2"]],
        ["reviewer", "gpt-6-luna", None, True, ["tutor/s2"]],
        ["helper", "viable-3", None, False, ["tutor/s1"]],
    ]
    assert found["next"]["replace_models"] == ["gpt-6-luna", "viable-3"]
    assert (warns(found, "viable-3"), warns(found, "its own replies")) == (True, False)
    found = inspect(package(guard, CHECKED), "--model", "one")
    assert (warns(found, "viable-3"), warns(found, "its own replies")) == (False, True)


def test_what_a_searched_knowledge_base_lacks_is_named(inspect):
    site = {"url": "https://example.org/", "refresh_hours": 24, "max_pages": 9}
    base = {"ref": "kb", "name": "K", "file_refs": ["f"], "websites": [site]}
    parts = {
        "knowledge_bases": [base | {"search_mode": "hybrid"}],
        "files": [{"ref": "f", "name": "a.pdf", "path": "files/a.pdf"}],
    }
    found = inspect(package(SEARCH, **parts))
    [row] = found["knowledge_bases"]
    assert (row["files"], row["unread"], row["missing"]) == (1, ["a.pdf"], ["files/a.pdf"])
    assert row["websites"] == [
        {"kind": "crawl", "url": site["url"], "pages": 9, "snapshot_pages": 0, "refresh_hours": 24}
    ]
    for words in ("no pages of", "every 24 hours", "copy of a.pdf", "not there", "by meaning"):
        assert warns(found, words)
    assert not warns(inspect(package(**parts)), "knowledge base")


def test_a_knowledge_base_is_absent_until_it_has_a_folder(inspect):
    searching = graph(("knowledge", {"knowledge_bases": ["kb"]}))
    assert inspect(searching)["knowledge_bases"][0]["absent"] is True
    assert "absent" not in inspect(searching, "--knowledge", "kb=notes")["knowledge_bases"][0]


def test_every_way_out_is_listed(inspect):
    manifest = json.loads((EXAMPLES / "components/mcp.json").read_text()) | {"slot": "step"}
    fetch = ("http", {"url": "https://example.org/"})
    browse = ("agent", {"model": "m", "tools": {"fetch": True}})
    found = inspect(
        package(fetch, browse, ("component", {"manifest": manifest})), "--target", "docker"
    )
    assert [(call["step"], call["kind"], call["address"]) for call in found["calls_out"]] == [
        ("s1", "fetch_url", "https://example.org/"),
        ("s2", "fetch_url", None),
        ("s3", "component_mcp", None),
    ]
    server = manifest["runs"]["server"]
    assert found["calls_out"][2]["starts"] == [server["command"], *server["args"]]
    assert [list(row["limits"]) for row in found["steps"] if row["limits"]] == [["docker"]]
    assert warns(found, "starts a program")


def test_an_agent_that_another_calls_needs_no_review_of_its_own(inspect):
    document = package(("subagent", {"slug": "aide"}), ("subagent", {"slug": "lost"}))
    document["agents"].append({"ref": "aide", "name": "Aide", "graph": graph()})
    found = inspect(document)
    assert warns(found, '"lost", which is not in the file')
    assert (warns(found, "tutor has no VETTING"), warns(found, "aide has no")) == (True, False)


def test_a_chat_page_is_listed_with_its_weak_settings(inspect):
    document = package()
    document["agents"][0]["chat_page"] = {"settings": {"limits": {"daily_cost": 5}}}
    found = inspect(document)
    [page] = found["chat_pages"]
    assert (page["status"], page["daily_limit"], page["daily_cost"]) == ("active", 300, 5)
    assert warns(found, "no allowed sites")
    assert warns(found, "spending cap")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], "holds no agent"),
        ({"nodes": [{"type": "llm"}]}, "entry"),
        (package(knowledge_bases=[{}]), "ref"),
    ],
)
def test_a_document_that_cannot_be_served_is_refused(hornbook, save, document, cause):
    ran = hornbook("inspect", save("bad.json", document))
    assert (ran.status, ran.out) == (1, "")
    assert "bad.json" in ran.err
    assert cause in ran.err


def test_the_next_command_keeps_the_models_that_were_chosen(inspect):
    flags = ("--reviewer-model", "big one", "--map", "a=b", "--map", "c=d")
    command = inspect(package(CHECKED), *flags)["next"]["command"]
    assert command.endswith(" --reviewer-model 'big one' --map a=b --map c=d")


def test_a_page_that_needs_no_token_is_shown_to_people(hornbook, save):
    agent = {"format": "viable.agent", "format_version": 1, "name": "Coach", "graph": TUTOR}
    shown = hornbook("inspect", save("coach.json", agent | {"chat_page": {"settings": {}}}))
    assert "Coach: /chat/coach (active), which needs no token" in shown.out
