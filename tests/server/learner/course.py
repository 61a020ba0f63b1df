"""A package with one of everything. Each text that a learner must not get has `SECRET` in it."""

import copy
import json
import shutil
from pathlib import Path

from tests.graphs import CHECKED_TUTOR, graph, step

PDF = Path(__file__).parents[3] / "examples/files/where-a-tree-comes-from.pdf"
TOKEN = "SECRET-token-of-some-length"
KEYED = {"Authorization": f"Bearer {TOKEN}"}
PAST, FUTURE = "2020-01-01T12:00:00Z", "2999-01-01T12:00:00Z"

COACH = copy.deepcopy(CHECKED_TUTOR)
COACH["entry"] = COACH["nodes"][0]["id"] = "SECRET_step"
COACH["nodes"][0]["config"]["chat_prompt"] = "SECRET instructions"
COACH["nodes"][1]["config"]["text"] = "{{SECRET_step.content}}"
PLAIN = graph(
    step("tutor", "llm", "reply", model="m", system="SECRET instructions"),
    step("reply", "output", text="{{tutor.content}}"),
)
TEACHING = {
    "goal": "SECRET goal",
    "watch_for": "SECRET watch",
    "sections": {"sec_b": {"note": "SECRET note for B"}},
}
ITEMS = [
    {
        "id": "sum",
        "type": "fill",
        "prompt": "1/2 + 1/3?",
        "skill": "adding",
        "answer": {"accept": ["5/6", "SECRET key"]},
        "hints": ["Use sixths.", "SECRET hint"],
        "explanation": "SECRET explanation",
    },
    {"id": "why", "type": "open", "prompt": "Why?", "answer": {"model": "SECRET model"}},
]


def activity(key, *panels, agent="plain", workspace=None, **more):
    own = {"panels": list(panels), **(workspace or {})} if panels else None
    return {"key": key, "title": key.title(), "agent_ref": agent, "workspace": own, **more}


QUESTIONS = {"id": "q", "type": "questions", "set_ref": "set"}
WRITING = {"id": "w", "type": "writing", "prompt": "Argue.", "lock_on_submit": True}
STEPS = [
    {"id": "one", "panels": ["w"]},
    {"id": "two", "panels": ["p"], "chat": "new"},
    {"id": "three", "panels": ["q"], "ai": "off"},
    {"id": "four", "panels": ["late"], "minutes": 30},
]
ACTIVITIES = [
    activity("practice", QUESTIONS, agent="coach", teaching=TEACHING, unit_ref="u"),
    activity("essay", WRITING),
    activity("read", {"id": "r", "type": "reading", "file_ref": "pdf"}),
    activity("lab", {"id": "e", "type": "embed", "url": "https://lab.test/", "completes": True}),
    activity("talk"),
    activity("alone", QUESTIONS, workspace={"ai": "off"}),
    activity(
        "stages",
        WRITING,
        {"id": "p", "type": "page", "text": "Second."},
        QUESTIONS,
        {"id": "late", "type": "page", "text": "SECRET later step"},
        workspace={"steps": STEPS},
    ),
    activity("hidden", WRITING | {"prompt": "SECRET"}, release="hidden", title="SECRET title"),
    activity("soon", WRITING | {"prompt": "SECRET"}, release="hidden", opens_at=FUTURE),
    activity("over", WRITING | {"prompt": "SECRET"}, closes_at=PAST),
    activity("poll", role="survey", done_when="opened", survey={"url": "https://s.test/a?b=1"}),
]


def write_package(folder, page=None, desk=PLAIN, **course):
    folder.mkdir(exist_ok=True)
    shutil.copy(PDF, folder / "tree.pdf")
    (folder / "guide.html").write_text(
        "<p>Owls hunt at night, when they can hear mice in the grass.</p>"
    )
    (folder / "notes.md").write_text("SECRET file")
    people = [{"name": "Ms Li", "email": "SECRET@school.test"}]
    package = {
        "format": "viable.course-package",
        "version": 1,
        "course": {
            "title": "Maths",
            "code": "maths",
            "data_level": "process",
            "info": {"people": people},
            "units": [{"ref": "u", "title": "Fractions"}],
            "activities": ACTIVITIES,
        }
        | course,
        "agents": [
            {"ref": "coach", "name": "Coach", "graph": COACH},
            {"ref": "plain", "name": "Plain", "graph": PLAIN},
            {"ref": "desk", "name": "Desk", "graph": desk, "chat_page": {"settings": page or {}}},
        ],
        "question_sets": [{"ref": "set", "title": "Set", "items": ITEMS}],
        "knowledge_bases": [
            {"ref": "linked", "name": "L", "file_refs": ["guide", "pdf"], "file_links": True},
            {"ref": "private", "name": "P", "file_refs": ["notes"]},
        ],
        "files": [
            {"ref": "pdf", "name": "tree.pdf", "path": "tree.pdf", "text_path": "guide.html"},
            {"ref": "guide", "name": "guide.html", "path": "guide.html"},
            {"ref": "notes", "name": "notes.md", "path": "notes.md"},
        ],
    }
    (file := folder / "maths.json").write_text(json.dumps(package))
    return file
