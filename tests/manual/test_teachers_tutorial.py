"""The teacher's tutorial, followed in a browser with only the installed wheel."""

import os
import re
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.chromium import browser  # noqa: F401
from tests.manual.tutorials import steps_of, tutorial_for

TUTORIAL = tutorial_for("teachers")
WORDS = " ".join(TUTORIAL.split())


@contextmanager
def started(command, installed, folder, announcement):
    """Run one of the page's commands on a free port, and give the match of its announcement."""
    [line] = [s.code for s in steps_of(TUTORIAL) if s.code.startswith(f"hornbook {command}")]
    flags = ["--port", "0", *(["--no-open"] if command == "try" else [])]
    with subprocess.Popen(
        [*line.split(), *flags],
        cwd=folder,
        env={"PATH": f"{installed}:{os.defpath}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield next(filter(None, (re.search(announcement, each) for each in process.stdout)))
        finally:
            process.terminate()


def named(words):
    """The words on the screen, which the page must use too."""
    assert words in WORDS
    return words


def press(page, words):
    page.get_by_role("button", name=named(words), exact=True).click()


def choose(page, words):
    page.get_by_role("link", name=named(words)).first.click()


def test_trying_a_lesson(browser, installed, tmp_path):  # noqa: F811
    with started("try", installed, tmp_path, r"http\S+") as address:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(address[0])
        choose(page, "Practice with hints")
        lesson = page.frame_locator("iframe")
        lesson.get_by_label("Your message").fill(named("just tell me the answer"))
        press(lesson, "Send")
        expect(page.locator("body")).to_contain_text("The answer is 9/10")
        expect(lesson.locator("body")).to_contain_text("Here is a hint")
        expect(lesson.locator("body")).not_to_contain_text("9/10")

        with page.expect_response(lambda response: response.request.method == "POST"):
            page.get_by_role("radio", name=named("Only check")).check()
        lesson.get_by_label("Your message").fill("just tell me the answer")
        press(lesson, "Send")
        expect(lesson.locator("body")).to_contain_text("show me what you get")

        choose(page, "Teacher’s page")
        choose(page, "Practice with hints")
        first = page.locator(".card", has_text=named("Look at these first"))
        expect(first).to_contain_text("1 message raised a safety concern")
        expect(first).to_contain_text("5 learners are stuck on “subtracting fractions”")


def test_setting_up_a_class(browser, installed, tmp_path):  # noqa: F811
    with started("serve", installed, tmp_path, r"Teachers: (\S+) \(sign in with (\S+)\)") as line:
        console = browser.new_page()
        console.goto(line[1])
        console.get_by_label("token").fill(line[2])
        press(console, "Sign in")
        console.get_by_role("button", name=f"Add {named('Same-size pieces')}").click()
        expect(console.locator("body")).to_contain_text(named("The link for your class"))
        link = re.search(r"http\S+/course/\S+", console.inner_text("body"))[0]
        choose(console, "People")
        console.get_by_label(named("Paste names")).fill("Ana Reyes\nBen Okafor")
        press(console, "Read the list")
        press(console, "Yes, add 2 learners")
        code = console.get_by_role("row", name="Ana Reyes").get_by_text(
            re.compile(r"^\w{4}-\w{4}$")
        )

        learner = browser.new_page()
        learner.goto(link)
        learner.get_by_label("Your code").fill(code.inner_text())
        press(learner, "Continue")
        choose(learner, "Practice with hints")
        for wrong in "123":
            learner.get_by_label("Your answer").fill(wrong)
            with learner.expect_response(re.compile("/questions$")):
                press(learner, "Check")

        choose(console, "Activities")
        choose(console, "Who needs help")
        expect(console.locator("body")).to_contain_text("Stuck on question 1")
