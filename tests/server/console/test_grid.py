"""Who needs help, by question, and what a teacher reads when they follow a name."""

from hornbook._io.clock import now
from hornbook._store import transcripts
from hornbook.server.console import grid
from tests.server.console.teachers import PRACTICE, PRACTICE_PAGE, Learner, fractions

IDS = [item["id"] for item in fractions()["question_sets"][0]["items"]]


def enrol(teacher, names):
    course = teacher.add()
    codes = teacher.enrol(course, names)
    return course, [Learner(teacher.client, code) for code in codes.values()]


def test_the_grid_shows_tries_hints_and_common_wrong_answers(on_either):
    course, (ada, ben, _) = enrol(on_either, "Ada King\nBen Cole\nCy Dunn")
    ada.answer("halves-and-fifths", "3/7", "9/10")
    ben.post(f"{PRACTICE}/questions", panel="questions", item="halves-and-fifths", action="hint")
    ben.answer("halves-and-fifths", "3 / 7", "3/7", "3/10")

    page = course.follow("Who needs help")

    assert [(row[0], row[5]) for row in page.rows()] == [
        ("Ada King", "✓Right: 2 tries"),
        ("Ben Cole", "!Stuck: 3 tries 1 hint"),
        ("Cy Dunn", "Not started"),
    ]
    assert page.texts(".needs a") == ["Ben Cole"]
    assert "Stuck on question 5, after 3 tries and 1 hint" in page.text
    most_common = page.texts("#question-5 .reason")[0]
    assert most_common.startswith("3/7 from 2 learners. Added the numerators and added the")
    assert page.follow("Ben Cole").texts("h1") == ["Ben Cole"]
    assert page.response.headers["refresh"] == "15"
    assert "refresh" not in page.follow("Pause").response.headers


def test_a_learner_with_every_answer_wrong_comes_first(teacher, monkeypatch):
    course, (ada, zed) = enrol(teacher, "Ada King\nZed Young")
    ada.answer(IDS[0], "1", "2", "3")
    for id in IDS:
        zed.answer(id, "101", "102", "103")

    assert teacher.at(PRACTICE_PAGE).texts(".needs a") == ["Zed Young", "Ada King"]
    assert f"{3 * len(IDS)} wrong answers in a row" in course.follow("Who needs help").text
    monkeypatch.setattr(grid, "now", lambda: now() + 16 * 60_000)
    later = course.follow("Who needs help")
    assert "Nobody who worked in the last 15 minutes is stuck" in later.text
    assert later.texts(".needs a") == ["Zed Young", "Ada King"]


def test_the_grid_takes_one_section_and_says_whom_it_leaves_out(teacher, monkeypatch):
    course, _ = enrol(teacher, "Ada King, 7A\nBen Cole, 7B\nCy Dunn, 7B")
    monkeypatch.setattr(grid, "MOST_LEARNERS_SHOWN", 2)
    page = course.follow("Who needs help")
    assert "leaves out 1" in page.text
    assert "leaves out 1" in teacher.at(PRACTICE_PAGE).text
    assert [row[0] for row in page.follow("7B").rows()] == ["Ben Cole", "Cy Dunn"]


def test_the_teachers_page_links_names_and_says_when_tries_are_too_few(teacher):
    _, [ada] = enrol(teacher, "Ada King")
    ada.answer("halves-and-fifths", "3/7")
    page = teacher.at(PRACTICE_PAGE)
    assert "Too few tries to tell" in page.text
    links = {a["href"] for a in page.html.select("a") if a.get_text() == "Ada King"}
    assert [teacher.at(link).texts("h1") for link in links] == [["Ada King"]]


def test_a_conversation_shows_its_question_and_what_was_held_back(on_either, monkeypatch):
    course, [ada] = enrol(on_either, "Ada King")
    ada.say("My very first message")
    ada.beg(2)
    course.follow("Questions").follow("Change question 5").submit("save", prompt="Add the two.")
    monkeypatch.setattr(transcripts, "PAGE_SIZE", 2)

    page = course.follow("People").follow("Ada King")

    assert "Open on their screen Question 5: What is 1/2 + 2/5?" in page.text
    assert ["9/10" in draft for draft in page.texts("del")] == [True, True]
    assert "My very first message" not in page.text
    assert "My very first message" in page.follow("Earlier messages").text


def test_four_tries_with_the_ai_are_a_need_until_the_question_is_right(on_either):
    course, [ada] = enrol(on_either, "Ada King")
    for guess in ("3/7", "3/10", "2/7", "1/7", "4/7"):
        ada.say(f"Is it {guess}?", workspace={"panel": "questions", "item": "halves-and-fifths"})
    assert "Four tries or more with the AI at question 5" in course.follow("Who needs help").text
    ada.answer("halves-and-fifths", "9/10")
    assert course.follow("Who needs help").texts(".needs a") == []


def test_a_chat_pages_conversations_are_read_and_erased_one_by_one(on_either):
    course = on_either.add()
    course.follow("Chat pages").follow("Set up a page").submit("save", is_active="on")
    chat = "/chat/" + course.follow("Chat pages").follow("Change the page").path.rpartition("/")[2]
    for message in ("About walruses", "About puffins"):
        Learner(on_either.client).say(message, chat)
    listed = course.follow("Chat pages").follow("Conversations")
    assert listed.texts(".lines .said") == ["About puffins", "About walruses"]

    puffins = listed.follow("Read or erase")
    assert "About puffins" in puffins.text
    assert puffins.submit("erase").texts(".lines .said") == ["About walruses"]

    records = on_either.client.get(f"/teacher/records.json?chat={chat.rpartition('/')[2]}").text
    assert ("walruses" in records, "puffins" in records) == (True, False)
    assert on_either.at(puffins.path).status == 404


def test_a_period_of_the_teachers_page_says_that_who_needs_help_is_not_of_it(teacher, monkeypatch):
    _, [ada] = enrol(teacher, "Ada King")
    for response in ("3/7", "3/8", "3/9"):
        ada.answer("halves-and-fifths", response)
    assert "every period" not in teacher.at(PRACTICE_PAGE).text

    monkeypatch.setattr("hornbook._store.periods.MOST_ROWS", 1)
    assert "counts answers from every period" in teacher.at(PRACTICE_PAGE).text
