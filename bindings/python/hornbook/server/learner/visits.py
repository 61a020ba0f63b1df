"""A request from a learner's browser, read once."""

import re
from dataclasses import dataclass, replace
from typing import Final, Self

from starlette.requests import Request

from hornbook._http.addresses import is_same_origin
from hornbook._http.bodies import read_object
from hornbook.server.learner.pages.documents import PageRoot
from hornbook.server.learner.pages.languages import Language, choose_language
from hornbook.server.learner.services import LearnerServices
from hornbook.server.learner.site import ServedActivity, ServedChat, ServedCourse, Site, site_of
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook_kernel.classroom.workspace.panels import course_locale
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_text

_VISITOR: Final = re.compile(r"[A-Za-z0-9_-]{16,64}")
_EVENTS_BYTES: Final = 256 * 1024
_COUNT_AS_EMPTY: Final = ("unsupported_media_type", "invalid_json")


@dataclass(frozen=True)
class LearnerVisit:
    request: Request
    server: LearnerServices
    snapshot: LibrarySnapshot
    body: Map
    is_teacher: bool = False

    def _check_address(self) -> None:
        """Raises the 404 of a course, activity or chat that is not there."""
        if "key" in self.request.path_params:
            _ = self.activity
        else:
            _ = self.course if self.is_in_course else self.chat

    async def with_body(self, endpoint: str) -> Self:
        """The same, once its `POST` has been read and found within the limits."""
        self._check_address()
        if not is_same_origin(self.request):
            message = "This can be asked only from the page itself."
            raise HornbookError("chat_origin_not_allowed", message, 403)
        most = self.server.settings.max_body
        try:
            most = min(most, _EVENTS_BYTES) if endpoint == "events" else most
            body = await read_object(self.request, most, "request_too_large")
        except HornbookError as error:
            if error.code not in _COUNT_AS_EMPTY:
                raise
            body = {}
        visit = replace(self, body=body)
        if not _VISITOR.fullmatch(visit.visitor):
            message = "This browser could not be recognised. Reload the page."
            raise HornbookError("invalid_visitor", message, 400)
        # A message that is past the limits is still read for a concern, by its own endpoint.
        if endpoint != "messages":
            visit.count_request(endpoint)
        return visit

    def count_request(self, endpoint: str) -> None:
        if self.is_limited:
            self.server.limits.admit(endpoint, self.visitor, self.address)

    @property
    def visitor(self) -> str:
        return as_text(self.body.get("visitor"))

    @property
    def write_id(self) -> str:
        """What a page calls this write, each time that it sends it. A read has none."""
        return as_text(self.body.get("write_id"))

    @property
    def address(self) -> str:
        return str(self.request.state.address)

    @property
    def root(self) -> str:
        return str(self.request.scope.get("root_path", ""))

    @property
    def language(self) -> Language:
        course = self.site.courses.get(self.request.path_params.get("code", ""))
        locale = course_locale(course.source.document) if course else ""
        return choose_language(self.request.headers.get("accept-language", ""), locale)

    @property
    def page_root(self) -> PageRoot:
        return PageRoot(self.root, self.language)

    @property
    def site(self) -> Site:
        return site_of(self.snapshot)

    @property
    def course(self) -> ServedCourse:
        return self.site.course(self.request.path_params["code"])

    @property
    def activity(self) -> ServedActivity:
        return self.site.activity(self.request.path_params["code"], self.request.path_params["key"])

    @property
    def chat(self) -> ServedChat:
        return self.site.chat(self.request.path_params["slug"])

    @property
    def is_in_course(self) -> bool:
        return "code" in self.request.path_params

    @property
    def is_try_out(self) -> bool:
        """Whether it is the teacher, as a learner who is not counted."""
        asked = self.request.query_params.get("try") == "1" and self.server.mode.identifies_learners
        return asked and self.is_teacher

    @property
    def finds_all_open(self) -> bool:
        return self.server.mode.opens_every_activity or self.is_try_out

    @property
    def is_limited(self) -> bool:
        return self.server.mode.limits_learners

    @property
    def sees_panel(self) -> bool:
        return self.server.settings.panel and self.is_teacher
