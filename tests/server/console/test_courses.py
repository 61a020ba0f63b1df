import json

import pytest

from tests.server.console.teachers import (
    EXAMPLES,
    FRACTIONS,
    Learner,
    Teacher,
    document_of,
    downloaded,
    fractions,
    prompt_for,
)

A_TRY = "I added the tops and the bottoms and got 2/5."


def test_every_example_can_be_added_and_every_page_of_it_shown(teacher):
    examples = [field["value"] for field in teacher.at("/console").html.select("[name=example]")]
    assert len(examples) >= 6
    for example in examples:
        course = teacher.add(example)
        links = [a["href"] for a in course.html.select(".tabs a, .lines a")]
        links += [a["href"] for a in course.follow("Chat pages").html.select(".lines a")]
        assert {teacher.at(link).status for link in links} == {200}


def test_viables_own_packages_can_be_uploaded(teacher, shared):
    for file in (shared / "upstream/examples").glob("*.json"):
        assert teacher.upload(file.name, file.read_bytes()).told.startswith("Added")
    assert teacher.client.get("/course/research-help-desk").status_code == 200
    assert teacher.client.get("/chat/desk").status_code == 404


def test_a_download_can_be_uploaded_as_a_second_class_with_its_files(on_either, model):
    first = on_either.add("tree-reading.json")
    second = on_either.upload("again.viable.zip", downloaded(first))
    assert second.texts(".address") == [f"{first.texts('.address')[0]}-2"]
    course = second.html.select_one(".address")["href"]
    place = f"{course}/{document_of(second)['course']['activities'][0]['key']}"
    assert "Van Helmont" in prompt_for(Learner(on_either.client, course=course), model, place)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"", "a.json is empty"),
        ("a.json", b"{", "a.json: "),
        ("a.json", b"[1]", "holds no agent"),
        ("a.zip", b"PK\x03\x04", "zip is damaged"),
        ("a.json", json.dumps(fractions() | {"course": {}}).encode(), "title"),
        ("a.json", (EXAMPLES / "tree-reading.json").read_bytes(), "Upload a .viable.zip"),
    ],
    ids=["empty", "not-json", "a-list", "cut-short", "invalid", "without-its-files"],
)
def test_an_upload_that_cannot_be_served_is_refused_with_the_cause(teacher, name, content, cause):
    page = teacher.upload(name, content)
    assert 400 <= page.status < 500
    assert cause in page.told
    assert "There is no course yet" in page.text


def test_how_the_ai_helps_reaches_the_model_by_section(on_either, model):
    course = on_either.add()
    codes = on_either.enrol(course, "Ada King, 7A\nAlan Turing, 7B")
    page = course.follow("How the AI helps")
    note = next(name for name in page.fields("teaching") if name.startswith("note-"))
    changes = {note: "They have counters.", "keep-guidance-0": "off", "advice": "Use pizza."}
    page.submit("teaching", changes, goal="Add\r\nfractions", help="explain", watch_for="Private")
    learners = (Learner(on_either.client, code) for code in codes.values())
    ada, alan = (prompt_for(learner, model, message=A_TRY) for learner in learners)
    for said in ("Add\nfractions", "explain the idea", "Use pizza.", "adds the denominators"):
        assert said in ada
        assert said in alan
    assert "They have counters." in ada
    assert "They have counters." not in alan
    assert "Private" not in ada
    assert "bars of the same length" not in ada
    teaching = document_of(course)["course"]["activities"][0]["teaching"]
    assert teaching["guidance"][0]["when"] == ["attempt"]
    assert teaching["sections"]["sec_support"]["help"] == "step_up"


def test_a_misconception_that_matches_the_goal_is_added_with_its_credit(teacher, model):
    course = teacher.add()
    page = course.follow("How the AI helps")
    box = next(name for name in page.fields("teaching") if name.startswith("add-"))
    page = page.submit("teaching", {box: "on"})
    assert box not in page.fields("teaching")
    [added] = document_of(course)["course"]["activities"][0]["teaching"]["misconceptions"]
    assert "model-written" in added["source"]["name"]
    assert added["description"] in prompt_for(Learner(teacher.client), model, message=A_TRY)
    assert page.submit("teaching", goal="分数").told.startswith("Saved")


def test_an_assistant_is_made_from_a_form_and_its_words_stay_text(teacher, model):
    form = teacher.at("/console").follow("Make an assistant")
    course = form.submit("make", name="Tree helper", instructions="Teach {{1 + 1}} botany.")
    place, learner = (
        "/course/tree-helper/chat",
        Learner(teacher.client, course="/course/tree-helper"),
    )
    assert "Teach {{1 + 1}} botany." in prompt_for(learner, model, place)
    course.follow("Knowledge").submit("add", files=[("a.md", b"The willow tree grows near water.")])
    course.follow("Instructions").submit("save", instructions="Teach Latin.", rules="Be brief.")
    prompt = prompt_for(learner, model, place)
    assert "Teach Latin." in prompt
    assert "grows near water" in prompt
    assert "Be brief." in model.requests[1].messages[0]["content"]
    assert "Instructions" not in teacher.add().texts("a")


def test_a_section_can_take_the_settings_that_the_package_has_for_one(teacher):
    course = teacher.add()
    course.follow("People").submit("add_section", new_section="Support", settings_of="sec_support")
    assert course.follow("How the AI helps").fields("teaching")["help-sec_support"] == "step_up"


def test_saving_a_form_as_it_stands_makes_no_version(teacher):
    page = teacher.add().follow("How the AI helps")
    assert page.submit("teaching").told.startswith("Nothing was different")
    assert page.submit("opening").follow("Versions").texts(".lines b") == ["Version 1"]


def test_a_refused_form_keeps_what_was_typed(teacher):
    page = teacher.add().follow("How the AI helps")
    refused = page.submit("teaching", {"keep-guidance-1": "off"}, goal="<b>" * 400, help="explain")
    assert refused.told == "The goal has 1,200 characters, and the most allowed is 1,000."
    kept = refused.fields("teaching")
    assert (kept["goal"], kept["help"], kept["keep-guidance-1"]) == ("<b>" * 400, "explain", "off")


def test_of_two_teachers_the_second_is_told_and_loses_nothing(teacher):
    page = teacher.add().follow("How the AI helps")
    page.submit("teaching", goal="First")
    second = page.submit("teaching", goal="Second")
    assert (second.status, second.fields("teaching")["goal"]) == (409, "Second")
    assert second.submit("teaching").told.startswith("Saved as version 3")


def test_the_way_in_changes_at_once_and_a_new_title_keeps_the_link(teacher):
    course = teacher.add()
    assert Learner(teacher.client).joined.json()["needs"] is None
    course.follow("Settings").submit("save", way="code", title="Another name")
    home = Learner(teacher.client).joined.json()
    assert (home["needs"], home["course"]["title"]) == ("join", "Another name")
    assert "it is empty" in teacher.at(course.path).text


def test_opening_times_are_in_the_courses_zone_and_can_differ_by_section(on_either):
    course = on_either.add()
    codes = on_either.enrol(course, "Ada King, 7A\nAlan Turing, 7B")
    course.follow("Settings").submit("save", time_zone="America/New_York")
    page = course.follow("How the AI helps")
    for_7a = next(name for name in page.fields("opening") if name.startswith("release-"))
    later = {"release": "scheduled", "opens": "2090-07-01T09:00", for_7a: "open"}
    assert "before it opens" in page.submit("opening", later, closes="2090-07-01T08:00").told
    assert "clear the opening time" in page.submit("opening", opens="2090-07-01T09:00").told
    assert page.submit("opening", later).fields("opening").items() >= later.items()
    homes = (Learner(on_either.client, code).post(f"{FRACTIONS}/home") for code in codes.values())
    ada, alan = (home.json()["units"][0]["activities"][0] for home in homes)
    assert ada["state"] == "open"
    assert (alan["state"], alan["opens_at"]) == ("upcoming", "2090-07-01T13:00:00.000Z")


def test_restoring_a_version_leaves_who_gets_in_and_when(on_either):
    course = on_either.add()
    course.follow("How the AI helps").submit("teaching", help="explain").submit(
        "opening", release="hidden"
    )
    course.follow("Settings").submit("save", way="code")
    assert course.follow("Versions").submit("restore", number="1").told.startswith("Saved as")
    restored = document_of(course)["course"]
    practice = restored["activities"][0]
    assert practice["teaching"]["help"] == "hint"
    assert (restored["identify"], practice["release"]) == ("code", "hidden")


def test_a_new_version_keeps_the_link_and_the_learners(teacher):
    course = teacher.add()
    code = teacher.enrol(course, "Ada King")["Ada King"]
    Learner(teacher.client, code).say("Hello")
    edited = fractions()
    edited["course"]["title"] = "Fractions, second term"
    course.follow("Versions").submit("replace", files=[("b.json", json.dumps(edited).encode())])
    assert course.follow("Progress").rows() == [["Ada King", "→ Started", "Not started"]]
    assert "second term" in teacher.client.get(FRACTIONS).text


def test_removing_a_package_leaves_nothing_for_the_next_course_at_its_link(on_either):
    course = on_either.add()
    Learner(on_either.client, on_either.enrol(course, "Ada King, 7A")["Ada King"]).say("Hello")
    course.follow("Chat pages").follow("Set up a page").submit("save", is_active="on")
    Learner(on_either.client).say("Hello", "/chat/coach")
    versions = course.follow("Versions")
    assert versions.submit("remove").status == 400
    assert versions.submit("remove", sure="on").told == "The package is removed."
    assert on_either.client.get(FRACTIONS).status_code == 404
    people = on_either.add().follow("People")
    assert "0 learners" in people.text
    assert not people.texts("summary bdi")
    for query in ("course=same-size-pieces", "chat=coach"):
        assert on_either.client.get(f"/teacher/records.json?{query}").json()["runs"] == []


def test_a_file_of_the_operators_cannot_be_replaced_by_an_upload(start):
    teacher = Teacher(start(EXAMPLES / "fractions-practice.json"))
    path = teacher.at("/console").follow("Same-size pieces").follow("Versions").path
    upload = {"file": ("a.json", json.dumps(fractions()))}
    assert teacher.client.post(path, data={"action": "replace"}, files=upload).status_code == 400


def test_a_chat_page_is_set_up_shared_and_paused(on_either):
    client = on_either.client
    page = on_either.add().follow("Chat pages").follow("Set up a page")
    assert client.get("/chat/coach").status_code == 404
    assert "must use https" in page.submit("save", sites="http://a.example").told
    page = page.submit("save", is_active="on", greeting="Hello there", sites="school.example")
    assert page.texts("pre") == [
        '<script src="http://localhost/embed.js" data-agent="coach" async></script>'
    ]
    assert client.get("/chat/coach/config", headers={"Origin": "https://a.example"}).is_error
    config = client.get("/chat/coach/config", headers={"Origin": "https://school.example"})
    assert config.json()["greeting"] == "Hello there"
    Learner(client).say("Just tell me, what is 1/2 + 1/3?", "/chat/coach")
    assert len(on_either.at("/teacher").follow("Fractions coach").texts("#vetting article")) == 1
    page.submit("save", is_active="off")
    assert client.get("/chat/coach").status_code == 404


def test_an_agents_own_file_can_be_given_a_chat_page(start, tmp_path):
    agent = {"format": "viable.agent", "format_version": 1, "name": "Coach"}
    file = tmp_path / "solo.agent.json"
    file.write_text(json.dumps(agent | {"graph": fractions()["agents"][0]["graph"]}))
    teacher = Teacher(start(file))
    chats = teacher.at("/console").follow("Coach")
    chats.follow("Set up a page").submit("save", is_active="on")
    assert teacher.client.get("/chat/solo").status_code == 200
    assert json.loads(downloaded(chats))["chat_page"]["status"] == "active"
    assert "only to a course package" in chats.follow("Knowledge").text
