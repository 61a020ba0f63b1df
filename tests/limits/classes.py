"""The learners' pages and the teacher's console."""

import asyncio
import io
import json
import re
import zipfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from uuid import uuid4

from openpyxl import Workbook
from starlette.testclient import TestClient

from hornbook import HornbookError
from hornbook.classroom.limits import Limits
from hornbook.console.class_lists import check_entries
from hornbook.console.forms import Upload
from hornbook.console.spreadsheets import table_of_file, table_of_text
from hornbook.server import create_app
from hornbook.store import Store, learners, sections, tables
from hornbook_kernel.limits import MIB
from tests.classroom.course import KEYED, TOKEN, write_package
from tests.console.teachers import Teacher
from tests.graphs import TUTOR
from tests.limits.hosts import JSON, client_of, code_in, stop_the_clock
from tests.limits.runs import streamed
from tests.limits.trials import (
    GIB,
    UNCODED,
    add_inflating,
    code_of,
    counted,
    padded,
    sized,
    tried_elsewhere,
)

COURSE = "/course/maths"
FORM = {"Content-Type": "multipart/form-data; boundary=b", "Origin": "http://localhost"}
UPLOAD = {"action": "upload"}
PACKAGE_PAGE = re.compile(r"/console/packages/[\w-]+")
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
    counted(f"{_name}, a browser's")(partial(_from_one, _endpoints, lambda _: "visitor"))
    counted(f"{_name}, an address's")(partial(_from_one, _endpoints, str))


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
    "hornbook.classroom.sittings:_MOST_RECORDED",
    "tests/classroom/test_work.py::test_a_batch_that_is_sent_again_counts_once_and_cannot_hold_an_answer",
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


def _signing_in(address_of, count):
    async def guess():
        app = create_app((), token=TOKEN, data_dir="data", trust_proxy=True)
        async with client_of(app) as client:
            for n in range(count):
                headers = {"X-Forwarded-For": address_of(n), "Origin": "http://localhost"}
                yield await client.post("/teacher", data={"token": "no"}, headers=headers)

    async def statuses():
        return [{401: None, 429: UNCODED}[each.status_code] async for each in guess()]

    return asyncio.run(statuses())


counted("Signing in, an address's")(partial(_signing_in, lambda _: "192.0.2.1"))
counted("Signing in, everyone's", times=2)(partial(_signing_in, lambda n: f"2001:db8:{n:x}::1"))


def _post_form(path, size):
    async def send():
        start = b'--b\r\nContent-Disposition: form-data; name="more"\r\n\r\n'
        body = streamed(padded(start, size, b"\r\n--b--\r\n"))
        app = school()
        async with client_of(app) as client:
            home = await client.get("/console", headers=KEYED)
            package = PACKAGE_PAGE.search(home.text)[0]
            return await client.post(path.format(package), content=body, headers=FORM | KEYED)

    response = asyncio.run(send())
    assert response.status_code in (400, 401, 413), response.status_code
    if response.status_code == 413:
        raise HornbookError(UNCODED, response.text)


sized("An upload", far=100 * GIB)(partial(_post_form, "/console"))
sized("A class list's form", far=100 * GIB)(partial(_post_form, "{}/people"))
sized("Any other form", far=100 * GIB)(partial(_post_form, "{}"))
sized("The sign-in form", far=100 * GIB)(partial(_post_form, "/teacher"))


@sized("A class list's names", far=10**6)
def names(count):
    check_entries([(f"Name {n}", None) for n in range(count)])


@sized("A class list's rows", far=5 * MIB // 2)
def rows(count):
    table_of_text("a\n" * count)


@sized("A workbook", far=3 * GIB)
def workbook(size):
    Workbook().save(content := io.BytesIO())
    with zipfile.ZipFile(content, "a") as archive:
        add_inflating(archive, "more", size - sum(each.file_size for each in archive.infolist()))
    table_of_file(Upload("a.xlsx", content.getvalue()), "cp1252")


@contextmanager
def _teacher():
    with TestClient(
        create_app((), token=TOKEN, data_dir=uuid4().hex), "http://localhost"
    ) as client:
        yield Teacher(client, TOKEN)


def _add_knowledge(*batches):
    with _teacher() as teacher:
        page = teacher.add().follow("Knowledge")
        for files in batches:
            if (page := page.submit("add", files=files)).status == 413:
                raise HornbookError(UNCODED, page.told)
            assert page.status == 200, page.told


@sized("Added files", far=90)
def added_files(count):
    files = [(f"{n}.txt", b"Owls hunt at night.") for n in range(count)]
    _add_knowledge(files[:45], files[45:])


@sized("Added files' size", far=90 * MIB)
def added_size(size):
    whole, rest = divmod(size, 15 * MIB)
    sizes = filter(None, [15 * MIB] * whole + [rest])
    _add_knowledge(*([(f"{n}.txt", b"a".ljust(each))] for n, each in enumerate(sizes)))


@counted("A server's packages", times=2)
def packages(count):
    async def add():
        app = create_app((), token=TOKEN, data_dir="data")
        async with client_of(app) as client:
            for n in range(count):
                agent = {"format": "viable.agent", "format_version": 1, "name": f"A{n}"}
                file = {"file": ("a.json", json.dumps(agent | {"graph": TUTOR}))}
                headers = KEYED | {"Origin": "http://localhost"}
                yield await client.post("/console", data=UPLOAD, files=file, headers=headers)

    async def statuses():
        return [{303: None, 413: UNCODED}[each.status_code] async for each in add()]

    return asyncio.run(statuses())
