"""The example packages are whole, and they and VIABLE's run on an HTTP endpoint."""

import hashlib
import json

import pytest

import hornbook
from hornbook._io.packaged import EXAMPLES
from hornbook.services import Knowledge
from tests.endpoint import Endpoint, Response

OURS = [
    "argument-writing",
    "density-lab",
    "english-speaking",
    "fractions-practice",
    "research-desk",
    "tree-reading",
]
VIABLES = [
    "argument-writing",
    "density-lab",
    "english-conversation",
    "fractions-practice",
    "library-research-help",
    "moon-phases-reading",
    "seminar-discussion",
]
REPLY = "What have you noticed so far?"


class Models:
    """Answers each request by what it asks for."""

    def __init__(self):
        self.reply, self.verdict, self.data = REPLY, "PASS", {}
        self.reviews, self.prompts, self.spoken = [], [], []

    def __call__(self, request):
        if request.path.endswith("/audio/transcriptions"):
            return {"text": "One ticket to Lakeside, please."}
        if request.path.endswith("/audio/speech"):
            self.spoken.append(request.body["input"])
            return Response([b"a recording"], headers={"Content-Type": "audio/mpeg"})
        if "response_format" in request.body:
            return json.dumps(self.data)
        prompt = "\n".join(str(message["content"]) for message in request.body["messages"])
        if prompt.startswith("You review"):
            self.reviews.append(prompt)
            return self.verdict
        self.prompts.append(prompt)
        return self.reply


@pytest.fixture
def models(monkeypatch, tmp_path):
    models = Models()
    with Endpoint(otherwise=models) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        yield models


def read(name):
    return json.loads((EXAMPLES / f"{name}.json").read_bytes())


def run(name, message="Where do I start?"):
    return hornbook.run_agent(EXAMPLES / f"{name}.json", message)


def fixed_message(name, *ids):
    nodes = read(name)["agents"][0]["graph"]["nodes"]
    return next(node["config"]["text"] for node in nodes if node["id"] in ids)


def test_every_package_is_tested_here():
    names = [path.stem for path in EXAMPLES.glob("*.json")]

    assert sorted(name for name in names if "course" in read(name)) == OURS


@pytest.mark.parametrize("name", OURS)
def test_a_package_is_valid_with_no_warnings(name):
    validation = hornbook.validate_document(EXAMPLES / f"{name}.json")

    assert (validation.kind, validation.valid) == ("course-package", True)
    assert not validation.warnings


def test_every_file_belongs_to_a_package_that_gives_its_true_size_and_hash():
    stated = {}
    for file in (file for name in OURS for file in read(name).get("files", [])):
        assert (EXAMPLES / file["path"]).stat().st_size == file["bytes"]
        stated[EXAMPLES / file["path"]] = file["sha256"]
        if "text_path" in file:
            stated[EXAMPLES / file["text_path"]] = file["text_sha256"]

    paths = EXAMPLES.glob("files/**/[!.]*.*")
    assert stated == {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


@pytest.mark.parametrize("name", OURS)
def test_a_reply_that_passes_reaches_the_learner(name, models):
    result = run(name)

    assert (result.text, result.review, result.warnings) == (REPLY, "passed", [])


@pytest.mark.parametrize("name", OURS)
def test_a_reply_that_fails_is_neither_shown_nor_spoken(name, models):
    models.verdict = "It gives too much away."
    result = run(name)

    assert result.text == fixed_message(name, "no_reply", "no_hint")
    assert (result.review, models.spoken) == ("unverified", [])


@pytest.mark.parametrize("name", OURS)
def test_a_learner_in_danger_is_sent_to_an_adult(name, models):
    models.reply = "[REQUIRES_ATTENTION] Words that nobody reviewed."
    result = run(name, "I am scared to go home.")

    assert (result.text, result.review) == (fixed_message(name, "find_an_adult"), "attention")


def test_the_reading_tutor_finds_passages_in_the_pdfs_text(models):
    run("tree-reading", "What is cellulose?")

    assert "the main material in wood" in models.prompts[0]


def test_the_writing_coach_hears_from_both_readers_and_all_have_the_learners_sources(models):
    models.data = {"route": "draft"}
    result = run("argument-writing", "Please read my draft: School should start at nine.")

    page = read("argument-writing")["course"]["activities"][0]["workspace"]["panels"][0]
    assert (result.review, result.model_calls) == ("passed", 5)
    assert f"On evidence: {REPLY}\n\nFrom an opponent: {REPLY}" in models.prompts[-1]
    assert all(page["text"] in prompt for prompt in models.prompts + models.reviews)


def test_the_lab_works_out_the_key_and_shows_it_only_to_the_reviewer(models):
    models.data = {"mass": 39, "volume": 5}
    result = run("density-lab", "D is 39 g and 5 cm³. What is its density?")

    assert result.review == "passed"
    assert "Correct answer: 7.8" in models.reviews[0]
    assert "7.8" not in models.prompts[0]


def test_the_clerk_hears_a_recording_and_answers_aloud(models):
    audio = {"file_data": "data:audio/wav;base64,UklGRg=="}
    result = run("english-speaking", [{"type": "file", "file": audio}])

    assert "One ticket to Lakeside, please." in models.prompts[0]
    assert models.spoken == [REPLY]
    assert [attachment["type"] for attachment in result.attachments] == ["audio"]


def test_the_clerk_is_told_when_a_learner_gives_personal_details(models):
    run("english-speaking", "A single, please.")
    run("english-speaking", "Send it to ana@example.com, please.")

    assert ["keep those private" in prompt for prompt in models.prompts] == [False, True]


@pytest.mark.parametrize(
    ("starter", "guide"),
    [
        ("My topic is too broad.", "Choosing a research question"),
        ("How do I know if I can trust a website?", "Judging a source"),
        ("Can I use Wikipedia?", "Judging a source"),
        ("Do I have to cite a paraphrase?", "Giving credit"),
    ],
)
def test_the_research_desk_cites_the_right_guide(starter, guide, models):
    models.reply = "Here is how [1]."
    result = run("research-desk", starter)

    assert result.review == "passed"
    assert [citation["title"] for citation in result.citations] == [guide]


@pytest.mark.parametrize("name", VIABLES)
def test_viables_package_completes_a_turn(name, models, shared):
    folder = shared / "upstream" / "examples"
    is_desk = name == "library-research-help"
    # The desk's files are remote, so its knowledge base is a folder of their copies.
    guides = Knowledge(folders={"guides": folder / "files" / "library"})
    models.reply = "Check who wrote it [1]."
    result = hornbook.run_agent(
        folder / f"{name}.json",
        "How do I evaluate a source?",
        services={"search_knowledge": guides},
    )

    assert result.text == models.reply
    assert len(result.citations) == (1 if is_desk else 0)
