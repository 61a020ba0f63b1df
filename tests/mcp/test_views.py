"""The MCP Apps views, each in Chromium inside a stand-in host."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.graphs import TUTOR
from tests.needs import missing

MARKUP = "<img src=x onerror=alert(1)><i>Try</i> halves."
VIEWS = {
    "check_reply": "ui://viable-harness/check-reply",
    "run_agent_tests": "ui://viable-harness/agent-tests",
    "suggest_changes": "ui://viable-harness/suggestions",
}


def test_views_are_offered_only_to_a_client_that_shows_them(ask, call):
    async def offered(client):
        tools, resources = await client.list_tools(), await client.list_resources()
        named = {tool.name: tool.meta["ui"]["resourceUri"] for tool in tools.tools if tool.meta}
        return named, [resource.uri for resource in resources.resources]

    assert ask(offered, views=True) == (VIEWS, list(VIEWS.values()))
    assert ask(offered) == ({}, [])
    plain, shown = call("suggest_changes"), call("suggest_changes", views=True)
    assert (plain.content, plain.structured_content) == (shown.content, shown.structured_content)
    assert "hornbook/html" not in (plain.meta or {})


@pytest.fixture
def results(ask, call, endpoint, evidence):
    """For each thing to show, its view's page and the tool's result."""

    def shown(name, **arguments):
        page = ask(lambda client: client.read_resource(VIEWS[name]), views=True).contents[0].text
        result = call(name, views=True, **arguments)
        return page, result.model_dump(mode="json", by_alias=True, exclude_none=True)

    def answer(request):
        verdict = "fail" if "Is kind" in request.content.decode() else "pass"
        is_judge = request.body["model"] == "judge"
        return f'{{"verdict": "{verdict}", "reason": "{MARKUP}"}}' if is_judge else MARKUP

    endpoint.replies += ["FAILED: It does the work for them.", MARKUP, "PASS"]
    endpoint.otherwise = answer
    problem = {"question": "What is 1/2 + 1/3?", "answer_key": "5/6", "message": MARKUP}
    cases = [{"name": each, "message": "help", "rubric": each} for each in ("Hints", "Is kind")]
    return {
        "check": shown("check_reply", reply="Add 3/6 and 2/6.", rewrite=1, model="m", **problem),
        "tests": shown("run_agent_tests", document=TUTOR, cases=cases, judge_model="judge"),
        "suggestions": shown("suggest_changes", **evidence),
        "accepted": shown("suggest_changes", **evidence, accept="answers_given_away"),
        "error": shown("check_reply", reply="a", section=MARKUP),
    }


@pytest.fixture
def host(results):
    """It comes after `results`, since no other event loop can run beside Playwright's."""
    if not (chromium := shutil.which("chromium")):
        missing("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def notify(host, name, params):
    host.evaluate("send", {"method": f"ui/notifications/{name}", "params": params})


def show(host, page, result):
    host.goto(Path(__file__).with_name("host.html").as_uri())
    host.evaluate("page => { frame.srcdoc = page }", page)
    host.wait_for_function("heard.includes('ui/notifications/initialized')")
    body = host.frame_locator("iframe").locator("body")
    expect(body).to_contain_text("Waiting for the result")
    notify(host, "tool-result", result)
    expect(body).not_to_contain_text("Waiting for the result")
    expect(body.locator("img, i")).to_have_count(0)
    return body


def test_each_view_shows_its_result_as_text_in_the_hosts_theme(host, results):
    wanted = {
        "check": ["Passed after a rewrite", "What is 1/2 + 1/3?", "does the work for them", MARKUP],
        "tests": ["1 failed", "1 passed", "Is kind", MARKUP],
        "suggestions": ["Evidence", "accept answers_given_away"],
        "accepted": ['"help": "ask_first"'],
        "error": ["arguments.section", MARKUP],
    }
    seen = {}
    for name, phrases in wanted.items():
        seen[name] = show(host, *results[name]).inner_text()
        assert [phrase for phrase in phrases if phrase not in seen[name]] == []
    assert "5/6" not in seen["check"]
    assert "Hints" not in seen["tests"]

    body = show(host, *results["check"])
    host.wait_for_function("frame.offsetHeight > 300")
    expect(body).to_have_css("color-scheme", "light")
    notify(host, "host-context-changed", {"theme": "dark"})
    expect(body).to_have_css("color-scheme", "dark")
    assert set(host.evaluate("heard")) == {
        "ui/initialize",
        "ui/notifications/initialized",
        "ui/notifications/size-changed",
    }
