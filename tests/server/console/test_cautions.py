import json

from tests.graphs import TUTOR, graph, step
from tests.server.console.teachers import Teacher, fractions
from tests.services.components import manifests


def test_a_teacher_is_told_what_an_uploaded_agent_lacks_starts_or_sends(teacher):
    reader = graph(
        step("get", "http", "reply", url="https://pages.example/{{input}}"),
        step("reply", "output", text="Done."),
    )
    for document, words in (
        (TUTOR, "has no reviewer"),
        (manifests.agent(manifests.program("-c", "pass")), "would start a program"),
        (manifests.agent(manifests.at("https://a.example/x", "a.example")), "write to a.example"),
        (reader, "reads other websites"),
    ):
        [caution] = teacher.upload("a.json", json.dumps(document).encode()).texts(".caution")
        assert words in caution
    assert teacher.add().texts(".caution") == []


def test_a_program_that_the_operator_allowed_is_no_caution_for_their_file(start, tmp_path):
    file = tmp_path / "runner.json"
    file.write_text(json.dumps(manifests.agent(manifests.program("-c", "pass"))))
    teacher = Teacher(start(file, allow_components=[manifests.ID]))
    assert teacher.at("/console/packages/file-runner").texts("h1, .caution") == ["Chat pages"]
    assert "would start a program" in teacher.upload("a.json", file.read_bytes()).text


def test_a_setting_that_is_not_acted_on_is_named_on_the_courses_page(teacher):
    package = fractions()
    package["course"]["keep_recordings"] = True

    course = teacher.upload("course.json", json.dumps(package).encode())

    assert "does not act on `course.keep_recordings`" in course.text


def test_a_course_that_speaks_asks_for_a_model_until_one_is_named(start):
    teacher = Teacher(start(services={}))
    model = teacher.at("/console/model").submit("save", address="https://a.example/v1", reply="a")
    course = teacher.add("english-speaking.json")
    assert "reads aloud, and will fail if" in course.text
    model.submit("save", speech="voice")
    assert "reads aloud" not in teacher.at(course.path).text
