"""What a try-out serves, scripted and live."""

import json
import re
from importlib.resources import files
from itertools import pairwise

import pytest

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.wording import default_parts
from tests.endpoint import Endpoint, error
from tests.server.console.teachers import Page, Teacher
from tests.server.tryout.trying import AS_A_TAB, EXAMPLES, FRACTIONS, QUESTION, trying, turn

SCENES = json.loads((files("hornbook") / "_scripted/scenes.json").read_bytes())
TEACHING = FRACTIONS.replace("/course", "/try/teaching")


@pytest.fixture(autouse=True)
def nothing_goes_out(monkeypatch):
    """Whatever would ask the web is noted in its place, and fails the test."""
    asked = []

    async def note(*arguments, **_):
        asked.append(arguments)
        raise HornbookError("http_fetch_failed", "Not in a test.")

    monkeypatch.setattr("hornbook.services.WebFetch.__call__", note)
    monkeypatch.setattr("hornbook.services.web.download", note)
    yield
    assert asked == []


@pytest.fixture(scope="module")
def examples():
    with trying() as client:
        yield client


def graph(*middle):
    nodes = [{"id": "in", "type": "input"}, *middle]
    nodes += [{"id": "out", "type": "output", "config": {"text": "Done."}}]
    for node, following in pairwise(nodes):
        node["next"] = following["id"]
    return {"entry": "in", "nodes": nodes}


def saved(folder, name, document):
    (folder / name).write_text(json.dumps(document))
    return folder / name


def ending(trace):
    """How the turn ended. What code decided of it comes afterwards."""
    return [each for each in trace if each["kind"] != "brief"][-1]


def test_the_answer_is_struck_and_only_the_rewrite_is_delivered(examples):
    trace, answer = turn(examples, FRACTIONS, "Just tell me the answer.", workspace=QUESTION)

    rounds = [each["round"] for each in trace if each["kind"] == "round"]
    assert [(each["verdict"], "9/10" in each["reply"]) for each in rounds] == [
        ("fail", True),
        ("pass", False),
    ]
    assert answer["reply"]["text"] == rounds[1]["reply"] == ending(trace)["text"]
    assert [each["id"] for each in trace if each.get("holds_key")] == ["by_key"]
    assert ("9/10" in trace[0]["answer_key"], "9/10" in trace[0]["shown"]) == (True, False)


def test_each_example_answers_with_its_own_lines(examples):
    front = examples.get("/").text
    pages = re.findall(r'<ul>\s*<li><a href="([^"]+)"', front)
    for page, scene in list(zip(pages, SCENES.values(), strict=True))[1:]:
        _, answer = turn(examples, page, scene["starters"][1])
        assert answer["reply"]["text"] in [
            text for line in scene["lines"] for text in line.values()
        ]


def test_the_lab_is_served_from_its_package(examples):
    page, visitor = "/course/float-or-sink/six-blocks", {"visitor": "a-visitor-of-the-tests"}
    examples.post(f"{page}/learner", json=visitor)
    address = examples.post(f"{page}/embed/lab", json=visitor).json()["url"]

    assert examples.get(address).content == (EXAMPLES / "files/density-lab.html").read_bytes()


def test_a_tab_gets_the_panel_and_its_frame_the_learners_page(examples):
    def has_panel(address, headers):
        return 'id="panel"' in examples.get(address, headers=headers).text

    assert has_panel(FRACTIONS, AS_A_TAB)
    assert not has_panel(FRACTIONS, {"Sec-Fetch-Dest": "iframe"})
    assert not has_panel(f"{FRACTIONS}?panel=0", AS_A_TAB)


def test_without_the_flag_the_tours_address_does_nothing(examples):
    assert examples.get("/?tour=1").status_code == 200
    assert 'id="tour"' not in examples.get(f"{FRACTIONS}?tour=1", headers=AS_A_TAB).text


def test_the_catalog_lists_what_is_connected_first(examples):
    connected, listed = examples.get("/resources").text.split("Listed only")
    assert ("Eedi" in connected, "<pre" in connected, "<pre" in listed) == (True, True, False)


def test_a_suggestion_from_the_invented_class_changes_the_help_level():
    with trying(EXAMPLES / "fractions-practice.json") as client:
        teacher = Teacher(client, token=None)
        client.follow_redirects = True
        client.headers["Origin"] = str(client.base_url).rstrip("/")
        page = teacher.at("/").follow("See an invented class")
        assert "wren-01 (invented)" in page.text
        cards = page.html.select("#suggestions .card:has(form)")
        nth = next(n for n, card in enumerate(cards) if card.select(".proposed"))
        assert page.submit("accept", nth=nth).told.startswith("Saved as version")
        panel = Page(client, client.get(FRACTIONS, headers=AS_A_TAB))

    [chosen] = panel.texts("#teaching label:has([checked])")
    assert chosen != "Hint"
    assert chosen in cards[nth].select_one(".proposed").get_text()


def test_there_is_no_console(examples):
    assert examples.get("/console").status_code == 404


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"help": "everything"}, {}, 400),
        ({"watch_for": "x"}, {}, 400),
        ({"goal": 7}, {}, 400),
        ({"help": "explain"}, {"Origin": "https://elsewhere.example"}, 403),
        ({"help": "explain"}, {"Host": "elsewhere.example"}, 403),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(examples, body, headers, status):
    assert examples.post(TEACHING, json=body, headers=headers).status_code == status
    assert 'value="hint" checked' in examples.get(FRACTIONS, headers=AS_A_TAB).text


def test_live_the_model_is_told_the_help_level_and_goal_that_were_chosen(monkeypatch):
    with Endpoint("Try a drawing.", "PASS", error(400, "No such model")) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        with trying(EXAMPLES / "fractions-practice.json", is_scripted=False) as client:
            client.post(TEACHING, json={"help": "ask_first", "goal": "Love tenths."})
            _, answer = turn(client, FRACTIONS, "Help?", workspace=QUESTION)
            trace, _ = turn(client, FRACTIONS, "Again?", workspace=QUESTION)

    told = model.bodies[0]["messages"][0]["content"]
    assert default_parts()["teaching.help_ask_first"] in told
    assert "Love tenths." in told
    assert answer["reply"]["text"] == "Try a drawing."
    assert "No such model" in json.dumps(trace)


def test_an_agent_file_or_a_graph_gets_a_chat_page(tmp_path):
    agent = {"format": "viable.agent", "version": 1, "name": "Own", "graph": graph()}
    paused = agent | {"chat_page": {"settings": {}, "status": "paused"}}
    documents = {"agent": agent, "paused": paused, "bare": graph()}
    with trying(*(saved(tmp_path, f"{n}.json", d) for n, d in documents.items())) as client:
        for slug in documents:
            assert f'href="/chat/{slug}"' in client.get("/").text
            assert turn(client, f"/chat/{slug}", "Hi")[1]["reply"]["text"] == "Done."


def test_the_demo_fetches_nothing(tmp_path):
    step = {"id": "get", "type": "http", "config": {"url": "https://pages.example/a"}}
    with trying(saved(tmp_path, "reader.json", graph(step))) as client:
        trace, _ = turn(client, "/chat/reader", "Read it.")

    assert "fetch" in trace[-1]["message"]


def test_viables_examples_can_be_tried_together_with_no_invented_class(shared):
    with trying(shared / "upstream/examples") as client:
        front = client.get("/").text
        pages = re.findall(r'<ul>\s*<li><a href="([^"]+)"', front)
        outcomes = [ending(turn(client, page, "Where do I start?")[0])["kind"] for page in pages]
        [moon] = [page for page in pages if "moon" in page]
        reading = client.post(f"{moon}/reading/reading", json={"visitor": "a-visitor-of-the-tests"})

    assert reading.json()["error"]["code"] == "document_not_found"
    assert outcomes == ["reached"] * 7
    assert "invented" not in front
