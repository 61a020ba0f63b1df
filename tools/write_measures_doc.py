"""Write the tables that end docs/researchers/measures.md. With --check, fail if stale."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hornbook_kernel.evidence.measures import METRICS, WRITING
from hornbook_kernel.evidence.measures.definition import Measure, bibliography
from hornbook_kernel.values import as_map

TARGET = Path(__file__).parents[1] / "docs/researchers/measures.md"
MARK = "<!-- From here on, written by tools/write_measures_doc.py. -->\n"


def page() -> str:
    lines = [
        *("", "## Metrics", "", *table(METRICS)),
        *("", "## Writing", "", *table(WRITING)),
        *("", "## Sources", ""),
        "These are the works that VIABLE cites. We have not checked them against the publications.",
        "",
        *sources(),
    ]
    return TARGET.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def table(measures: Iterable[Measure[Any]]) -> Iterator[str]:
    yield "| Key | Unit | What it is | Caveat | Sources |"
    yield "| --- | --- | --- | --- | --- |"
    for each in measures:
        meaning = f"**{each.label}.** {each.definition} {each.rationale}".strip()
        cells = (f"`{each.key}`", each.unit, meaning, each.caveat, ", ".join(each.sources))
        yield f"| {' | '.join(cells)} |"


def sources() -> Iterator[str]:
    for key, entry in bibliography().items():
        work = as_map(entry)
        title = f"[{work['title']}]({work['url']})" if work["url"] else work["title"]
        venue = f" {work['venue']}." if work["venue"] else ""
        yield f"- {key}: {work['authors']} ({work['year']}). {title}.{venue}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    if not parser.parse_args().check:
        TARGET.write_text(page(), encoding="utf-8")
    elif TARGET.read_text("utf-8") != page():
        sys.exit("docs/researchers/measures.md is stale. Run: python tools/write_measures_doc.py")


if __name__ == "__main__":
    main()
