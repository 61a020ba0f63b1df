"""The teacher's console."""

import asyncio
import io
import json
import re
import zipfile
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from openpyxl import Workbook
from starlette.testclient import TestClient

from hornbook import HornbookError
from hornbook.server import create_app
from hornbook.server.console.class_lists import check_entries
from hornbook.server.console.forms import Upload
from hornbook.server.console.spreadsheets import table_of_file, table_of_text
from hornbook_kernel.limits import MIB
from tests.graphs import TUTOR
from tests.limits.hosts import client_of
from tests.limits.learner_pages import school
from tests.limits.runs import streamed
from tests.limits.trials import (
    GIB,
    UNCODED,
    add_inflating,
    counted,
    padded,
    sized,
)
from tests.server.console.teachers import Teacher
from tests.server.learner.course import KEYED, TOKEN

FORM = {"Content-Type": "multipart/form-data; boundary=b", "Origin": "http://localhost"}
UPLOAD = {"action": "upload"}
PACKAGE_PAGE = re.compile(r"/console/packages/[\w-]+")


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


counted("Signing in from one address")(partial(_signing_in, lambda _: "192.0.2.1"))
counted("Signing in from all addresses", times=2)(
    partial(_signing_in, lambda n: f"2001:db8:{n:x}::1")
)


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
