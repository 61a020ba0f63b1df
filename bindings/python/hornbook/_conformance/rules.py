"""Reading the numbered rules out of the specification's chapters."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Final

from hornbook._io.files import read_text
from hornbook._io.packaged import SPEC

BUNDLED_SPEC: Final = Path(str(SPEC))

_OPENING: Final = re.compile(r"\*\*([A-Z]+-[0-9]+)\*\* ?")
_HEADING: Final = re.compile(r"#+ ")


def read_rules(folder: Path) -> Iterator[tuple[str, str]]:
    """Each rule's id and Markdown text. A rule runs to the next rule or heading."""
    for chapter in sorted(folder.glob("*.md")):
        for first, *rest in _passages(read_text(chapter)):
            if opening := _OPENING.match(first):
                yield opening[1], "\n".join((first[opening.end() :], *rest)).strip()


@cache
def rule_texts() -> dict[str, str]:
    """The rules that Hornbook ships, by id."""
    return dict(read_rules(BUNDLED_SPEC))


def _passages(chapter: str) -> list[list[str]]:
    passages = [[""]]
    in_code = False
    for line in chapter.splitlines():
        in_code ^= line.lstrip().startswith("```")
        if not in_code and (_OPENING.match(line) or _HEADING.match(line)):
            passages.append([])
        passages[-1].append(line)
    return passages
