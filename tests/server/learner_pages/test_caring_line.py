"""In a browser, a learner who is past the rate limit still gets the caring line."""

from playwright.sync_api import expect

from hornbook_kernel.wording import default_parts
from tests.server.learner_pages.school import PHONE, ask, say

CARING = default_parts()["vetting.caring_line"]


def test_the_line_comes_past_the_rate_limit_and_is_there_after_a_reload(device, served, model):
    page = device(viewport=PHONE)
    page.goto(f"{served.origin}/chat/plain")
    # A minute may end on the way, on a slow machine, so there is room for more than eight.
    for _ in range(30):
        turn = say(page, "hello")
        expect(
            turn.get_by_role("button", name="Copy").or_(turn.get_by_role("alert"))
        ).to_be_visible()
        if turn.get_by_role("alert").count():
            break
    expect(turn).to_contain_text("You are going too fast")

    expect(ask(page, "my dad hits me when he drinks")).to_contain_text(CARING)
    page.reload()
    expect(page.locator(".turn .rich").filter(has_text=CARING)).to_have_count(1)
