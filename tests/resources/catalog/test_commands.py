"""Each entry's command works as it is written, so its level is true."""

import json
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest

from hornbook.resources.catalog import entries
from tests.api.misconceptions import sources
from tests.graphs import TUTOR, graph, step
from tests.needs import missing
from tests.resources.makers import GUIDES, ONE_OF_EACH_KIND, docx, table, written, zipped

COMMANDS = {one["id"]: one["connect"]["command"] for one in entries() if one["connect"]["level"]}
FILLED_IN = {
    "AGENT": "agent.json",
    "CASES": "cases.json",
    "FOLDER": "class",
    "KB": "pages",
    "MESSAGE": "kites",
    "WORDS": "kites",
}
REAL_SAMPLES = {
    **{name: name for name in ("fairytaleqa", "gsm8k", "mathcamps", "mathdial")},
    "learning-commons-evaluators": "learning-commons-evaluators",
    "mrbench": "mrbench-v3",
}
ESSAYS = table(
    "essay_id,text_id_kaggle,score,Overall,full_text,assignment,prompt_name,prompt",
    *([score, score, score, score, "Words.", "Argue.", "Cars", "Cars"] for score in (2, 5)),
)
RUBRIC = docx(["SCORE OF 4: adequate"], [["5", "Fluent"]])
STANDARD = {
    "jurisdiction": "Multi-State",
    "normalizedStatementType": "Standard",
    "statementCode": "K.1",
}
KNOWLEDGE_GRAPH = [
    sources.node(
        "s", "StandardsFrameworkItem", caseIdentifierUUID="s", description="Fly kites", **STANDARD
    ),
    *sources.progressions(),
    *sources.indicator("TW.1.4", "Fly kites", {"A": sources.LEVELS}),
]
# For the rest, the files of the makers' sites by the ends of their addresses.
SITES = {
    "asap-2": {".zip": zipped({"train.csv": ESSAYS}), ".docx": RUBRIC},
    "ellipse": {".csv": ESSAYS, ".docx": RUBRIC},
    "illustrative-mathematics": {
        "students/1/1/index.html": '<a href="/MS/students/1/1/2/index.html">2</a>',
        "2/index.html": "<h1>Lesson 2</h1><p>Fly kites</p>",
    },
    "wwc-practice-guides": {
        end: page.replace("Build on sharing", "Fly kites") for end, page in GUIDES.items()
    },
    "carnegie-skills-progressions": sources.graph_files(KNOWLEDGE_GRAPH),
    "learning-commons-knowledge-graph": sources.graph_files(KNOWLEDGE_GRAPH),
}
# Their hashes are pinned, so an invented file can come only as the user's own download.
OWN_DOWNLOADS = {
    "bridge": {"test.json": "[]"},
    "eedi-misconceptions-graph": {
        "misconception-map.csv": sources.table([(1, "Fly kites", 1, "Kites")])
    },
}
SHOWS = {
    "test-suite": "20 passed",
    "judge": "1 passed",
    "calibration-set": "labelled",
    "knowledge-folder": "Fly kites",
    "context-lookup": "Fly kites",
    "measure": "adding: prior",
    "step": "Outcome: passed",
}


@pytest.mark.parametrize("entry", [one for one in entries() if one["id"] in COMMANDS], ids=COMMANDS)
def test_the_command_makes_what_the_entry_says(entry, hornbook, save, serve, makers, request):
    name, sort = entry["id"], next(iter(entry["connect"]["as"]), None)
    if name == "pybkt" and not find_spec("pyBKT"):
        missing("pyBKT is not installed")
    makers.files = SITES.get(name, ONE_OF_EACH_KIND)
    if name in REAL_SAMPLES or name in OWN_DOWNLOADS:
        if name in REAL_SAMPLES:
            download = request.getfixturevalue("shared") / "datasets" / REAL_SAMPLES[name]
        else:
            download = written(Path("download"), OWN_DOWNLOADS[name])
        assert (
            hornbook("resources", "get", name, "--from", download, "--accept-license").status == 0
        )
    passing = "PASS" if sort == "step" else json.dumps({"verdict": "pass", "quality_score": 1})
    serve(otherwise=passing)
    reader = graph(
        step("find", "knowledge", "reply", knowledge_bases=["pages"], query="{{input}}"),
        step("reply", "output", text="{{json(find)}}"),
    )
    save("agent.json", reader if sort == "knowledge-folder" else TUTOR)
    save("cases.json", [{"name": "a", "message": "My essay.", "rubric": "Helps."}])
    tries = [{"assessment": {"skill": "adding", "correct": right}} for right in (0, 1, 0, 1, 1)]
    written(Path("class"), {"one.json": json.dumps({"turns": tries})})

    command = COMMANDS[name]
    for word, value in FILLED_IN.items():
        command = command.replace(word, value)
    done = hornbook(*shlex.split(command)[1:])

    assert done.status == 0, done.err
    assert SHOWS.get(sort, "Cite: ") in done.out
