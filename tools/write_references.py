"""Write the generated pages of docs/reference/: `python -m tools.write_references`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

from tools.references.commands import commands_page
from tools.references.python_api import python_api_page
from tools.references.steps import steps_page

FOLDER = Path(__file__).parents[1] / "docs/reference"
PAGES: Final[dict[str, Callable[[], str]]] = {
    "commands.md": commands_page,
    "python-api.md": python_api_page,
    "steps.md": steps_page,
}

_COMMAND: Final = "python -m tools.write_references"
_NOTICE: Final = f"<!-- Do not edit this page. Change the code, and run `{_COMMAND}`. -->\n"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    only_check = parser.parse_args(arguments).check
    stale = []
    for name, write in PAGES.items():
        page, text = FOLDER / name, _NOTICE + write()
        if not only_check:
            page.write_text(text, encoding="utf-8")
        elif not page.is_file() or page.read_text("utf-8") != text:
            stale.append(name)
    if stale:
        sys.exit(f"Stale in docs/reference/: {', '.join(stale)}. Run: {_COMMAND}")


if __name__ == "__main__":
    main()
