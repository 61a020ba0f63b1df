"""Time a search of an invented graph as large as Eedi's (docs/reference/speed.md).

The baseline is `json.loads` of the same copy, which any reader of it must pay once.
"""

import json
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Final

from hornbook import find_misconceptions
from hornbook.resources import get_resource
from hornbook.resources.connectors.eedi_misconceptions_graph import CONNECTOR, read_graph

_MISCONCEPTIONS, _CONSTRUCTS, _LINKS = 8117, 2258, 19_294
_WORDS: Final = [f"word{number}" for number in range(1500)]


def _table() -> str:
    chance = random.Random(1)
    slips = [" ".join(chance.choices(_WORDS, k=11)) for _ in range(_MISCONCEPTIONS)]
    skills = [" ".join(chance.choices(_WORDS, k=9)) for _ in range(_CONSTRUCTS)]
    links = ((link % _MISCONCEPTIONS, link % _CONSTRUCTS) for link in range(_LINKS))
    rows = (f"{slip},{slips[slip]},{skill},{skills[skill]}" for slip, skill in links)
    return "\n".join(["MisconceptionId,MisconceptionName,ConstructId,ConstructName", *rows])


def _milliseconds(work: Callable[[], object]) -> float:
    """The median of 9, in processor time."""
    times = []
    for _ in range(9):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder, "misconception-map.csv")
        download.write_text(_table(), "utf-8")
        copy = get_resource(CONNECTOR.id, folder=folder, from_path=download)
        search = partial(find_misconceptions, "word1 word2 word3", folder=folder)

        def first_search() -> None:
            read_graph.cache_clear()
            search()

        timed: dict[str, Callable[[], object]] = {
            "Baseline: json.loads of the copy": partial(json.loads, copy.read("graph.json")),
            "The first search": first_search,
            "Each later search": search,
        }
        for name, work in timed.items():
            print(f"{name}: {_milliseconds(work):.0f} ms")


if __name__ == "__main__":
    main()
