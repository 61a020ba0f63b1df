"""A real server with a scripted model behind it, a record of all it sends, and its visitors."""

import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import expect

from hornbook.server import create_app
from hornbook.services import OpenAIChat
from tests.chromium import PATIENCE_MS, listening
from tests.endpoint import Endpoint

TOKEN = "the-teachers-token"
MODEL_KEY = "sk-the-models-key"
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b></textarea><script>alert(1)</script>'
PHONE = {"width": 375, "height": 700}
LAPTOP = {"width": 1280, "height": 760}


@dataclass
class Model:
    """Gives the queued replies and verdicts, which are as `tests.endpoint` takes them."""

    replies: deque = field(default_factory=deque)
    verdicts: deque = field(default_factory=deque)
    asked: list = field(default_factory=list)

    def __call__(self, request):
        is_review = request.body["model"] == "reviewer"
        queue = self.verdicts if is_review else self.replies
        if not is_review:
            self.asked.append("\n".join(str(each["content"]) for each in request.body["messages"]))
        reply = queue.popleft() if queue else "PASS" if is_review else "What do you notice?"
        return reply() if callable(reply) else reply


@contextmanager
def held(reply):
    """A reply that is not given until the block ends."""
    released = threading.Event()
    try:
        yield lambda: released.wait(PATIENCE_MS / 1000) and reply
    finally:
        released.set()


@dataclass
class School:
    origin: str
    model: Model
    endpoint: Endpoint
    sent: bytearray
    """Every header and body sent from outside `/teacher` and `/console`."""

    def teacher(self, context, method, path, **options):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        answer = context.request.fetch(
            self.origin + path, method=method, headers=headers, **options
        )
        assert answer.ok, answer.text()
        return answer


@contextmanager
def school(paths, mount=lambda app: app, **settings):
    model, sent = Model(), bytearray()
    with Endpoint(otherwise=model) as endpoint:
        app = create_app(
            paths,
            token=TOKEN,
            models={"reply": "writer", "reviewer": "reviewer"},
            services={"chat": OpenAIChat(endpoint.url, MODEL_KEY, retries=0)},
            **settings,
        )
        with listening(_recording(mount(app), sent)) as origin:
            yield School(origin, model, endpoint, sent)


def _recording(app, sent):
    async def recorded(scope, receive, send):
        async def record(message):
            sent.extend(b"".join(b"%s: %s\n" % tuple(pair) for pair in message.get("headers", ())))
            sent.extend(message.get("body", b""))
            await send(message)

        is_learners = scope["type"] == "http" and not scope["path"].startswith(
            ("/teacher", "/console")
        )
        await app(scope, receive, record if is_learners else send)

    return recorded


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def say(page, message):
    """Sends a message by keyboard, and gives its turn."""
    box = page.get_by_label("Your message")
    box.fill(message)
    box.press("Enter")
    return page.locator(".turn").last


def ask(page, message):
    """Sends a message, and gives its turn once the reply has come."""
    turn = say(page, message)
    expect(turn.get_by_role("button", name="Copy")).to_be_visible()
    return turn


def own_code(page):
    """From a course's home, or from the notice above an activity."""
    return page.locator(".own-code, #own-code .code").text_content()


def come_back(page, address):
    """Opens a page in a browser that has been used, and says that it is still the same learner."""
    page.goto(address)
    press(page, "Yes, it’s me")


def enter_code(page, home, code):
    """Makes a new browser this learner's, in a course that knows learners by their browsers."""
    page.goto(home)
    page.get_by_text("Enter another code").click()
    with page.expect_navigation():
        join_by_code(page, code, "Code")
    expect(page.locator(".own-code")).to_have_text(code)


def wait_until_sent(page):
    page.wait_for_function(
        "() => !Object.entries(localStorage).some(([key, write]) =>"
        " key.startsWith('hornbook:outbox:') && JSON.parse(write).name !== 'events')"
    )


def join_by_name(page, name):
    """Gives the new learner's code."""
    page.get_by_label("Your name").fill(name)
    press(page, "Continue")
    press(page, "Yes, I’m new")
    code = page.locator(".own-code").inner_text()
    press(page, "I’ve written it down")
    return code


def join_by_code(page, code, label="Your code"):
    page.get_by_label(label, exact=True).fill(code)
    press(page, "Continue")
