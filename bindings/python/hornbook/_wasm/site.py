"""Writing the demo's folder: the page, its lessons, the spec, the suites and the bundle."""

import json
import re
from collections.abc import Iterator
from importlib.resources import as_file, files
from pathlib import Path
from typing import Final

from markdown_it import MarkdownIt

from hornbook._conformance.cases import HOST_SUITES, read_cases
from hornbook._io.folders import staged_folder, write_folder
from hornbook._io.packaged import EXAMPLES, SPEC, SUITES, NamedFile, tree
from hornbook._pages.pages import load_templates
from hornbook._wasm.bundle import write_bundle
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.evidence.suggestions.levels import LEVEL_NAMES
from hornbook_kernel.scorecard import SET_FILES
from hornbook_kernel.values import Map, export
from hornbook_kernel.wording import default_parts

# What `door` imports of the binding. None of it needs more than the kernel does.
_CARRIED: Final = (
    *("__init__.py", "_api/documents.py", "_io/files.py", "_io/packaged.py", "_io/packages.py"),
    *("_io/text.py", "_pages/layout.py", "_data/spec/levels.json"),
    *("_pages/outline.py", "_pages/moments.py", "services/knowledge/contents.py"),
    *("_wasm/door.py", "_wasm/own_course.py", "_pages/scorecard.py"),
)
_HOSTS_SUITE_FILES: Final = tuple(f"suites/{suite}-" for suite in HOST_SUITES)
_BASE: Final = re.compile(r"/|(?:/[\w~%-][\w.~%-]*+)++/?")


def write_site(
    folder: Path, lessons: list[Map], base: str | None, pyodide: Path, python: str | None
) -> str:
    """Write the demo, and say in a sentence whether its bundle is precompiled."""
    if base is not None and not _BASE.fullmatch(base):
        raise bad_request(f"--base must be a path such as /demo, not {base}.")
    content = dict([*tree(files(__package__) / "page", ""), *_spec(), *_suites()])
    content |= dict(tree(files("hornbook._pages") / "static"))
    content |= dict(tree(SPEC / "scorecard", "scorecard/"))
    content["example.json"] = (EXAMPLES / "fractions-practice.json").read_bytes()
    content["scorecard.json"] = _json(SET_FILES)
    content["page.css"] = (files("hornbook") / "_pages/templates/page.css").read_bytes()
    content["lessons.json"] = _json(export(list(lessons)))
    content["index.html"] = _index(content["index.html"].decode(), base).encode()
    with staged_folder(folder) as draft:
        write_folder(draft, content)
        return write_bundle(draft / "hornbook", pyodide, python, "hornbook._wasm.door", _carried())


def find_pyodide() -> Path:
    """npm's package: under the current folder, or beside the page's sources in a checkout."""
    for home in (Path(), Path(__file__).with_name("page").resolve().parent):
        if (folder := home / "node_modules/pyodide").is_dir():
            return folder
    message = "The demo needs Pyodide. Run `npm install pyodide@314`, or name it with --pyodide."
    raise HornbookError("pyodide_missing", message, 400)


def _carried() -> Iterator[NamedFile]:
    for name in _CARRIED:
        yield f"hornbook/{name}", (files("hornbook") / name).read_bytes()
    for package in ("_conformance", "_scripted"):
        yield from tree(files("hornbook") / package, f"hornbook/{package}/")


def _index(template: str, base: str | None) -> str:
    levels = [
        (level, name, default_parts()[f"teaching.help_{level}"])
        for level, name in LEVEL_NAMES.items()
    ]
    prefix = "" if base is None else f"{base.rstrip('/')}/"
    page = load_templates("hornbook._pages").from_string(template)
    return page.render(base=prefix, levels=levels, version=__version__)


def _spec() -> Iterator[NamedFile]:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    for name, text in tree(SPEC, "spec/"):
        if name.endswith(".md"):
            yield f"{name.removesuffix('.md')}.html", markdown.render(text.decode()).encode()


def _suites() -> Iterator[NamedFile]:
    """The suite files as they are, and an index of which cases each holds for each rule."""
    index: dict[str, dict[str, dict[str, int]]] = {"suites": {}, "rules": {}}
    with as_file(SUITES) as folder:
        # A page can play a port, but not a host.
        yield from (f for f in tree(folder, "suites/") if not f[0].startswith(_HOSTS_SUITE_FILES))
        for case in (case for case in read_cases(folder) if case.suite not in HOST_SUITES):
            for table, key in [("suites", case.suite), *(("rules", rule) for rule in case.rules)]:
                counts = index[table].setdefault(key, {})
                counts[case.source.name] = counts.get(case.source.name, 0) + 1
    yield "suites.json", _json(index)


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
