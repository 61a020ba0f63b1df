"""Who a visit to a course is from, in each of the five ways, and how someone joins."""

import hashlib
import hmac
from dataclasses import replace

from sqlalchemy import Connection

from hornbook._store import learners, sections, visitors
from hornbook._store.learners import Learner
from hornbook._store.sections import Section
from hornbook._store.tables import take_turns
from hornbook.server.learner.limits import NEW_LEARNERS
from hornbook.server.learner.refusals import Refusal
from hornbook.server.learner.site import way_of
from hornbook.server.learner.visits import Visit
from hornbook.server.turns.kept import Json
from hornbook_kernel.classroom.course import clean_code, clean_entry, shown_code
from hornbook_kernel.classroom.course.entries import Namesake, admit
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import as_text


def way(visit: Visit) -> str:
    return "browser" if visit.is_try_out else way_of(visit.course.course, visit.room.settings)


def known(db: Connection, visit: Visit) -> Learner | None:
    """The learner, held until the transaction ends."""
    learner = visitors.learner_of(db, _visitor(db, visit))
    return learner if learner and _may_come(learner, visit) else None


def required(db: Connection, visit: Visit) -> Learner:
    """A page may say whom it was opened for, since another tab can change whose browser it is."""
    learner = arriving(db, visit) if way(visit) == "proxy" else known(db, visit)
    if learner and visit.body.get("mark") in (None, _mark(learner)):
        return learner
    raise HornbookError("join_required", "Go to the course's page first, to say who you are.", 403)


def arriving(db: Connection, visit: Visit) -> Learner | None:
    """`known`, with a learner made where nothing need be asked, and a link's section taken."""
    visitor = _visitor(db, visit)
    if way(visit) in ("browser", "proxy") and not visitors.learner_id(db, visitor):
        take_turns(db, visit.course.course.code)
        # Another tab may have come first.
        if not visitors.learner_id(db, visitor):
            visitors.link(db, visitor, _new(db, visit))
    learner = known(db, visit)
    return learner and _with_section(db, visit, learner, visit.request.query_params.get("section"))


def to_choose_from(db: Connection, visit: Visit, learner: Learner) -> list[Section]:
    """The sections, while the learner has yet to be in one and may say which."""
    course = visit.course.course
    is_asked = learner.section is None and course.sections_from in ("link", "choose")
    return sections.of_course(db, course.code) if is_asked else []


def shown(visit: Visit, learner: Learner) -> Json:
    return {
        "code": None if way(visit) == "proxy" else shown_code(learner.code),
        "name": learner.name,
        "mark": _mark(learner),
    }


def who(db: Connection, visit: Visit) -> Json:
    answer: Json = {"object": "chat.learner", "identify": way(visit)}
    if (learner := arriving(db, visit)) is None:
        return answer | {"joined": False, "code": None, "name": None}
    needs = {"needs": "section"} if to_choose_from(db, visit, learner) else {}
    return answer | {"joined": True} | shown(visit, learner) | needs


def join(db: Connection, visit: Visit) -> Json:
    visitor, body = _visitor(db, visit), visit.body
    take_turns(db, visit.course.course.code)
    if way(visit) != "proxy" and body.get("code") is not None:
        learner = _by_code(db, visit, as_text(body["code"]))
    elif way(visit) == "ask" and body.get("entry") is not None:
        learner = _by_entry(db, visit, visitor)
    elif way(visit) == "browser" and body.get("fresh") is True:
        learner = _new(db, visit)
    else:
        raise HornbookError("join_not_asked", "This course does not ask for that.", 400)
    learner = visitors.link(db, visitor, learner)
    _with_section(db, visit, learner, visit.request.query_params.get("section"))
    return {"object": "course.learner", "joined": True, **shown(visit, learner)}


def leave(db: Connection, visit: Visit) -> Json:
    visitor = _visitor(db, visit)
    if way(visit) == "proxy":
        raise HornbookError("join_not_asked", "Sign out where you signed in.", 400)
    visitors.unlink(db, visitor)
    return {"object": "course.learner", "joined": False}


def choose_section(db: Connection, visit: Visit) -> Json:
    learner = required(db, visit)
    if not (offered := to_choose_from(db, visit, learner)):
        raise HornbookError("section_not_asked", "Only your teacher can change your section.", 400)
    chosen = _with_section(db, visit, learner, as_text(visit.body.get("section"))).section
    for section in offered:
        if section.id == chosen:
            return {"object": "course.learner", "section": section.name}
    raise HornbookError("invalid_section", "Choose one of the sections.", 400)


def _mark(learner: Learner) -> str:
    return hashlib.sha256(learner.id.encode()).hexdigest()[:16]


def _visitor(db: Connection, visit: Visit) -> str:
    code = visit.course.course.code
    if way(visit) != "proxy":
        return visitors.of_browser(code, visit.visitor, visit.is_try_out)
    # A second value would be the caller's own, which a proxy has added to and not replaced.
    names = visit.request.headers.getlist(visit.room.settings.learner_header or "")
    if len(names) != 1 or not names[0].strip():
        raise HornbookError("sign_in_required", "Sign in first, then open this page again.", 401)
    return visitors.of_proxy(db, code, names[0].strip())


def _may_come(learner: Learner, visit: Visit) -> bool:
    only_listed = way(visit) == "code" or (way(visit) == "ask" and visit.course.course.roster_only)
    return learner.trying == visit.is_try_out and (learner.listed or not only_listed)


def _new(db: Connection, visit: Visit, name: str | None = None) -> Learner:
    if visit.is_limited:
        visit.room.limits.take(("new learners", visit.address), NEW_LEARNERS)
    return learners.create(db, visit.course.course.code, name, trying=visit.is_try_out)


def _by_code(db: Connection, visit: Visit, typed: str) -> Learner:
    class_code = clean_code(visit.room.settings.class_code)
    if way(visit) == "class_code" and hmac.compare_digest(clean_code(typed), class_code):
        return _new(db, visit)
    learner = learners.with_code(db, visit.course.course.code, typed)
    if learner and _may_come(learner, visit):
        return learner
    raise HornbookError("code_not_found", "That code is not right. Check it, and try again.", 404)


def _by_entry(db: Connection, visit: Visit, visitor: str) -> Learner:
    course, entry = visit.course.course, clean_entry(visit.body["entry"])
    here, named = visitors.learner_id(db, visitor), learners.named(db, course.code, entry)
    namesakes = [Namesake(e.listed, e.last_seen_at is not None, e.id == here) for e in named]
    try:
        match = admit(entry, namesakes, course.roster_only, visit.body.get("confirm_new") is True)
    except HornbookError as error:
        raise Refusal(error.code, error.message, error.status, entry=entry) from None
    return _new(db, visit, entry) if match is None else named[match]


def _with_section(db: Connection, visit: Visit, learner: Learner, key: str | None) -> Learner:
    for section in to_choose_from(db, visit, learner) if key else ():
        if section.key == key:
            learners.change(db, learner.id, section=section.id)
            return replace(learner, section=section.id)
    return learner
