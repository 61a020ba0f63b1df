"""Documents, values, packages and graphs."""

import io
import json
import os
import zipfile
from pathlib import Path

from hornbook import HornbookError
from hornbook._api.documents import load
from hornbook._io import contents
from hornbook._io.packages import FILE_BYTES, Package, open_package
from hornbook_kernel import call
from hornbook_kernel.addresses import public_url
from hornbook_kernel.agent_tests.cases import read_cases
from hornbook_kernel.concerns import read_school_phrases
from hornbook_kernel.graph.faults import check_graph
from hornbook_kernel.values import json_text
from tests.graphs import graph, step
from tests.limits.trials import GIB, add_inflating, padded, sized, tried_elsewhere

MANIFEST = "package.viable.json"
KERNEL = "hornbook_kernel.limits:"
EXPRESSION_TESTS = "tests/kernel/expressions/test_limits.py::test_"


@sized("A JSON text", far=64 * GIB)
def json_file(size):
    with Path("a.json").open("wb") as file:
        file.writelines(padded(b"{}", size) if size < GIB else ())
    os.truncate("a.json", size)
    load("a.json")


@sized("Nesting", far=10**6)
def nested_file(depth):
    Path("a.json").write_text("[" * depth + "]" * depth)
    load("a.json")


@sized("Nesting of an envelope", far=10**6)
def nested_line(depth):
    more = "[" * (depth - 2) + "]" * (depth - 2)
    if error := json.loads(call(f'{{"op": "describe", "input": {{"a": {more}}}}}')).get("error"):
        raise HornbookError(error["code"], error["message"])


tried_elsewhere(
    "A computed value",
    KERNEL + "VALUE_SIZE",
    "expressions/text-at-size-limit",
    EXPRESSION_TESTS + "what_would_be_too_large_is_refused",
)
tried_elsewhere(
    "Work", KERNEL + "RUN_WORK", "expressions/work-within-limit", "expressions/work-past-limit"
)
tried_elsewhere(
    "An expression's length",
    KERNEL + "EXPRESSION_LENGTH",
    "expressions/expression-at-length-limit",
    EXPRESSION_TESTS + "a_template_of_endless_placeholders_is_refused",
)
tried_elsewhere(
    "An expression's depth",
    KERNEL + "EXPRESSION_DEPTH",
    "expressions/brackets-at-depth-limit",
    EXPRESSION_TESTS + "deep_nesting_is_refused",
)


@sized("An address", far=10**7)
def address(length):
    public_url("https://example.org/".ljust(length, "a"))


@sized("A zip", far=64 * GIB)
def zip_file(size):
    def zipped(filling):
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr(MANIFEST, "{}")
            archive.writestr("filling", bytes(filling))
        return content.getvalue()

    Path("a.zip").write_bytes(zipped(size - len(zipped(0)) if size < GIB else 0))
    os.truncate("a.zip", size)
    open_package("a.zip")


@sized("A zip's entries", far=30_000)
def zip_entries(count):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in (MANIFEST, *map(str, range(1, count))):
            archive.writestr(zipfile.ZipInfo(name), "{}")
    open_package("a.zip")


@sized("A zip's manifest", far=3 * GIB)
def zip_manifest(size):
    with zipfile.ZipFile("a.zip", "w") as archive:
        add_inflating(archive, MANIFEST, size, b"{}")
    open_package("a.zip")


@sized("A package's file", far=3 * GIB)
def zip_member(size):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr(MANIFEST, "{}")
        add_inflating(archive, "notes.md", size)
    open_package("a.zip").read("notes.md")


@sized("A package's files", far=100 * GIB)
def files_together(size):
    whole, rest = divmod(size, FILE_BYTES)
    files = [{"path": f"{n}/{each}"} for n, each in enumerate([FILE_BYTES] * whole + [rest])]
    package = Package({"files": files}, lambda path: bytes(int(path.partition("/")[2])))
    contents.read_carried_files(package, contents.FILES)


def _chain(count, **config):
    steps = (step(f"s{n}", "input", f"s{n + 1}") for n in range(count - 1))
    return graph(*steps, step(f"s{count - 1}", "output", **config))


@sized("A graph's steps", far=50_000)
def graph_steps(count):
    check_graph(_chain(count))


@sized("An Agent step's drawn tools", far=50_000)
def drawn_tools(count):
    tools = [{"name": f"t{n}", "description": "Does nothing."} for n in range(count)]
    agent = step("tutor", "agent", "reply", model="m", tools={"steps": tools})
    branches = {tool["name"]: "tutor" for tool in tools}
    check_graph(graph(agent | {"branches": branches}, step("reply", "output")))


@sized("A graph's size", far=15_000_000)
def graph_size(size):
    written = _chain(2) | {"note": ""}
    check_graph(written | {"note": "a" * (size - len(json_text(written)))})


@sized("A step's settings", far=15_000_000)
def config_size(size):
    check_graph(_chain(2, text="a" * (size - len('{"text":""}'))))


@sized("Agent tests", far=10**6)
def agent_tests(count):
    read_cases([{"name": f"c{n}", "message": "Hi", "rubric": "Helps."} for n in range(count)])


@sized("A school's phrases", far=10**6)
def many_phrases(count):
    read_school_phrases(["old quarry"] * count)


@sized("A school's phrase", far=10**5)
def long_phrase(words):
    read_school_phrases(["quarry " * words])
