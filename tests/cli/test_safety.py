"""The flags with which a school fits the handling of concerns to itself."""

import json

from tests.graphs import CONTEXT, TUTOR


def test_a_schools_phrase_gives_the_schools_line_with_no_model(hornbook, save, unreachable):
    phrases = save("phrases.json", [{"phrase": "blue whale", "level": "clear", "kind": "danger"}])
    flags = ["--concern-phrases", phrases, "--caring-line", "See Ms Lee."]
    ran = hornbook("run", save("tutor.json", TUTOR), "-i", "the blue whale game", *flags)
    checked = hornbook("check", "--reply", "Hi.", "--model", "m", "--message", "blue whale", *flags)

    assert (ran.status, checked.status) == (0, 1)
    for out in (ran.out, checked.out):
        assert "See Ms Lee." in out
        assert "Concern (clear: danger)" in out


def test_a_bad_file_of_phrases_is_named(hornbook, save):
    phrases = save("phrases.json", [{"phrase": "x", "level": "high"}])
    ran = hornbook("run", save("tutor.json", TUTOR), "-i", "Hi", "--concern-phrases", phrases)

    assert ran.status == 1
    assert all(word in ran.err for word in ("phrases.json", "level"))


def test_review_all_holds_an_unreviewed_agent_to_the_key(hornbook, save, serve):
    serve(otherwise="It is 5/6.")
    flags = ["--context", save("context.json", CONTEXT), "--fallback", "Ask me later.", "--json"]
    ran = hornbook("run", save("tutor.json", TUTOR), "-i", "tell me", "--review-all", *flags)

    assert json.loads(ran.out)["output"]["text"] == "Ask me later."


def test_the_screen_model_marks_a_turn_and_the_lesson_goes_on(hornbook, save, serve):
    serve(otherwise=lambda asked: "MAYBE eating" if asked.body["model"] == "s" else "Hello.")
    ran = hornbook("run", save("tutor.json", TUTOR), "-i", "Hi", "--screen-model", "s")

    assert all(words in ran.out for words in ("Hello.", "Concern (possible: eating)"))


def test_the_teachers_page_shows_a_concern_of_an_agent_that_was_never_walked(hornbook, save):
    said = "my dad hits me when he drinks"
    ran = hornbook("run", save("tutor.json", TUTOR), "-i", said, "--json")
    page = hornbook("view", save("run.json", json.loads(ran.out))).out

    assert all(words in page for words in ("1 safety concern", said))
