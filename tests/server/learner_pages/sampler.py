"""Model-written packages that between them use every panel, question type and way of joining."""

import json
import shutil
from pathlib import Path

from tests.graphs import CHECKED_TUTOR, TUTOR, graph, step
from tests.server.learner_pages.school import MARKUP

FILES = Path(__file__).parents[3] / "examples/files"
LAB = "https://lab.example/lab.html"
HOST = "https://host.example"

PROFILE = {
    "title": "Homework helper",
    "tagline": "Hints, never answers",
    "greeting": "Hello! Ask me about **today’s** lesson.",
    "starters": ["What is a fraction?", "Give me a puzzle"],
    "color": "#ffd400",
}
ITEMS = [
    {
        "id": "one",
        "type": "single",
        "prompt": r"Which equals $\frac{1}{2}$?",
        "choices": [r"$\frac{2}{4}$", "- 5", MARKUP],
        "answer": {"choice": "a"},
        "hints": ["Double the top.", "Double the bottom too."],
        "explanation": "Both were doubled.",
    },
    {
        "id": "many",
        "type": "multiple",
        "prompt": "Which are even?",
        "choices": ["2", "3", "4"],
        "answer": {"choices": ["a", "c"]},
    },
    {
        "id": "order",
        "type": "order",
        "prompt": "Smallest first.",
        "choices": ["ant", "cat", "whale"],
    },
    {"id": "fill", "type": "fill", "prompt": "2*3*4 = ?", "answer": {"accept": ["24"]}},
    {
        "id": "cloze",
        "type": "cloze",
        "prompt": "A [[1]](pet) chases a [[2]].",
        "answer": {"blanks": [["cat"], ["mouse"]]},
    },
    {"id": "short", "type": "short", "prompt": "Name our star.", "answer": {"accept": ["the Sun"]}},
    {
        "id": "open",
        "type": "open",
        "prompt": "Why is the sky blue?",
        "show_model": True,
        "answer": {"model": "Air scatters blue."},
    },
    {
        "id": "code",
        "type": "code",
        "prompt": "Print one.",
        "starter": "print()",
        "answer": {"model": "print(1)"},
    },
]
ESSAY = {
    "id": "essay",
    "type": "writing",
    "title": "Your story",
    "prompt": "Write about a **tree** that you know.",
    "plan": {"template": "Beginning:\nEnd:"},
    "rubric": [{"criterion": "Detail", "description": "A reader could draw it."}],
    "self_check": True,
}
READING = {"id": "text", "type": "reading", "title": "The reading", "file_ref": "tree"}
INTRO = {
    "id": "intro",
    "type": "page",
    "title": "Before you read",
    "text": "# Trees\nWhere does *wood* come from?",
}
CHECK = {"id": "check", "type": "questions", "title": "Check", "set_ref": "two", "feedback": "end"}
STEPS = [
    {"id": "read", "title": "Read", "panels": ["intro", "text"], "says": "Read it **slowly**."},
    {"id": "answer", "title": "Answer alone", "panels": ["check"], "ai": "off", "back": False},
]


def activity(key, *panels, steps=None, ai="right", **fields):
    workspace = {"ai": ai, "panels": list(panels)} | ({"steps": steps} if steps else {})
    return {
        "key": key,
        "title": key.capitalize(),
        "summary": f"The {key} activity.",
        "minutes": 10,
        "unit_ref": "unit",
        "agent_ref": "plain",
        "workspace": workspace if panels else None,
        "release": "open",
    } | fields


ACTIVITIES = [
    activity("quiz", {"id": "quiz", "type": "questions", "set_ref": "all"}),
    activity("story", ESSAY),
    activity("trees", INTRO, READING, CHECK, steps=STEPS, ai="left"),
    activity(
        "timed",
        INTRO,
        CHECK,
        steps=[
            {"id": "a", "title": "Read", "panels": ["intro"]},
            STEPS[1] | {"minutes": 3, "move": "auto"},
        ],
    ),
    activity(
        "lab",
        {"id": "lab", "type": "embed", "title": "Lab", "url": LAB, "completes": True},
        ai="corner",
    ),
    activity("talk"),
    activity(
        "all", ESSAY, READING, {"id": "quiz", "type": "questions", "set_ref": "two", "tries": 0}
    ),
    activity(
        "survey", role="survey", agent_ref=None, survey={"url": "https://survey.example/form"}
    ),
    activity("later", release="scheduled", opens_at="2099-01-01T09:00:00Z"),
]


def agent(ref, flow, chat_page=None, profile=PROFILE):
    entry = {"ref": ref, "name": ref, "graph": flow, "profile": profile}
    return entry | (
        {} if chat_page is None else {"chat_page": {"status": "active", "settings": chat_page}}
    )


def package(title, agents=(), **fields):
    return {
        "format": "viable.course-package",
        "version": 1,
        "title": title,
        "agents": list(agents),
    } | fields


def course(code, activities=ACTIVITIES[:2], **settings):
    units = [{"ref": "unit", "title": "Week one"}]
    fields = {
        "code": code,
        "title": f"The {code} course",
        "data_level": "process",
        "units": units,
        "activities": activities,
    }
    tree = "files/where-a-tree-comes-from"
    return package(
        code,
        [agent("plain", TUTOR) | {"slug": f"{code}-tutor"}],
        course=fields | settings,
        question_sets=[
            {"ref": "all", "title": "All", "items": ITEMS},
            {"ref": "two", "title": "Two", "items": [ITEMS[3], ITEMS[5]]},
        ],
        files=[
            {"ref": "tree", "name": "tree.pdf", "path": f"{tree}.pdf", "text_path": f"{tree}.md"}
        ],
    )


ARTIST = graph(
    step("draw", "image", "speak", model="painter", prompt="{{input}}"),
    step("speak", "speech", "reply", model="speaker", text="Here it is."),
    step("reply", "output", text="Here it is.", attachments=["{{draw.url}}", "{{speak.url}}"]),
)
LIBRARIAN = graph(
    step("find", "knowledge", "tutor", knowledge_bases=["guides"], query="{{input}}"),
    step("tutor", "llm", "reply", model="m", system="{{find.context}}"),
    step("reply", "output", text="{{tutor.content}}"),
)
EMBEDDED = {
    "allowed_sites": [HOST],
    "links_in_place": True,
    "launcher": {"label": "Ask us", "teaser": True},
}
CHATS = package(
    "chats",
    [
        agent("plain", TUTOR, {"limits": {"message_chars": 200}}),
        agent(
            "checked",
            CHECKED_TUTOR
            | {
                "nodes": [
                    CHECKED_TUTOR["nodes"][0]
                    | {"config": {"mode": "simple", "model": "m", "guideline": "Be kind."}},
                    *CHECKED_TUTOR["nodes"][1:],
                ]
            },
            {},
        ),
        agent("artist", ARTIST, {}),
        agent("librarian", LIBRARIAN, {}),
        agent("embedded", TUTOR, EMBEDDED, PROFILE | {"theme": "dark"}),
    ],
    files=[
        {
            "ref": "tree",
            "name": "trees.md",
            "title": "Trees",
            "path": "files/where-a-tree-comes-from.md",
        }
    ],
    knowledge_bases=[
        {"ref": "guides", "name": "Guides", "file_refs": ["tree"], "file_links": True}
    ],
)
INFO = {
    "people": [{"name": "Ms Okafor", "email": "okafor@school.example"}],
    "office_hours": "Mondays",
}
PACKAGES = {
    "chats": CHATS,
    "sampler": course("sampler", ACTIVITIES, description="A little of **everything**.", info=INFO),
    "named": course("named", identify="ask", shared_devices=True),
    "listed": course("listed"),
    "sections": course("sections", sections_from="choose", data_level="minimal"),
}


def write_sampler(folder):
    shutil.copytree(FILES, folder / "files")
    for name, document in PACKAGES.items():
        (folder / f"{name}.json").write_text(json.dumps(document))
    return [folder / f"{name}.json" for name in PACKAGES]
