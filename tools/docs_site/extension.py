"""What Sphinx needs beyond plain Markdown: navigation, links to folders, and a search for rules."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

_LINK_TO_A_PAGE: Final = re.compile(r"\]\(([\w./-]+)\.md\)")
_RULE_ID: Final = re.compile(r"[A-Z]+-\d+")


def setup(app: Sphinx) -> ExtensionMetadata:
    folders: set[Path] = set()
    app.connect("source-read", _add_navigation)
    # Sphinx collects the index at the default priority, 500, so the rules are added before that.
    app.connect("doctree-read", _index_rules, priority=400)
    app.connect("doctree-read", lambda app, tree: folders.update(_link_folders(app, tree)))
    app.connect("html-collect-pages", lambda app: _publish_folders(app, folders))
    return {"parallel_read_safe": False}


def _add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """Build the sidebar from the manual's index and from the specification's table of chapters.

    Sphinx warns of any page that neither of them lists, which fails the build.
    """
    root = Path(app.srcdir)
    if page == "README":
        source[0] += _toctree(["/docs/README"])
        for section in (root / "docs/README.md").read_text("utf-8").split("\n## ")[1:]:
            source[0] += _toctree(_listed_pages(section, root, "docs"), section.partition("\n")[0])
    elif page == "spec/README":
        source[0] += _toctree(_listed_pages(source[0], root, "spec"))
    elif page == "examples/README":
        inner = sorted(root.glob("examples/*/README.md"))
        source[0] += _toctree([f"{path.parent.name}/README" for path in inner])


def _listed_pages(text: str, root: Path, folder: str) -> list[str]:
    """The pages that are linked first in a row of a table."""
    rows = [line for line in text.splitlines() if line.startswith("| [")]
    targets = [found[1] for row in rows if (found := _LINK_TO_A_PAGE.search(row))]
    return [f"/{(root / folder / each).resolve().relative_to(root).as_posix()}" for each in targets]


def _toctree(pages: list[str], caption: str = "") -> str:
    options = [":hidden:", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["\n\n```{toctree}", *options, "", *pages, "```\n"])


def _index_rules(app: Sphinx, tree: nodes.document) -> None:
    """Give each rule of the specification an anchor, and let a search for its id find it."""
    for paragraph in list(tree.findall(nodes.paragraph)):
        first = next((child for child in paragraph.children if child.astext()), None)
        if isinstance(first, nodes.strong) and _RULE_ID.fullmatch(rule := first.astext()):
            paragraph["ids"].append(rule)
            paragraph.append(addnodes.index(entries=[("single", rule, rule, "main", None)]))


def _link_folders(app: Sphinx, tree: nodes.document) -> Iterator[Path]:
    """Point each link to a folder at a page that lists its files, and yield those folders."""
    here = Path(app.env.doc2path(app.env.docname)).parent
    for link in list(tree.findall(addnodes.pending_xref)):
        target = link["reftarget"]
        if target and (here / target).is_dir():
            link.replace_self(
                nodes.reference("", "", *link.children, refuri=f"{target}/index.html")
            )
            yield (here / target).resolve()


def _publish_folders(app: Sphinx, folders: set[Path]) -> Iterator[tuple[str, dict[str, Any], str]]:
    for folder in sorted(folders):
        path = folder.relative_to(app.srcdir)
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(folder, app.outdir / path, ignore=ignored, dirs_exist_ok=True)
        files = sorted(
            file.relative_to(folder).as_posix()
            for file in folder.rglob("*")
            if file.is_file() and "__pycache__" not in file.parts
        )
        title = f"{path.as_posix()}/"
        yield f"{title}index", {"title": title, "files": files}, "folder.html"
