import pytest

from tests.server.console.teachers import EXAMPLES, Learner, document_of, prompt_for


def test_an_agent_that_had_no_knowledge_searches_the_first_files(on_either, model):
    course = on_either.add()
    before = prompt_for(Learner(on_either.client), model)
    notes = ("Notizen ü.txt", "Start with the willow tree by the café’s door.".encode("cp1252"))
    page = course.follow("Knowledge").submit("add", files=[notes])
    assert "Fractions coach searches these" in page.text
    after = prompt_for(Learner(on_either.client), model)
    assert "Start with the willow tree by the café’s door." in after
    assert all(paragraph in after for paragraph in before.split("\n\n"))

    page = page.submit(
        "add",
        files=[("Notizen ü.txt", "Start with the oaks that stand by the gate.".encode("utf-16"))],
    )
    assert page.texts(".lines bdi") == ["Notizen ü.txt"]
    assert on_either.at(f"{page.path}?search=oaks").texts("#found .said") == [
        "Start with the oaks that stand by the gate."
    ]
    page.submit("remove")
    assert "oaks" not in prompt_for(Learner(on_either.client), model)
    course.follow("Versions").submit("restore", number="2")
    assert "café’s door" in prompt_for(Learner(on_either.client), model)


def test_a_pdf_is_searched_by_its_words(teacher):
    pdf = (EXAMPLES / "files/where-a-tree-comes-from.pdf").read_bytes()
    page = (
        teacher.add("research-desk.json").follow("Knowledge").submit("add", files=[("t.PDF", pdf)])
    )
    assert teacher.at(f"{page.path}?search=willow").texts("#found h3")[0] == "t.PDF"


def test_a_file_that_a_reading_shows_stays_when_it_is_no_longer_searched(teacher):
    course = teacher.add("tree-reading.json")
    assert "It has no files" in course.follow("Knowledge").submit("remove").text
    assert [file["ref"] for file in document_of(course)["files"]] == ["reading"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"PK", "not of a kind"),
        ("a.txt", b" \n", "holds no text"),
        ("a.txt", b"\x89PNG\0\0", "holds no text"),
        ("a.pdf", b"%PDF-1.4", "damaged"),
        pytest.param("a.txt", b"### Page 1\n" * 50_001, "Split it", id="too-long"),
    ],
)
def test_one_unreadable_file_stops_the_whole_upload(teacher, name, content, cause):
    page = teacher.add().follow("Knowledge")
    refused = page.submit("add", files=[("good.md", b"Words."), (name, content)])
    assert refused.told.startswith(name)
    assert cause in refused.told
    assert "good.md" not in refused.text


def test_every_examples_agent_can_be_given_knowledge(teacher):
    for example in ("argument-writing.json", "density-lab.json", "english-speaking.json"):
        page = teacher.add(example).follow("Knowledge").submit("add", files=[("a.md", b"Words.")])
        assert page.texts(".status.pass")[0].endswith("searches these"), example
