"""Writing out everything that a port's own tests need, so that they need no Python."""

import re
import shutil
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from typing import Final

from hornbook._conformance.cases import BUNDLED_SUITES, read_folder
from hornbook._conformance.rules import BUNDLED_SPEC
from hornbook._io.folders import staged_folder
from hornbook_kernel.errors import HornbookError

_FOLDERS: Final = {
    "conformance": BUNDLED_SUITES,
    "schemas": Path(str(files("hornbook_kernel") / "schemas")),
    "spec": BUNDLED_SPEC,
    "wording": Path(str(files("hornbook_kernel") / "wording")),
}
_PYTHON: Final = shutil.ignore_patterns("*.py", "__pycache__")
_LINK_TO_A_GUIDE: Final = re.compile(r"\[([^][]+)\]\(\.\./(docs/[^)#]+)[^)]*\)")

_README: Final = """\
# Hornbook's conformance suites

Version {edition.version}, `{edition.hash}`: {count:,} cases. [MIT licence](LICENSE).

| Path | Holds |
| --- | --- |
| `conformance/` | The cases, as JSON |
| [`spec/suites.md`](spec/suites.md) | The file format, and the rules for matching a result |
| [`spec/matching.json`](spec/matching.json) | Trials for a runner of your own |
| [`conformance/CHANGELOG.md`](conformance/CHANGELOG.md) | What changed in each version |
| [`spec/levels.md`](spec/levels.md) | What a port can claim; as data, `spec/levels.json` |
| [`spec/README.md`](spec/README.md) | The specification, whose rules the cases name |
| `schemas/` | JSON Schemas for the documents, the suite files and the protocol |
| `wording/` | Hornbook's own prompts and lines for learners, as named parts that a port may load |

To test a port in its own language:

1. Write a runner as `spec/suites.md` says, and check it against `spec/matching.json`.
2. Read each `conformance/*.json` whose `suite` is `protocol` or an operation that the port has.
3. Put each case to the port, and match its answers.

Cases tagged `wording` or `lone-surrogate` are optional. Quote the version and the hash with any
claim. `hornbook conformance --export FOLDER` wrote these files. Paths in `docs/` and `kernel/` are
in Hornbook's repository, and no rule depends on them.
"""


def export_suites(folder: str) -> str:
    """Gives a line that says what was written. Raises `file_unwritable`."""
    cases, edition = read_folder(None)
    # Files left from another edition would be read as part of this one.
    if any(Path(folder).glob("*")):
        raise HornbookError("file_unwritable", f"{folder}: The folder must be new or empty.", 400)
    with staged_folder(folder) as draft:
        _write(draft, _README.format(edition=edition, count=len(cases)))
    return f"Wrote suites {edition}, {len(cases)} cases, to {folder}."


def _write(folder: Path, readme: str) -> None:
    for name, source in _FOLDERS.items():
        shutil.copytree(source, folder / name, ignore=_PYTHON, copy_function=shutil.copyfile)
    for chapter in (folder / "spec").glob("*.md"):
        # The guides are not exported, so a link to one becomes its path.
        text = _LINK_TO_A_GUIDE.sub(r"\1 (`\2`)", chapter.read_text("utf-8"))
        chapter.write_text(text, encoding="utf-8", newline="\n")
    for path in metadata.files("hornbook") or []:
        if path.parent.name == "licenses":
            (folder / path.name).write_bytes(path.read_binary())
    (folder / "README.md").write_text(readme, encoding="utf-8")
