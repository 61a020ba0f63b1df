"""The courses and chat pages that a snapshot of the library makes."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from hornbook._io.agents import ServedAgent
from hornbook._io.files import add_file_name
from hornbook.server.mode import Mode
from hornbook.server.packages.snapshot import LibrarySnapshot, ServedPackage
from hornbook.server.settings import Settings
from hornbook_kernel.classroom.course import Activity, ChatPage, Course, read_chat_page, read_course
from hornbook_kernel.classroom.course.chat_page import activity_chat
from hornbook_kernel.classroom.workspace import Workspace, read_workspace
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.knowledge.bases import BaseFile, base_files
from hornbook_kernel.values import Map, as_list, as_map, as_text


@dataclass(frozen=True)
class ServedChat:
    agent: ServedAgent
    page: ChatPage
    place: str
    """What its evidence is filed under."""


@dataclass(frozen=True)
class ServedActivity:
    course: Course
    source: ServedPackage
    activity: Activity
    workspace: Workspace
    place: str
    chat: ServedChat | None

    @property
    def agent(self) -> ServedAgent | None:
        return self.chat.agent if self.chat else None

    @property
    def teaching(self) -> Map | None:
        return as_map(self.activity.entry.get("teaching")) or None


@dataclass(frozen=True)
class ServedCourse:
    course: Course
    source: ServedPackage
    activities: dict[str, ServedActivity]


@dataclass(frozen=True)
class Site:
    courses: dict[str, ServedCourse] = field(default_factory=dict)
    chat_pages: dict[str, ServedChat] = field(default_factory=dict)
    """Paused ones too."""
    cited_files: dict[str, tuple[ServedPackage, BaseFile]] = field(default_factory=dict)
    """By the address in a citation, a file and its package."""

    def course(self, code: str) -> ServedCourse:
        if served := self.courses.get(code):
            return served
        raise HornbookError("course_not_found", "There is no course at this address.", 404)

    def activity(self, code: str, key: str) -> ServedActivity:
        if served := self.course(code).activities.get(key):
            return served
        raise HornbookError("activity_not_found", "This course has no such activity.", 404)

    def chat(self, slug: str) -> ServedChat:
        if (served := self.chat_pages.get(slug)) and not served.page.paused:
            return served
        raise HornbookError("chat_page_not_found", "There is no chat at this address.", 404)

    def addresses(self) -> list[str]:
        chats = (slug for slug, served in self.chat_pages.items() if not served.page.paused)
        return [*(f"/course/{code}" for code in self.courses), *(f"/chat/{slug}" for slug in chats)]


_SITES: WeakKeyDictionary[LibrarySnapshot, Site] = WeakKeyDictionary()


def site_of(snapshot: LibrarySnapshot) -> Site:
    """Raises `HornbookError`, naming the file, for a page that cannot be made."""
    if (site := _SITES.get(snapshot)) is None:
        site = Site()
        for source in snapshot.packages:
            try:
                _add(site, source)
            except HornbookError as error:
                raise add_file_name(source.file, error) from None
        _SITES[snapshot] = site
    return site


def identity_method_of(course: Course, settings: Settings, has_list: bool = False) -> str:
    """How its learners are known: `proxy`, `class_code`, `code`, `ask` or `browser`."""
    if settings.learner_header:
        return "proxy"
    if settings.class_code:
        return "class_code"
    if not settings.keeps_conversations:
        return "browser"
    return "code" if has_list and course.identify == "browser" else course.identify


def site_warnings(site: Site, settings: Settings, mode: Mode) -> Iterator[str]:
    for code, served in site.courses.items():
        course = served.course
        if (own := as_map(served.source.document["course"]).get("code")) not in (None, code):
            yield (
                f"{served.source.name}: Another course has the code `{own}`, so this one is "
                f"at /course/{code}."
            )
        if (
            identity_method_of(course, settings) == "browser" != course.identify
            and mode.identifies_learners
        ):
            yield (
                f"/course/{code} asks learners to sign in, which needs --data-dir. Without "
                "it, each browser counts as one learner."
            )
    for slug, chat in site.chat_pages.items():
        if chat.page.limits.daily_cost and not settings.prices:
            yield (
                f"/chat/{slug} has a spending cap, but no prices were given, so only the "
                "costs that the provider reports count towards it. Add --prices."
            )


def _add(site: Site, source: ServedPackage) -> None:
    if served := _course(source, site.courses):
        site.courses[served.course.code] = served
    for agent in source.agents:
        if page := read_chat_page(agent.entry):
            site.chat_pages[agent.slug] = ServedChat(agent, page, agent.slug)
    for base in map(as_map, as_list(source.document.get("knowledge_bases"))):
        # A base that cannot be searched is never cited.
        with suppress(HornbookError):
            for file in base_files(source.document, as_text(base.get("ref"))):
                if file.source.link:
                    site.cited_files.setdefault(file.source.link, (source, file))


def _course(source: ServedPackage, taken: Container[str]) -> ServedCourse | None:
    if (course := read_course(source.document, taken)) is None:
        return None
    activities = {each.key: _activity(source, course, each) for each in course.activities}
    return ServedCourse(course, source, activities)


def _activity(source: ServedPackage, course: Course, activity: Activity) -> ServedActivity:
    place, chat = f"{course.code}/{activity.key}", None
    workspace = read_workspace(activity.entry, source.document)
    if activity.agent_ref:
        agent = next((each for each in source.agents if each.ref == activity.agent_ref), None)
        if agent is None:
            named = f'The activity "{activity.title}" names the agent "{activity.agent_ref}"'
            raise HornbookError("unknown_agent", f"{named}, which the package lacks.", 400)
        page = activity_chat(agent.entry, activity.entry, course.appearance, course.daily_messages)
        chat = ServedChat(agent, page, place)
    return ServedActivity(course, source, activity, workspace, place, chat)
