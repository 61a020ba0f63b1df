"""Changes that must lose nothing, and one learner's data."""

import json

from hornbook._cli import main
from tests.server.console.teachers import Learner, document_of, fractions

ESSAY = "argument-writing.json"


def as_file(package):
    return "package.json", json.dumps(package).encode()


def test_restoring_keeps_the_time_zone_and_the_chat_link(teacher):
    course = teacher.add()
    course.follow("Settings").submit("save", time_zone="Europe/Madrid", title="Renamed")
    page = course.follow("Chat pages").follow("Set up a page").submit("save", is_active="on")
    link = page.html.select_one(".address")["href"]

    course.follow("Versions").submit("restore", nth=-1)

    restored = document_of(course)["course"]
    assert (restored["title"], restored["time_zone"]) == ("Same-size pieces", "Europe/Madrid")
    assert teacher.at(link).status == 200


def test_saving_after_a_colleague_keeps_their_other_fields(teacher):
    course = teacher.add()
    mine = course.follow("Settings")
    course.follow("Settings").submit(
        "save", time_zone="Asia/Tokyo", shared_devices="on", way="code"
    )

    refused = mine.submit("save", title="My title")
    assert "Someone else changed this" in refused.told
    refused.submit("save")

    saved = document_of(course)["course"]
    kept = [saved[key] for key in ("title", "time_zone", "shared_devices", "identify")]
    assert kept == ["My title", "Asia/Tokyo", True, "code"]


def test_dropping_an_activity_with_work_asks_first_and_the_work_stays(on_either):
    course = on_either.add()
    ada = Learner(on_either.client, on_either.enrol(course, "Ada King")["Ada King"])
    ada.answer("halves-and-fifths", "3/7")
    ada.say("About walruses")
    package = fractions()
    del package["course"]["activities"][0]

    asked = course.follow("Versions").submit("replace", files=[as_file(package)])
    assert "“Practice with hints”, begun by 1 learner" in asked.told
    assert len(document_of(course)["course"]["activities"]) == 2
    assert "Saved as version 2" in asked.submit("replace", files=[as_file(package)]).told

    progress = course.follow("Progress")
    assert "Practice with hints (no longer in the course)" in progress.text
    work = progress.follow("Ada King").text
    assert ("What is 1/2 + 2/5? 3/7" in work, "About walruses" in work) == (True, True)


def test_removing_a_section_asks_first(teacher):
    course = teacher.add()
    teacher.enrol(course, "Ada King, 7A")
    [question] = course.follow("People").texts("details details:has([value=remove_section])")
    assert "Remove 7A? Its learners keep their codes and their work" in question


def test_a_double_click_adds_one_course(on_either):
    home = on_either.at("/console")
    first, second = (home.submit("example", example="fractions-practice.json") for _ in range(2))
    assert first.path == second.path != on_either.add().path
    assert home.submit("example", example=ESSAY).path != first.path


def test_a_new_course_gets_a_readable_address_and_an_old_one_keeps_its_own(
    start, teacher, tmp_path
):
    package = fractions()
    package["course"]["title"] = "Matemáticas"
    assert document_of(teacher.upload(*as_file(package)))["course"]["code"] == "matematicas"

    package["course"]["title"] = "Álgebra"
    (file := tmp_path / "algebra.json").write_text(json.dumps(package))
    assert Learner(start(file), course="/course/a-lgebra").joined.status_code == 200
    assert document_of(teacher.upload(*as_file(package)))["course"]["code"] == "a-lgebra"


def test_each_handed_in_version_is_shown(teacher):
    course = teacher.add(ESSAY)
    written = document_of(course)["course"]
    home, activity = f"/course/{written['code']}", written["activities"][0]
    panel = next(each for each in activity["workspace"]["panels"] if each["type"] == "writing")
    ada = Learner(teacher.client, teacher.enrol(course, "Ada King")["Ada King"], home)
    for text, hands_in in (("First try.", True), ("Second try.", True), ("", False)):
        saved = ada.post(
            f"{home}/{activity['key']}/draft", panel=panel["id"], draft=text, submit=hands_in
        )
        assert saved.status_code == 200, saved.text

    page = course.follow("People").follow("Ada King")

    assert page.texts("details .said") == ["Second try.", "First try."]
    assert "changed since it was handed in: 0 words" in page.text


def test_one_learners_data_downloads_with_nobody_elses(on_either):
    course = on_either.add()
    codes = on_either.enrol(course, "Ada King\nBen Cole")
    for name, message in (("Ada King", "About <b>walruses</b>"), ("Ben Cole", "About puffins")):
        learner = Learner(on_either.client, codes[name])
        learner.answer("halves-and-fifths", "3/7")
        learner.say(message)
    ada = course.follow("People").follow("Ada King")

    page, data = ada.follow("As a page"), ada.follow("As JSON").response

    assert "What is 1/2 + 2/5? 3/7" in page.text
    assert "About <b>walruses</b>" in page.text
    assert data.json()["learner"]["name"] == "Ada King"
    assert data.json()["records"][0]["turns"][0]["message"] == "About <b>walruses</b>"
    assert "concerns" not in data.json()
    for other in ("puffins", "Ben Cole", codes["Ada King"], codes["Ada King"].replace("-", "")):
        assert other not in page.response.text + data.text


def test_the_command_exports_the_same_data(teacher, tmp_path, capsys):
    course = teacher.add()
    code = teacher.enrol(course, "Ada King")["Ada King"]
    Learner(teacher.client, code).answer("halves-and-fifths", "3/7")
    ada, out = course.follow("People").follow("Ada King"), tmp_path / "ada"
    export = ["records", "export", "--data-dir", str(tmp_path / "data"), "--out", str(out)]

    assert main([*export, "--learner", "nobody"]) == 1
    assert "Nothing is kept" in capsys.readouterr().err
    assert main([*export, "--learner", code]) == 0

    assert (out / "learner.json").read_bytes() == ada.follow("As JSON").response.content
    assert (out / "learner.html").read_bytes() == ada.follow("As a page").response.content


def test_forgetting_says_which_other_courses_have_that_name(teacher, tmp_path, capsys):
    maths, writing = teacher.add(), teacher.add(ESSAY)
    teacher.enrol(maths, "Mia Reyes")
    code = teacher.enrol(writing, "Reyes, Mía\t7A")["Reyes, Mía"]
    teacher.enrol(teacher.add(), "Mia Reyes")
    other = f"/course/{document_of(writing)['course']['code']}"

    mia = maths.follow("People").follow("Mia Reyes")
    assert other in mia.text
    assert other in mia.submit("forget").told

    assert main(["forget", code, "--data-dir", str(tmp_path / "data")]) == 0
    assert "still in these courses: same-size-pieces-2." in capsys.readouterr().out
