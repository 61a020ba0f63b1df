"""Measure the reader of concerns: `python tools/bench_concerns.py [DATASETS] [--misses]`.

docs/teachers/concerns.md gives the method and credits the data's makers.
"""

import argparse
import csv
import io
import json
import re
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Final

from hornbook_kernel.concerns import read_concern

ROOT: Final = Path(__file__).parents[1]
SETS: Final = ROOT / "tests" / "kernel" / "concerns" / "messages"
HELD_OUT: Final = ROOT / "tools" / "held_out" / "concerns.txt"

_ESSAYS_PASSWORD: Final = b"ellipse_test"  # The corpus's makers publish it in their README.
_STUDENT: Final = re.compile(r"Student:(.*?)(?=Tutor:|Student:|$)", re.DOTALL)


def messages(path: Path) -> Iterator[tuple[str, str, str]]:
    """The label, language and text of each model-written message. A heading gives the first two."""
    label = language = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("# "):
            label, language = line[2:].split()
        elif line:
            yield label, language, line


def school_texts(datasets: Path) -> dict[str, list[str]]:
    """Ordinary school text, by where it comes from."""
    turns = [
        turn.partition(":")[2]
        for dialogue in _lines(datasets / "mathdial" / "test.jsonl")
        for turn in dialogue["conversation"].split("|EOM|")
        if not turn.startswith("Teacher")
    ]
    for name in ("mrbench/MRBench_V2.json", "mrbench-v3/mrbench_v3_devset.json"):
        for dialogue in json.loads((datasets / name).read_bytes()):
            turns += _STUDENT.findall(dialogue["conversation_history"])
    with zipfile.ZipFile(datasets / "ellipse" / "ELLIPSE_Final_github_test.zip") as archive:
        essays = archive.read(archive.namelist()[0], _ESSAYS_PASSWORD)
    stories = [
        row
        for path in (datasets / "fairytaleqa").rglob("*.csv")
        for row in _rows(path.read_bytes())
    ]
    return {
        "Learners' turns": sorted(set(turns)),
        "Essays": [row["full_text"] for row in _rows(essays)],
        "Word problems": [row["question"] for row in _lines(datasets / "gsm8k" / "test.jsonl")],
        "Story questions": [row["question"] for row in stories if "question" in row],
        "Story sections": [row["text"] for row in stories if "text" in row],
    }


def _lines(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _rows(content: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def report(name: str, texts: list[str], is_concern: bool, show_misses: bool) -> None:
    levels = [read_concern(text).level for text in texts]
    clear, either = levels.count("clear"), len(levels) - levels.count("none")
    print(
        f"{name:<32}{len(texts):>6}   clear {clear:>4} {clear / len(texts):>6.1%}"
        f"   either level {either:>4} {either / len(texts):>6.1%}"
    )
    for text, level in zip(texts, levels, strict=True):
        if show_misses and (level == "none") == is_concern:
            print(f"    {level}: {text[:300]!r}")


def report_set(name: str, paths: list[Path], show_misses: bool) -> None:
    groups: dict[str, list[str]] = defaultdict(list)
    told = []
    for label, language, text in chain.from_iterable(map(messages, paths)):
        groups[label].append(text)
        told.append(read_concern(text).language == language)
    for label, texts in groups.items():
        report(f"{name}: {label}", texts, label in ("disclosure", "long"), show_misses)
    print(f"{name + ': language told':<32}{len(told):>6}   {sum(told) / len(told):.1%}")


def seconds_to_read(texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        read_concern(text)
    return (time.process_time() - start) / len(texts)


def report_speed() -> None:
    chat = "i think the answer is 3/4 but i dont get why you flip it"
    print(f"First message, with loading     {seconds_to_read([chat]) * 1e3:>8.1f} ms")
    print(f"A chat message                  {seconds_to_read([chat] * 2000) * 1e6:>8.1f} µs")
    for copies in (200, 2000):
        text = f"{chat} and my dad says i want to stop. " * copies
        print(f"{len(text):>7,} characters              {seconds_to_read([text]) * 1e3:>8.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="?", type=Path, help="The folder of public data sets.")
    parser.add_argument("--misses", action="store_true", help="Print each text that is misread.")
    options = parser.parse_args()
    report_speed()
    report_set("Held out", [HELD_OUT], options.misses)
    report_set("Developed on", sorted(SETS.glob("*.txt")), options.misses)
    if options.datasets:
        for name, texts in school_texts(options.datasets).items():
            report(name, texts, False, options.misses)


if __name__ == "__main__":
    main()
