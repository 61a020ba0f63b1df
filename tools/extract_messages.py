"""Find every message that a learner's page can show, and bring the catalogues up to date.

    python -m tools.extract_messages

A new message is added to each catalogue with no translation, and one that has gone is taken out.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

ROOT: Final = Path(__file__).parents[1]
LEARNER: Final = ROOT / "bindings/python/hornbook/server/learner"
PAGES: Final = LEARNER / "pages"

_KERNEL: Final = ROOT / "kernel/hornbook_kernel"
# Every sentence in these files may be said to a learner. It is translated as it leaves the server.
_SPEAK_TO_LEARNERS: Final = (
    *LEARNER.glob("*.py"),
    *(_KERNEL / f"classroom/{name}.py" for name in ("course/entries", "questions/quiz")),
    *(_KERNEL / f"classroom/workspace/{name}.py" for name in ("events", "stepping", "triggers")),
)
# Parts of the kernel's wording that a page shows, by how their names begin.
_WORDING: Final = {"questions.json": ("",), "workspace.json": ("title_", "plan_label")}
# These files speak to operators and teachers too. A learner meets only the messages that begin so.
_ALSO_SPEAK: Final = {
    LEARNER.parents[1] / "_store/learners.py": ("This course is full",),
    LEARNER.parents[1] / "_http/bodies.py": ("The body is over", "The body did not"),
    LEARNER.parent / "turns/writes.py": ("This learner's work",),
}
_SENTENCE: Final = re.compile(r"[A-Z][a-z]*[ ,].*[.?]", re.DOTALL)
_CALLS: Final = {"t": None, "tParts": None, "tn": (1, 2)}


def find_messages() -> Catalog:
    found = Catalog()
    for method, pattern in (("javascript", "*.mjs"), ("jinja2.ext:babel_extract", "*.html")):
        for path in sorted(PAGES.rglob(pattern)):
            options = {"parse_template_string": True, "silent": "false"}
            for _, message, _, _ in extract_from_file(method, path, _CALLS, options=options):
                found.add(message, locations=[(path.name, 0)])
    for path in sorted([*_SPEAK_TO_LEARNERS, *_ALSO_SPEAK]):
        for text in _messages_in(ast.parse(path.read_bytes())):
            if text.startswith(_ALSO_SPEAK.get(path, "")):
                found.add(text, locations=[(path.name, 0)])
    for name, beginnings in _WORDING.items():
        for part, text in json.loads((_KERNEL / "wording" / name).read_bytes()).items():
            if part.startswith(beginnings):
                found.add(text, locations=[(name, 0)])
    return found


def _messages_in(node: ast.AST) -> Iterator[str]:
    """Its sentences, and whatever it passes to `t`. Docstrings and the log are left out."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Call(ast.Attribute(ast.Name("_log"))):
            pass
        case ast.Call(ast.Name("t") | ast.Attribute(attr="t"), [ast.Constant(str(message))]):
            yield message
        case ast.Constant(str()) | ast.JoinedStr():
            if _SENTENCE.fullmatch(message := _as_template(node)):
                yield message
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _messages_in(child)


def _as_template(node: ast.Constant | ast.JoinedStr) -> str:
    """An f-string's places are numbered, so that renaming a variable changes no message."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    numbers = iter(range(len(parts)))
    return "".join(
        str(part.value) if isinstance(part, ast.Constant) else f"{{{next(numbers)}}}"
        for part in parts
    )


def main() -> None:
    found = find_messages()
    for path in sorted(PAGES.glob("catalogues/*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(found, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        missing = [
            message.id for message in catalogue if message.id and not all(forms(message.string))
        ]
        print(f"{path.name}: {len(missing)} to translate", *missing, sep="\n  ")


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if isinstance(text, str | None) else list(text)


if __name__ == "__main__":
    main()
