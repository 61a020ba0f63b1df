"""The learners' pages, and what a course holds."""

import asyncio
import json
from contextlib import closing
from functools import partial
from pathlib import Path
from uuid import uuid4

from starlette.testclient import TestClient

from hornbook import HornbookError
from hornbook._store import Store, learners, sections, tables, work
from hornbook.server import create_app
from hornbook.server.learner.limits import Limits
from tests.limits.hosts import JSON, client_of, code_in, stop_the_clock
from tests.limits.runs import streamed
from tests.limits.trials import (
    GIB,
    code_of,
    counted,
    padded,
    sized,
    tried_elsewhere,
)
from tests.server.learner.course import TOKEN, write_package

COURSE = "/course/maths"
RATES = {
    "Messages": ["messages"],
    "Joining": ["join", "leave", "section"],
    "Saving": ["home", "events", "draft", "annotations", "history"],
    "Answers": ["questions"],
    "Readings": ["reading"],
    "Other calls": ["open", "done", "panels", "step", "rate"],
}


def school():
    return create_app(write_package(Path("package")), token=TOKEN, data_dir=uuid4().hex)


def _from_one(endpoints, visitor_of, count):
    """What the page asks for is counted apart, so each endpoint must give the same."""
    stop_the_clock()
    limits = Limits()
    first, *others = (
        [code_of(limits.admit, endpoint, visitor_of(n), "address") for n in range(count)]
        for endpoint in endpoints
    )
    assert all(other == first for other in others)
    return first


for _name, _endpoints in RATES.items():
    counted(f"{_name} from one browser")(partial(_from_one, _endpoints, lambda _: "visitor"))
    counted(f"{_name} from one address")(partial(_from_one, _endpoints, str))


def _ask_in_turn(requests):
    async def ask():
        async with client_of(school()) as client:
            return [await request(client) for request in requests]

    return asyncio.run(ask())


def _learner_asks(path, visitor, **body):
    return lambda client: client.post(f"{COURSE}/{path}", json={"visitor": visitor, **body})


@counted("New learners", times=2)
def new_learners(count):
    return map(code_in, _ask_in_turn(_learner_asks("home", uuid4().hex) for _ in range(count)))


@sized("A batch of events", far=100 * GIB)
def events_body(size):
    async def send():
        visitor = uuid4().hex
        body = streamed(padded(json.dumps({"visitor": visitor, "events": []}).encode(), size))
        async with client_of(school()) as client:
            await _learner_asks("home", visitor)(client)
            return await client.post(f"{COURSE}/alone/events", content=body, headers=JSON)

    if code := code_in(asyncio.run(send())):
        raise HornbookError(code, "")


tried_elsewhere(
    "A learner's events",
    "hornbook.server.learner.activity_session:_MOST_RECORDED",
    "tests/server/learner/test_work.py::test_a_batch_that_is_sent_again_counts_once_and_cannot_hold_an_answer",
)


@sized("Notes on a reading", far=5000)
def notes(count):
    """All but the last are copies of a first, put straight into the store."""
    app, visitor = school(), uuid4().hex
    with TestClient(app, "http://localhost") as client:
        note = _learner_asks("read/annotations", visitor, panel="r", page=1, note="So.")
        _learner_asks("home", visitor)(client)
        copies = [note(client).json()] * (count - 1)
        kept = tables.work.update().filter_by(part="notes:r").values(content=copies)
        assert app.state.store.run_now(lambda db: db.execute(kept).rowcount) == 1
        if code := code_in(note(client)):
            raise HornbookError(code, "")


@sized("Handed-in versions", far=1000)
def handed_in_versions(count):
    """All but the last are put straight into the store."""
    app, visitor = school(), uuid4().hex
    with TestClient(app, "http://localhost") as client:
        home = _learner_asks("home", visitor)(client).json()
        (learner,) = app.state.store.run_now(learners.find_by_code_or_id, home["learner"]["code"])
        earlier = [{"plan": "", "draft": "Before."}] * (count - 1)
        app.state.store.run_now(work.write, "maths/essay", learner.id, "handed_in:w", earlier)
        hand_in = _learner_asks("essay/draft", visitor, panel="w", draft="So.", submit=True)
        if code := code_in(hand_in(client)):
            raise HornbookError(code, "")


@sized("A course's learners", far=20_000)
def course_learners(count):
    """The same, since each new learner takes a count of the others."""

    def fill(db):
        learners.create(db, "maths")
        first = db.execute(tables.learners.select()).one()._asdict()
        copies = [first | {"learner": str(n), "code": str(n)} for n in range(count - 2)]
        db.execute(tables.learners.insert(), copies)
        learners.create(db, "maths")

    with closing(Store.open(uuid4().hex)) as store:
        store.run_now(fill)


@counted("A course's sections")
def course_sections(count):
    def add(db):
        return [code_of(sections.add, db, "maths", f"N{n}") for n in range(count)]

    with closing(Store.open("data")) as store:
        return store.run_now(add)


tried_elsewhere(
    "A piece of mathematics",
    "hornbook_kernel.answers.maths:LONGEST_MATHS",
    "mathematics/longest-text",
)
