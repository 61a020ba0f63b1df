"""Writing the demo's folder: the page, its lessons, the spec, the suites and the bundle."""

import json
import re
from collections.abc import Iterator
from importlib.resources import as_file, files
from pathlib import Path
from typing import Final

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt

from hornbook._files import staged_folder, write_folder
from hornbook.browser.bundle import Entry, tree, write_bundle
from hornbook.conformance.cases import read_cases
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.evidence.suggestions.levels import LEVEL_NAMES
from hornbook_kernel.values import Map, export
from hornbook_kernel.wording import default_parts

# What `door` imports of the binding. None of it needs more than the kernel does.
_CARRIED: Final = (
    *("__init__.py", "_documents.py", "_files.py", "_packages.py", "services/scripted.py"),
    *("demo/door.py", "reports/outline.py", "demo/script.py"),
)
_BASE: Final = re.compile(r"/|(?:/[\w~%-][\w.~%-]*+)++/?")


def write_site(
    folder: Path, lessons: list[Map], base: str | None, pyodide: Path, python: str | None
) -> str:
    """Write the demo, and say in a sentence whether its bundle is precompiled."""
    if base is not None and not _BASE.fullmatch(base):
        raise bad_request(f"--base must be a path such as /demo, not {base}.")
    content = dict([*tree(files(__package__) / "page", ""), *_spec(), *_suites()])
    content["page.css"] = (files("hornbook") / "reports/templates/page.css").read_bytes()
    content["lessons.json"] = _json(export(list(lessons)))
    content["index.html"] = _index(content["index.html"].decode(), base).encode()
    with staged_folder(folder) as draft:
        write_folder(draft, content)
        return write_bundle(draft / "hornbook", pyodide, python, "hornbook.demo.door", _carried())


def find_pyodide() -> Path:
    """npm's package: under the current folder, or beside the page's sources in a checkout."""
    for home in (Path(), Path(__file__).with_name("page").resolve().parent):
        if (folder := home / "node_modules/pyodide").is_dir():
            return folder
    message = "The demo needs Pyodide. Run `npm install pyodide@314`, or name it with --pyodide."
    raise HornbookError("pyodide_missing", message, 400)


def _carried() -> Iterator[Entry]:
    for name in _CARRIED:
        yield f"hornbook/{name}", (files("hornbook") / name).read_bytes()
    yield from tree(files("hornbook") / "conformance", "hornbook/conformance/")


def _index(template: str, base: str | None) -> str:
    levels = [
        (level, name, default_parts()[f"teaching.help_{level}"])
        for level, name in LEVEL_NAMES.items()
    ]
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    prefix = "" if base is None else f"{base.rstrip('/')}/"
    return jinja.from_string(template).render(base=prefix, levels=levels, version=__version__)


def _spec() -> Iterator[Entry]:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    for name, text in tree(files("hornbook") / "spec", "spec/"):
        if name.endswith(".md"):
            yield f"{name.removesuffix('.md')}.html", markdown.render(text.decode()).encode()


def _suites() -> Iterator[Entry]:
    """The suite files as they are, and an index of which cases each holds for each rule."""
    index: dict[str, dict[str, dict[str, int]]] = {"suites": {}, "rules": {}}
    with as_file(files("hornbook") / "suites") as folder:
        yield from tree(folder, "suites/")
        for case in read_cases(folder):
            for table, key in [("suites", case.suite), *(("rules", rule) for rule in case.rules)]:
                counts = index[table].setdefault(key, {})
                counts[case.source.name] = counts.get(case.source.name, 0) + 1
    yield "suites.json", _json(index)


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
