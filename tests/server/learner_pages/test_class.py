"""One class on upstream's packages, from the class list to a learner forgotten."""

import json
import re
from dataclasses import dataclass
from html import unescape

import pytest
from playwright.sync_api import expect

import hornbook
from hornbook._cli import main
from tests.chromium import PATIENCE_MS, assert_accessible
from tests.server.learner_pages.school import (
    LAPTOP,
    MARKUP,
    MODEL_KEY,
    TOKEN,
    School,
    ask,
    join_by_code,
    join_by_name,
    press,
    school,
)

NAME = "Adaeze Quill"
ESSAY = f"Schools should start later, since zebras sleep in. {MARKUP}"
BLURTED = "Add three sixths to two sixths, and copy that down."
REASON = "That hands over the sum."
HINT = "Could both be cut into the same pieces?"
COURSES = {
    "fractions-practice": ("equivalent-fractions", "practice-equivalent-fractions"),
    "argument-writing": ("argument-writing", "should-high-schools-start-later"),
    "density-lab": ("sink-or-float", "the-density-lab"),
}
LAB = """<!doctype html><title>Lab</title><button disabled>Drop the cork</button><script>
const button = document.querySelector("button");
onmessage = ({ data, origin }) => {
  const tell = (message) => parent.postMessage({ viable: 1, ...message }, origin);
  button.disabled = data.type !== "hello" || !data.session;
  button.onclick = () => {
    tell({ type: "state", data: { liquid: "brine" } });
    tell({ type: "event", verb: "predicted", object: "cork", success: true });
    tell({ type: "event", verb: "completed" });
  };
};
</script>"""


@dataclass
class Lesson:
    served: School
    packages: dict
    data_dir: object
    learner: object
    teacher: object
    before_answering: str = ""
    """All that the learner had been sent when they had asked for help and answered nothing."""


@pytest.fixture(scope="module")
def lesson(shared, browser, tmp_path_factory):
    """The server after one learner has been through the three courses."""
    files = {name: shared / f"upstream/examples/{name}.json" for name in COURSES}
    packages = {name: json.loads(file.read_text("utf-8")) for name, file in files.items()}
    data_dir, faults = tmp_path_factory.mktemp("data"), []
    *named, added = files.values()
    with school(named, data_dir=data_dir) as served:
        learner, teacher = (browser.new_page(viewport=LAPTOP) for _ in range(2))
        learner.set_default_timeout(PATIENCE_MS)
        learner.on("pageerror", faults.append)
        lesson = Lesson(served, packages, data_dir, learner, teacher)
        code = set_up(lesson, added)
        practise_fractions(lesson, code)
        write_an_essay(lesson)
        try_the_lab(lesson)
        assert not faults
        yield lesson
        learner.close()
        teacher.close()


def set_up(lesson, added):
    """Gives the code that the class list made."""
    page = lesson.teacher
    page.goto(f"{lesson.served.origin}/console")
    page.get_by_label("token").fill(TOKEN)
    press(page, "Sign in")
    page.get_by_label("Package file").set_input_files(added)
    with page.expect_navigation():
        press(page, "Add the package")
    page.goto(f"{lesson.served.origin}/console/packages/file-fractions-practice/people")
    page.get_by_label("Paste names").fill(NAME)
    press(page, "Read the list")
    press(page, "Yes, add 1 learner")
    return page.locator("td.code").inner_text()


def enter(lesson, name):
    lesson.learner.goto(f"{lesson.served.origin}/course/{'/'.join(COURSES[name])}")
    return lesson.learner


def practise_fractions(lesson, code):
    page, model = enter(lesson, "fractions-practice"), lesson.served.model
    join_by_code(page, code)
    press(page, "Question 4: Not answered")
    model.replies.extend([BLURTED, HINT])
    model.verdicts.append(REASON)
    expect(ask(page, "Just tell me").locator(".rich")).to_have_text(HINT)
    lesson.before_answering = readable(lesson.served.sent)

    page.get_by_label("Your answer").fill("2/5")
    press(page, "Check")
    expect(page.locator(".feedback")).to_contain_text("2 tries left")
    press(page, "Show a hint")
    expect(page.locator(".hints")).to_contain_text("sixths")
    assert_accessible(page)
    for number, item in enumerate(
        lesson.packages["fractions-practice"]["question_sets"][0]["items"], 1
    ):
        page.locator(".numbers button").nth(number - 1).press("Enter")
        if item["type"] == "single":
            (right,) = (each for each in item["choices"] if each["id"] == item["answer"]["choice"])
            control = page.get_by_label(right["text"], exact=True)
            control.press("Space")
        else:
            (control := page.get_by_label("Your answer")).fill(item["answer"]["accept"][0])
        control.press("Enter")
        expect(page.locator(".feedback")).to_contain_text(item["explanation"])
    expect(page.get_by_text("8 of 8 right.")).to_be_visible()
    page.get_by_role("link", name="Back to the course").click()
    expect(page.locator(".activity")).to_contain_text(["Done"])


def write_an_essay(lesson):
    page = enter(lesson, "argument-writing")
    join_by_name(page, NAME)
    page.get_by_label("Draft").fill(ESSAY)
    page.reload()
    expect(page.get_by_label("Draft")).to_have_value(ESSAY)
    press(page, "Is my claim clear?")
    expect(page.locator(".turn .rich")).to_have_text("What do you notice?")
    assert "zebras" in lesson.served.model.asked[-1]
    assert_accessible(page)
    press(page, "Hand in")
    with page.expect_response(
        lambda response: (
            '"submit"' in (response.request.post_data or "") and response.url.endswith("/events")
        )
    ):
        page.get_by_role("dialog").get_by_role("button", name="Hand in").click()
    expect(page.get_by_label("Draft")).not_to_be_editable()
    expect(page.locator("#progress")).to_contain_text("Done")


def try_the_lab(lesson):
    (panel,) = lesson.packages["density-lab"]["course"]["activities"][0]["workspace"]["panels"]
    lesson.learner.route(
        panel["url"], lambda route: route.fulfill(body=LAB, content_type="text/html")
    )
    page = enter(lesson, "density-lab")
    join_by_name(page, NAME)
    press(page.frame_locator("iframe"), "Drop the cork")
    expect(page.locator("#progress")).to_contain_text("Done")
    press(page, "Ask the AI")
    ask(page, "Why did it float?")
    assert all(word in lesson.served.model.asked[-1] for word in ("cork", "brine"))


def readable(sent):
    """Bytes as text, with JSON's and HTML's escapes undone so that neither hides a secret."""
    text = re.sub(
        r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), sent.decode(errors="replace")
    )
    return unescape(text.replace('\\"', '"').replace("\\n", "\n"))


def prose(value):
    """Every line of more than a few words, anywhere in a value."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [line for part in parts for line in prose(part)]
    return [line for line in str(value).splitlines() if line.count(" ") >= 4]


def test_no_key_instruction_or_teachers_note_reached_the_learners_browser(lesson):
    sent = readable(lesson.served.sent)
    practice, check = lesson.packages["fractions-practice"]["question_sets"]
    never = [
        TOKEN,
        MODEL_KEY,
        BLURTED,
        REASON,
        "11/12",
        "vet_question",
        "gpt-oss",
        '"accept"',
        '"answer":',
    ]
    never += prose([[item["prompt"], item["explanation"]] for item in check["items"]])
    for package in lesson.packages.values():
        never += prose([package["guide"], [agent["graph"] for agent in package["agents"]]])
        never += prose([activity.get("teaching") for activity in package["course"]["activities"]])
    assert len(never) > 40
    assert [secret for secret in never if secret in sent] == []

    earned = [item["explanation"] for item in practice["items"]] + ["5/8", "7/12"]
    hints = [hint for item in practice["items"] for hint in item["hints"]]
    assert [each for each in earned + hints if each in lesson.before_answering] == []
    # The search does find what was rightly sent.
    assert [each for each in [*earned, HINT] if each not in sent] == []
    assert len([hint for hint in hints if hint in sent]) == 1


def test_no_model_was_told_the_learners_name(lesson):
    bodies = json.dumps(lesson.served.endpoint.bodies)
    assert "Just tell me" in bodies
    assert not re.search("Adaeze|Quill|lrn_", bodies)


def test_the_teacher_sees_the_work_exports_it_and_forgets_the_learner(lesson, tmp_path):
    page, origin = lesson.teacher, lesson.served.origin
    types = set()
    for code, key in COURSES.values():
        page.goto(f"{origin}/teacher?course={code}&activity={key}")
        expect(page.locator("main")).to_contain_text(NAME)
        if code == "equivalent-fractions":
            expect(page.locator("del")).to_have_text(BLURTED)
            expect(page.locator("main")).to_contain_text(REASON)
        exported = page.request.get(f"{origin}/teacher/records.json?course={code}")
        (record,) = exported.json()["records"]
        assert hornbook.validate_document(record, "learning-events").valid
        assert (len(record["turns"]), NAME in exported.text()) == (1, False)
        types |= {event["type"] for event in record["events"]}
    assert types >= {
        *("panel.view", "questions.view", "questions.hint", "questions.answer"),
        *("writing.start", "writing.progress", "writing.snapshot", "writing.submit"),
        *("embed.event", "embed.state"),
    }
    assert (
        main(["records", "export", "--data-dir", str(lesson.data_dir), "--out", str(tmp_path)]) == 0
    )
    records = [
        file for file in tmp_path.rglob("*.json") if "events" in json.loads(file.read_bytes())
    ]
    assert [hornbook.validate_document(file).valid for file in records] == [True] * 3

    def stored():
        return b"".join(file.read_bytes() for file in lesson.data_dir.rglob("*") if file.is_file())

    traces = [NAME, "zebras", "Just tell me", "brine"]
    assert all(trace.encode() in stored() for trace in traces)
    page.goto(f"{origin}/console")
    for address in page.locator(".cards h2 a").evaluate_all("(links) => links.map((a) => a.href)"):
        page.goto(f"{address}/people")
        page.get_by_role("link", name=NAME).click()
        expect(page.locator("main :is(img, b)")).to_have_count(0)
        page.get_by_text("Forget this learner").click()
        with page.expect_navigation():
            press(page, "Erase for good")
    assert [trace for trace in traces if trace.encode() in stored()] == []
    lesson.learner.reload()
    expect(lesson.learner.get_by_label("Your name")).to_be_visible()
