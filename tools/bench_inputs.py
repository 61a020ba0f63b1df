"""What the benchmarks work on: VIABLE's benchmark files where they are at hand, else our own."""

import json
from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any, Final

ROOT: Final = Path(__file__).parents[1]
SHARED: Final = ROOT.parent / "shared" / "bench"

_EXPRESSIONS: Final = {
    "scope": {
        "input": "Is 3/4 more than 2/3? I drew them and they look alike.",
        "context": {"question": "Which is larger, 3/4 or 2/3?", "answer_key": "3/4"},
        "vars": {"tries": 1, "used": ["a drawing", "a number line"]},
        "tasks": [
            {"title": f"Compare pair {number}", "done": number < 3, "marks": number}
            for number in range(1, 13)
        ],
    },
    "items": [
        {"template": "{{context.question}}\nThe learner wrote: {{input}}"},
        {"template": "Try {{vars.tries + 1}}. They have used {{and_list(vars.used)}}."},
        {"template": "{{context}}"},
        {"expression": "vars.tries < 3 && contains(input, 'drew')"},
        {"expression": "sum(where(tasks, 'done'), 'marks')"},
        {"expression": "merge(vars, {next: find(tasks, 'done', false).title})"},
    ],
}


def file_text(name: str) -> bytes:
    """`learner.json`, `events.json` or `expressions.json`."""
    if (SHARED / name).is_file():
        return (SHARED / name).read_bytes()
    return json.dumps(_EXPRESSIONS if name == "expressions.json" else record(10_000)).encode()


def record(events: int, like: dict[str, Any] | None = None) -> dict[str, Any]:
    """A record of that many events and a fifth as many turns, each unlike the others."""
    seed = like or json.loads((ROOT / "schemas/examples/learning-events.example.json").read_bytes())

    def many(entries: list[Any], count: int, key: str) -> list[Any]:
        return [entry | {key: n} for n, entry in enumerate(islice(cycle(entries), count), 1)]

    return seed | {
        "events": many(seed["events"], events, "seq"),
        "turns": many(seed["turns"], events // 5, "turn_index"),
    }


def transforms(count: int) -> dict[str, Any]:
    """A graph whose Transform steps each add one to the last."""
    steps = [
        {
            "id": f"s{n}",
            "type": "transform",
            "config": {"output": {"n": f"{{{{s{n - 1}.n + 1}}}}" if n > 1 else 1}},
            "next": f"s{n + 1}",
        }
        for n in range(1, count + 1)
    ]
    first = {"id": "s0", "type": "input", "next": "s1"}
    last = {"id": f"s{count + 1}", "type": "output", "config": {"text": "done"}}
    return {"version": 1, "entry": "s0", "nodes": [first, *steps, last]}


def prose(words_each: int) -> Iterator[str]:
    """Texts without end, of made-up words that are as unevenly common as real ones."""
    random = Random(1)
    vocabulary = ["".join(random.choices(ascii_lowercase, k=7)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    while True:
        yield " ".join(random.choices(vocabulary, cum_weights=weights, k=words_each))
