"""Time the grid and a learner's page for a class of 30, as its conversations grow.

Each learner has tried every question three times. The figures are processor time, best of five.
"""

import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import Connection
from starlette.testclient import TestClient

from hornbook._store import Store, evidence, learners
from hornbook._store.evidence import Evidence, Origin
from hornbook.server import create_app
from hornbook.testing import ScriptedModel
from hornbook_kernel.classroom.workspace import read_workspace, work_on_question
from hornbook_kernel.values import Map, as_list, as_map, parse_json

PACKAGE = Path(__file__).parents[1] / "examples" / "fractions-practice.json"
PLACE = "same-size-pieces/practice-with-hints"
CONSOLE = "/console/packages/file-fractions-practice"
TOKEN = "a-token-for-the-benchmark"


def enrol(db: Connection) -> list[str]:
    package = as_map(parse_json(PACKAGE.read_bytes()))
    activity = as_map(as_list(as_map(package["course"])["activities"])[0])
    panel = read_workspace(activity, package).panels[0]
    events: list[Map] = []
    for item in panel.quiz.items if panel.quiz else ():
        for response in ("101", "102", "103"):
            _, event = work_on_question(panel, {"item": item.id, "response": response}, events, 0)
            events += [event] if event else []
    ids = [learners.create(db, "same-size-pieces", f"Learner {n}").id for n in range(30)]
    pieces = (Evidence.record(PLACE, id, None, [event]) for id in ids for event in events)
    evidence.add(db, pieces, Origin("page"))
    return ids


def add_turns(ids: list[str], numbers: range, db: Connection) -> None:
    words = "Try drawing both fractions on bars of the same length. " * 6
    for number in numbers:
        run: Map = {"run_id": f"agtr_{number:032x}", "output": {"text": words}, "steps": []}
        turn: Map = {"run_id": run["run_id"], "message": words, "reply": words}
        learner = ids[number % len(ids)]
        record = Evidence.record(PLACE, learner, None, turns=[turn])
        origin = Origin("page", f"agtc_{learner}", str(run["run_id"]))
        evidence.add(db, [Evidence("run", PLACE, learner, record.at, run), record], origin)


def milliseconds(client: TestClient, path: str) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        client.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).raise_for_status()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Store.open(folder)) as store:
        ids = store.run_now(enrol)
        app = create_app(
            [PACKAGE], token=TOKEN, data_dir=folder, services={"chat": ScriptedModel()}
        )
        with TestClient(app) as client:
            for numbers in (range(1000), range(1000, 100_000)):
                store.run_now(partial(add_turns, ids, numbers))
                grid = milliseconds(client, f"{CONSOLE}/activities/practice-with-hints/grid")
                learner = milliseconds(client, f"{CONSOLE}/people/{ids[0]}")
                print(f"{numbers.stop:>7,} turns: grid {grid:.0f} ms, one learner {learner:.0f} ms")


if __name__ == "__main__":
    main()
