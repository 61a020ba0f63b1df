"""Time a turn's brief, and count how the students of MathDial are read.

python -m tools.bench_brief [MATHDIAL_TEST_JSONL]
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.concerns import read_concern
from hornbook_kernel.teaching.briefing import make_brief
from hornbook_kernel.teaching.moments import Exchange, standing
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Map, Value
from hornbook_kernel.wording import Wording

_SETTINGS: Map = {"goal": "Subtract by regrouping.", "help": "step_up", "ladder": True}
_QUESTION, _KEY = "What is 52 - 28?", "24"
_ROUNDS = 200


def _milliseconds(work: Callable[[], object]) -> float:
    work()
    start = time.process_time()
    for _ in range(_ROUNDS):
        work()
    return (time.process_time() - start) / _ROUNDS * 1000


def _brief(said: list[str]) -> str:
    history: list[Value] = []
    for message in said[:-1]:
        history.append({"role": "user", "content": message})
        history.append({"role": "assistant", "content": "Not yet. What is in the ones column?"})
    situation = Situation(message=said[-1], history=history, question=_QUESTION, answer=_KEY)
    return make_brief(_SETTINGS, None, situation, Wording()).text


def _bare_reading(said: list[str]) -> None:
    """What any brief must do: look for the key and for a concern in each message."""
    for message in said:
        answer_reached(_KEY, _QUESTION, [message])
        read_concern(message)


def _kinds(file: Path) -> Counter[str]:
    kinds: Counter[str] = Counter()
    for dialogue in map(json.loads, file.read_text("utf-8").splitlines()):
        tutor = ""
        for turn in dialogue["conversation"].split("|EOM|"):
            speaker, _, text = turn.partition(": ")
            if speaker == "Teacher":
                tutor = text.partition(")")[2]
            else:
                kinds[standing([Exchange(tutor, text)], dialogue["question"], []).kind.value] += 1
    return kinds


def main() -> None:
    for earlier in (0, 10):
        said = [f"i think its {30 + number}" for number in range(earlier + 1)]
        own, bare = (_milliseconds(partial(work, said)) for work in (_brief, _bare_reading))
        print(f"After {earlier} exchanges: {own:.2f} ms; the bare reading: {bare:.2f} ms")
    for name in sys.argv[1:]:
        print(dict(_kinds(Path(name))))


if __name__ == "__main__":
    main()
