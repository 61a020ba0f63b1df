"""The demo's door: the kernel's, and beside it the parts of the binding that the page needs.

These operations belong to the page alone, and may change with it.
"""

import base64
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Final, cast

import hornbook_kernel
from hornbook._pages.moments import decisions
from hornbook._scripted.script import Script
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.operations.door import Door
from hornbook_kernel.operations.table import Operation
from hornbook_kernel.requests import ChatRequest, Purpose
from hornbook_kernel.teaching.turn_records import turn_fields
from hornbook_kernel.values import Fields, Map, Value, as_map, as_text

# What the first reply does not need is imported on first use, so the page starts sooner.


def _chat(fields: Fields) -> Map:
    asked = fields.inner("request")
    request = ChatRequest(
        step=asked.text("step"),
        model=asked.text("model"),
        messages=asked.items("messages"),
        purpose=cast("Purpose", asked.text("purpose")),
    )
    keys = {question: as_text(key) for question, key in as_map(fields.value("keys")).items()}
    script = Script(fields.each("lines"), keys, fields.value("leaks") is True)
    return script.answer(request, fields.text("message"))


def _decisions(fields: Fields) -> Map:
    return {**decisions(turn_fields(as_map(fields.value("brief")), {}))}


def _scorecard(fields: Fields) -> Map:
    from hornbook._pages.scorecard import tables
    from hornbook_kernel.scorecard import read_sets, score

    card = score(read_sets(fields))
    shown: list[Value] = [
        {"title": title, "columns": [*columns], "rows": [[*row] for row in rows]}
        for title, columns, rows in tables(card)
    ]
    return {"passed": card["passed"], "authors": card["authors"], "tables": shown}


def _search(fields: Fields) -> Map:
    from hornbook_kernel.knowledge import Index, Passage, Source

    def passages(file: Fields) -> list[Passage]:
        return [Passage(p.text("heading", None), p.text("text")) for p in file.each("passages")]

    index = Index(
        (Source(*map(file.text, ("base", "ref", "name", "title"))), passages(file))
        for file in fields.each("files")
    )
    least = fields.value("min_score")
    found = index.search(
        fields.text("query"), fields.whole("top_k"), least if isinstance(least, int | float) else 0
    )
    return {"passages": list(found)}


def _open(fields: Fields) -> Map:
    from hornbook._wasm.own_course import open_course

    with _saved(fields) as file:
        return open_course(file, fields.text("text", None))


def _rezip(fields: Fields) -> Map:
    from hornbook._wasm.own_course import with_document

    content = with_document(base64.b64decode(fields.text("base64")), fields.text("text"))
    return {"base64": base64.b64encode(content).decode()}


def _replay(fields: Fields) -> Map:
    from hornbook._io.files import read_json
    from hornbook._pages.outline import outline
    from hornbook_kernel.run.journal import Journal
    from hornbook_kernel.run.replay import play_whole

    with _saved(fields) as file:
        journal = Journal.from_json(Fields(read_json(file, ENVELOPE_NESTING), "journal"))
    machine, start = play_whole(journal, {}), Fields(journal.start)
    return {
        "input": start.value("input"),
        "graph": outline(pick_agent(start.value("document"), start.text("agent", None)).graph),
        "events": [event.to_json() for event in machine.take_events()],
        "requests": [entry.request for entry in journal.entries],
        "differences": list(machine.differences),
        "error": (machine.result or {}).get("error"),
    }


def _conformance(fields: Fields) -> Map:
    from hornbook._conformance.cases import read_cases
    from hornbook._conformance.runner import run_cases

    with _saved(fields) as file:
        report = run_cases(read_cases(file.parent), hornbook_kernel.call)
    return {"cases": [case.to_json() for case in report.cases], "passed": report.count("passed")}


@contextmanager
def _saved(fields: Fields) -> Iterator[Path]:
    """A file that the page sent, alone in the current folder so that errors give its name only."""
    from tempfile import TemporaryDirectory

    from hornbook._io.files import write_atomically

    with TemporaryDirectory() as folder, chdir(folder):
        file = Path(Path(fields.text("name")).name)
        write_atomically(file, base64.b64decode(fields.text("base64")))
        yield file


_OPERATIONS: Final[dict[str, Operation]] = {
    "demo.chat": _chat,
    "demo.search": _search,
    "demo.decisions": _decisions,
    "demo.scorecard": _scorecard,
    "demo.open": _open,
    "demo.rezip": _rezip,
    "demo.replay": _replay,
    "demo.conformance": _conformance,
}


class _DemoDoor(Door):
    def _operation(self, name: str) -> Operation:
        return _OPERATIONS.get(name) or super()._operation(name)


call: Final = _DemoDoor().call
