"""One request of a teacher's: what it is about, and the page or file that answers it."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Final
from urllib.parse import quote, unquote

import segno
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from hornbook._pages.pages import render
from hornbook._pages.times import field_time, shown_time
from hornbook.server.console.cautions import list_cautions
from hornbook.server.console.forms import Form
from hornbook.server.console.names import Roster, read_roster
from hornbook.server.console.services import ConsoleServices
from hornbook.server.learner.site import ServedActivity, ServedCourse, Site, site_of
from hornbook.server.packages.drafts import Draft
from hornbook.server.packages.snapshot import LibrarySnapshot, ServedPackage
from hornbook_kernel.errors import HornbookError

NEWS_COOKIE: Final = "viable_teacher_news"

_POLICY: Final = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'self'"
)
HEADERS: Final = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    # With no referrer at all, a browser would not say where a form was posted from.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


@dataclass
class ConsoleVisit:
    request: Request
    console: ConsoleServices
    snapshot: LibrarySnapshot
    is_signed_in: bool
    form: Form = field(default_factory=Form)
    problem: HornbookError | None = None
    """Why the form was refused. The page is then shown again, with what was typed."""

    @property
    def root(self) -> str:
        return str(self.request.scope.get("root_path", ""))

    @property
    def path(self) -> str:
        return quote(self.root + self.request.scope["path"].removeprefix(self.root))

    @property
    def here(self) -> str:
        query = self.request.scope["query_string"].decode("latin-1")
        return self.path + (f"?{query}" if query else "")

    def query_number(self, name: str) -> int | None:
        """A whole number in the address, which says where a long list starts."""
        given = self.request.query_params.get(name)
        return None if given is None else Form({name: [given]}).number(name, "The page", 0, 10**14)

    @property
    def origin(self) -> str:
        """As the teacher's browser has it, which is only ever shown back to them."""
        headers, url = self.request.headers, self.request.url
        scheme = "https" if headers.get("x-forwarded-proto", "")[:5] == "https" else url.scheme
        return f"{scheme}://{headers.get('x-forwarded-host', url.netloc).partition(',')[0]}"

    @property
    def news(self) -> str:
        """What the last change did."""
        return unquote(self.request.cookies.get(NEWS_COOKIE, "")) if self.is_signed_in else ""

    @cached_property
    def once(self) -> str:
        """Names this showing of the page, so that a form sent twice from it can count once."""
        return secrets.token_hex(8)

    @cached_property
    def site(self) -> Site:
        return site_of(self.snapshot)

    @property
    def package(self) -> ServedPackage:
        return self.snapshot.package(self.request.path_params["package"])

    @property
    def course(self) -> ServedCourse:
        """That of the package in the path or, on the teacher's page, the one in the query."""
        if "package" not in self.request.path_params:
            return self.site.course(self.request.query_params.get("course", ""))
        if course := self.course_of(self.package):
            return course
        raise HornbookError("course_not_found", "This package has no course.", 404)

    def course_of(self, package: ServedPackage) -> ServedCourse | None:
        return next((each for each in self.site.courses.values() if each.source is package), None)

    @property
    def activity(self) -> ServedActivity:
        request = self.request
        key = request.path_params.get("activity", request.query_params.get("activity", ""))
        return self.site.activity(self.course.course.code, key)

    @property
    def cautions(self) -> list[str]:
        return list_cautions(self.package, self.snapshot, self.console.settings)

    async def roster(self) -> Roster:
        return await self.console.store.read(read_roster, self.course.course.code)

    async def change(self, edit: Callable[[Draft], object], note: str) -> str:
        """Save the package's next version, unless the form's `base` is behind. Gives the news."""
        before = self.package if "package" in self.request.path_params else self.course.source
        base = self.form.number("base", "The version") if self.form.raw("base") else None
        after = await self.console.library.change(before.id, edit, note, base)
        if after.version == before.version:
            return "Nothing was different, so nothing was saved."
        return f"Saved as version {after.version}. It applies from now."

    def address_of(self, package: ServedPackage) -> str:
        return f"{self.root}/console/packages/{package.id}"

    def page(self, template: str, **values: object) -> Response:
        if "package" in self.request.path_params and self.is_signed_in and template != "notice":
            package = self.package
            about = {"package": package, "course": self.course_of(package)}
            values = about | {"at": self.address_of(package)} | values
        frame = {"visit": self, "root": self.root, "policy": _POLICY, "qr": _qr_code}
        frame |= {"shown_time": shown_time, "field_time": field_time, "controls": _controls()}
        html = render(f"console/{template}.html", "hornbook.server.console", **frame, **values)
        response = HTMLResponse(html, self.problem.status if self.problem else 200, HEADERS)
        if self.news:
            response.delete_cookie(NEWS_COOKIE, self.root or "/")
        return response


def download(name: str, content: bytes | Iterator[bytes], media_type: str) -> Response:
    """Content that comes in pieces is made on a thread, and only as fast as it is received."""
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    if isinstance(content, bytes):
        return Response(content, 200, HEADERS | disposition, media_type)
    return StreamingResponse(content, 200, HEADERS | disposition, media_type)


@cache
def _controls() -> str:
    """The look of the learners' buttons and fields."""
    return (files("hornbook.server.learner.pages") / "static/controls.css").read_text("utf-8")


def _qr_code(address: str) -> str:
    return segno.make_qr(address).svg_data_uri(light="#fff", border=3, omitsize=True)
