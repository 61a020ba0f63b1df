"""The chat page, and the script that puts it on another site."""

import base64
import io
import json
import re
import wave

import pytest
from playwright.sync_api import expect

from hornbook.server.learner.pages.colours import accents
from tests.chromium import assert_accessible
from tests.endpoint import DONE, Response, chunk, error, stream
from tests.server.learner_pages.sampler import HOST
from tests.server.learner_pages.school import MARKUP, PHONE, ask, held, press, say

DOT = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def visit(page, served, slug):
    page.goto(f"{served.origin}/chat/{slug}")
    expect(page.get_by_label("Your message")).to_be_enabled()


def last_turn_kept(page, served, slug, before=0):
    records = served.teacher(page, "GET", f"/teacher/records.json?chat={slug}").json()["records"]
    turns = (turn for each in records for turn in each["turns"])
    return sorted(turns, key=lambda turn: turn["started_at"])[-1 - before]


def test_a_chat_from_starter_to_rating_and_back_from_the_past(device, served, model):
    page = device(permissions=["clipboard-read", "clipboard-write"])
    visit(page, served, "plain")
    expect(page.locator(".reply strong")).to_have_text("today’s")
    model.replies.append(reply := f"**Half** is $\\frac12$. {MARKUP}")
    press(page, "What is a fraction?")
    press(page, "Copy")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == reply
    expect(page.locator(".turn mfrac")).to_be_visible()
    expect(page.locator(".turn .rich")).to_contain_text(MARKUP)
    expect(ask(page, MARKUP).locator(".message .said")).to_have_text(MARKUP)
    expect(page.locator(".turn :is(img, b, script)")).to_have_count(0)
    helped = page.get_by_role("button", name="This helped").last
    helped.click()
    expect(helped).to_have_attribute("aria-pressed", "true")
    kept = last_turn_kept(page, served, "plain")
    assert (kept["rating"], kept["turn_index"], kept["signals"]["keys"]) == (1, 2, len(MARKUP))
    assert last_turn_kept(page, served, "plain", before=1)["after"]["copied"] == 1
    assert page.get_by_text("An AI can be wrong.").is_visible()
    assert_accessible(page)

    page.get_by_label("Your message").fill("Not sent yet")
    page.reload()
    expect(helped).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Your message")).to_have_value("Not sent yet")
    press(page, "New chat")
    ask(page, "Another subject")
    assert "What is a fraction?" not in model.asked[-1]
    press(page, "Past chats")
    page.get_by_role("button", name=re.compile(r"^What is a fraction\? \w")).click()
    expect(page.locator(".turn")).to_have_count(2)


def test_a_reply_shows_as_it_comes_and_can_be_stopped_and_tried_again(page, served, model):
    visit(page, served, "plain")
    (first,), (last,) = (stream(each).parts for each in (chunk("**First** "), chunk(".", "stop")))
    with held(last + DONE) as rest:
        parts = (part() for part in (lambda: first, rest))
        model.replies.append(Response(parts, headers={"Content-Type": "text/event-stream"}))
        turn = say(page, "Go on")
        expect(turn.locator("strong")).to_have_text("First")
        press(page, "Stop")
        expect(turn).not_to_contain_text("First")
    press(page, "Try again")
    expect(page.locator(".turn .rich")).to_have_text("What do you notice?")
    assert last_turn_kept(page, served, "plain")["signals"]["source"] == "retry"


def test_a_learner_sees_a_wait_and_no_words_while_a_reply_is_checked(page, served, model):
    visit(page, served, "checked")
    model.replies.extend(["A draft that is sent back", "A better one"])
    with held("Too blunt.") as verdict:
        model.verdicts.append(verdict)
        turn = say(page, "Help")
        expect(turn.locator(".reply")).to_have_text("Checking the reply before you see it")
    expect(turn.locator(".rich")).to_have_text("A better one")
    expect(turn.get_by_text("Checked")).to_be_visible()
    assert b"sent back" not in served.sent


def test_trouble_is_explained_and_loses_no_message(page, served, model):
    visit(page, served, "plain")
    say(page, "x" * 203)
    expect(page.get_by_text("too long to send, by 3 characters")).to_be_visible()
    model.replies.append(error(500, "The provider's own words"))
    expect(say(page, "First").get_by_role("alert")).to_be_visible()
    assert b"provider's own" not in served.sent
    press(page, "Try again")
    expect(page.locator(".turn .rich")).to_have_text("What do you notice?")

    # The turn is played and kept, and only its answer is lost.
    page.route("**/messages", lambda route: (route.fetch(), route.abort()))
    model.replies.append("Only once")
    expect(say(page, "Second")).to_contain_text("The connection was lost")
    page.unroute_all(behavior="wait")
    expect(page.locator(".turn .rich")).to_have_text(["What do you notice?", "Only once"])
    assert len(model.asked) == 3


@pytest.mark.parametrize("mishap", ["a proxy gave up", "pressed twice"])
def test_a_message_whose_reply_was_lost_is_put_to_the_model_once(page, served, model, mishap):
    def lose(route):
        route.fetch()
        if mishap == "a proxy gave up":
            route.fulfill(status=504, body="<h1>Gateway Time-out</h1>")
        else:
            route.abort()

    visit(page, served, "plain")
    page.route("**/messages", lose)
    model.replies.append("Only once")
    expect(say(page, "Help")).to_contain_text("The connection was lost")
    presses = "again.click(); again.click();" if mishap == "pressed twice" else "again.click();"
    page.locator(".retry").evaluate(f"(again) => {{ {presses} }}")
    page.unroute_all(behavior="wait")
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()
    assert (page.locator(".turn .rich").all_inner_texts(), len(model.asked)) == (["Only once"], 1)


@pytest.mark.parametrize("address", ["chat/plain", "course/sampler/talk"])
def test_a_reload_while_a_reply_is_awaited_loses_neither_message_nor_reply(
    page, served, model, address
):
    page.goto(f"{served.origin}/{address}")
    with held("Worth the wait") as reply:
        model.replies.append(reply)
        expect(say(page, "Slow one")).to_contain_text("Thinking")
        with page.expect_response("**/messages") as resent:
            page.reload()
        assert resent.value.status == 429
        expect(page.locator(".turn")).to_contain_text(["Slow one"])
        expect(page.locator(".turn")).to_contain_text("Waiting for a reply")
    expect(page.locator(".turn .rich")).to_have_text(["Worth the wait"])
    for _ in range(2):
        page.reload()
        expect(page.locator(".turn .rich")).to_have_text(["Worth the wait"])
    ask(page, "Go on")
    assert (page.locator(".turn").count(), len(model.asked)) == (2, 2)
    assert "Worth the wait" in model.asked[-1]


def test_a_citation_leads_to_its_source(page, served, model):
    visit(page, served, "librarian")
    model.replies.append("Mostly from the air [1].")
    turn = ask(page, "Where does a tree's wood come from?")
    expect(turn.locator("sup")).to_have_text("[1]")
    address = turn.locator(".sources a").get_attribute("href")
    assert "tree" in page.request.get(served.origin + address).text()


def test_a_picture_shows_and_a_sound_plays(page, served, monkeypatch):
    with wave.open(sound := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(800))
    monkeypatch.setenv("OPENAI_BASE_URL", served.endpoint.url)
    served.endpoint.replies.extend(
        [
            {"data": [{"b64_json": DOT}]},
            Response([sound.getvalue()], headers={"Content-Type": "audio/wav"}),
        ]
    )
    visit(page, served, "artist")
    turn = ask(page, "A dot")
    expect(turn.locator("img")).to_have_js_property("naturalWidth", 1)
    turn.locator("audio").evaluate("(sound) => sound.play()")
    expect(turn.locator("audio")).to_have_js_property("ended", True)
    shown = page.request.get(served.origin + turn.locator("img").get_attribute("src"))
    assert shown.body() == base64.b64decode(DOT)


@pytest.fixture
def host(device, served):
    """Opens a page of another site that holds these tags' attributes."""

    def open(*tags, site=HOST, **options):
        page = device(permissions=["local-network-access"], **options)
        scripts = "".join(
            f'<script src="{served.origin}/embed.js" {tag} async></script>' for tag in tags
        )
        body = (
            f'<!doctype html><html lang="en"><title>Host</title><main><h1>Host</h1>{scripts}</main>'
        )
        page.route(f"{site}/**", lambda route: route.fulfill(body=body, content_type="text/html"))
        page.clock.install()
        page.goto(site)
        return page

    return open


def test_the_corner_button_and_its_api(host, served, model):
    page = host(*['data-agent="embedded" data-position="left"'] * 2)
    launcher = page.locator('[data-viable-chat="embedded"] .launcher')
    expect(launcher).to_have_text("Ask us")
    assert launcher.bounding_box()["x"] < 100
    page.clock.fast_forward(2500)
    expect(page.get_by_text("Hello! Ask me about")).to_be_visible()
    assert_accessible(page)
    expect(page.locator("iframe")).to_have_count(0)

    model.replies.append(f"See [opening hours]({HOST}/hours).")
    page.evaluate("__viableChat.embedded.open({ask: 'When are you open?'})")
    chat = page.frame_locator("iframe")
    expect(chat.locator(".message .said")).to_have_text("When are you open?")
    expect(chat.get_by_role("button", name="Copy")).to_be_visible()
    assert last_turn_kept(page, served, "embedded")["site"] == HOST
    # The profile's theme is dark, whatever the visitor's.
    assert (
        chat.locator("html").evaluate("(e) => getComputedStyle(e).getPropertyValue('--accent')")
        == accents("#ffd400")[1]
    )
    chat.get_by_label("Your message").press("Escape")
    expect(page.locator("iframe")).to_be_hidden()
    expect(launcher).to_be_focused()

    page.evaluate(
        "dispatchEvent(new CustomEvent('viable-chat:open', {detail: {agent: 'embedded'}}))"
    )
    page.evaluate(
        """addEventListener('viable-chat:navigate', (event) => {
          event.preventDefault();
          document.title = JSON.stringify(event.detail);
        }, {once: true})"""
    )
    chat.get_by_role("link", name="opening hours").click()
    expect(page).to_have_title(
        json.dumps({"agent": "embedded", "url": f"{HOST}/hours"}, separators=(",", ":"))
    )
    assert page.url == f"{HOST}/"
    chat.get_by_role("link", name="opening hours").click()
    expect(page).to_have_url(f"{HOST}/hours")


def test_inline_it_is_a_frame_and_on_a_phone_the_button_fills_the_screen(host):
    page = host(
        'data-agent="plain" data-mode="inline" data-height="400"',
        'data-agent="checked"',
        viewport=PHONE,
    )
    expect(page.locator("script + iframe")).to_have_css("height", "400px")
    page.get_by_role("button", name="Ask Homework helper").click()
    widget = page.locator("[data-viable-chat] iframe")
    assert widget.bounding_box() == {"x": 0, "y": 0} | PHONE
    expect(widget.content_frame.get_by_label("Your message")).to_be_focused()
    widget.content_frame.get_by_role("button", name="Close the chat").click()
    expect(widget).to_be_hidden()


def test_a_site_off_the_list_gets_no_button_and_no_frame(host, served, device):
    page = host('data-agent="embedded"', 'data-agent="plain"', site="https://other.example")
    expect(page.locator('[data-viable-chat="plain"]')).to_be_attached()
    with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        page.evaluate(
            "(src) => document.body.append(Object.assign(document.createElement('iframe'), {src}))",
            f"{served.origin}/chat/embedded?mode=inline",
        )
    expect(page.locator('[data-viable-chat="embedded"]')).to_have_count(0)
    device.faults[:] = [fault for fault in device.faults if "frame-ancestors" not in fault]
