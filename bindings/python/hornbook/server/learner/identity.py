"""Who a visit to a course is from, in each of the five ways, and how someone joins."""

import hashlib
import hmac
from dataclasses import replace

from sqlalchemy import Connection

from hornbook._store import learners, receipts, sections, visitors
from hornbook._store.learners import Learner
from hornbook._store.sections import Section
from hornbook._store.tables import lock_name
from hornbook.server.learner.limits import NEW_LEARNERS
from hornbook.server.learner.refusals import LearnerError
from hornbook.server.learner.site import identity_method_of
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.classroom.course import clean_code, clean_entry, shown_code
from hornbook_kernel.classroom.course.entries import Namesake, admit
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_text


def identity_method(visit: LearnerVisit, has_list: bool = False) -> str:
    return (
        "browser"
        if visit.is_try_out or not visit.server.mode.identifies_learners
        else identity_method_of(visit.course.course, visit.server.settings, has_list)
    )


def joining_method(db: Connection, visit: LearnerVisit) -> str:
    """What a newcomer is asked for. A class list shuts out nobody who came before it was made."""
    return identity_method(visit, learners.has_list(db, visit.course.course.code))


def find_learner(db: Connection, visit: LearnerVisit) -> Learner | None:
    """The learner, held until the transaction ends."""
    learner = visitors.learner_of(db, visitor_key(db, visit))
    return learner if learner and _is_admitted(learner, visit) else None


def require_learner(db: Connection, visit: LearnerVisit) -> Learner:
    """A page may say whom it was opened for, since another tab can change whose browser it is."""
    learner = (
        find_or_create_learner(db, visit)
        if identity_method(visit) == "proxy"
        else find_learner(db, visit)
    )
    if learner and visit.body.get("mark") in (None, _mark(learner)):
        return learner
    raise HornbookError("join_required", "Go to the course's page first, to say who you are.", 403)


def is_newcomer(db: Connection, visit: LearnerVisit) -> bool:
    """Whether the browser stands for nobody yet, and so can hold no one else's work."""
    return visitors.learner_id(db, visitor_key(db, visit)) is None


def find_or_create_learner(db: Connection, visit: LearnerVisit) -> Learner | None:
    """`find_learner`, with one made where nothing need be asked, and a link's section taken."""
    visitor = visitor_key(db, visit)
    if is_newcomer(db, visit) and joining_method(db, visit) in ("browser", "proxy"):
        lock_name(db, visit.course.course.code)
        # Another tab may have come first.
        if not visitors.learner_id(db, visitor):
            visitors.link(db, visitor, _new(db, visit))
    learner = find_learner(db, visit)
    return learner and _with_section(db, visit, learner, visit.request.query_params.get("section"))


def list_section_choices(db: Connection, visit: LearnerVisit, learner: Learner) -> list[Section]:
    """The sections, while the learner has yet to be in one and may say which."""
    course = visit.course.course
    is_asked = learner.section is None and course.sections_from in ("link", "choose")
    return sections.list_in_course(db, course.code) if is_asked else []


def learner_view(visit: LearnerVisit, learner: Learner) -> Map:
    return {
        "code": None if identity_method(visit) == "proxy" else shown_code(learner.code),
        "name": learner.name,
        "mark": _mark(learner),
        # Whether a page asks that it is still them. A proxy has its own sign-in.
        "is_asked": visit.server.mode.identifies_learners
        and not visit.is_try_out
        and identity_method(visit) != "proxy",
        # Whether they answer with their code. Anyone else may never have written theirs down.
        "has_card": learner.listed and identity_method(visit, has_list=True) == "code",
    }


def describe_learner(db: Connection, visit: LearnerVisit) -> Map:
    answer: Map = {"object": "chat.learner", "identify": joining_method(db, visit)}
    answer["is_new"] = is_newcomer(db, visit)
    if (learner := find_or_create_learner(db, visit)) is None:
        return answer | {"joined": False, "code": None, "name": None}
    needs = {"needs": "section"} if list_section_choices(db, visit, learner) else {}
    return answer | {"joined": True} | learner_view(visit, learner) | needs


def join(db: Connection, visit: LearnerVisit) -> Map:
    visitor, body = visitor_key(db, visit), visit.body
    lock_name(db, visit.course.course.code)
    # A class code makes a learner each time. The receipt holds nothing, since it would be a name.
    receipt = receipts.key(visitor, "join", visit.write_id)
    if receipts.find(db, receipt) is not None:
        learner = require_learner(db, visit)
    elif identity_method(visit) != "proxy" and body.get("code") is not None:
        learner = _by_code(db, visit, as_text(body["code"]))
    elif identity_method(visit) == "ask" and body.get("entry") is not None:
        learner = _by_entry(db, visit, visitor)
    elif joining_method(db, visit) == "browser" and body.get("fresh") is True:
        learner = _new(db, visit)
    else:
        raise HornbookError("join_not_asked", "This course does not ask for that.", 400)
    learner = visitors.link(db, visitor, learner)
    if visit.write_id:
        receipts.add(db, receipt, learner.id, {})
    _with_section(db, visit, learner, visit.request.query_params.get("section"))
    return {"object": "course.learner", "joined": True, **learner_view(visit, learner)}


def leave(db: Connection, visit: LearnerVisit) -> Map:
    """Signs the browser out of every course. A proxy's learner is the proxy's to sign out."""
    for code in visit.site.courses:
        for trying in (False, True):
            visitors.unlink(db, visitors.browser_key(code, visit.visitor, trying))
    return {"object": "course.learner", "joined": False}


def choose_section(db: Connection, visit: LearnerVisit) -> Map:
    learner = require_learner(db, visit)
    if not (offered := list_section_choices(db, visit, learner)):
        raise HornbookError("section_not_asked", "Only your teacher can change your section.", 400)
    chosen = _with_section(db, visit, learner, as_text(visit.body.get("section"))).section
    for section in offered:
        if section.id == chosen:
            return {"object": "course.learner", "section": section.name}
    raise HornbookError("invalid_section", "Choose one of the sections.", 400)


def _mark(learner: Learner) -> str:
    return hashlib.sha256(learner.id.encode()).hexdigest()[:16]


def visitor_key(db: Connection, visit: LearnerVisit) -> str:
    code = visit.course.course.code
    if identity_method(visit) != "proxy":
        return visitors.browser_key(code, visit.visitor, visit.is_try_out)
    # A second value would be the caller's own, which a proxy has added to and not replaced.
    names = visit.request.headers.getlist(visit.server.settings.learner_header or "")
    if len(names) != 1 or not names[0].strip():
        raise HornbookError("sign_in_required", "Sign in first, then open this page again.", 401)
    return visitors.proxy_key(db, code, names[0].strip())


def _is_admitted(learner: Learner, visit: LearnerVisit) -> bool:
    only_listed = identity_method(visit) == "code" or (
        identity_method(visit) == "ask" and visit.course.course.roster_only
    )
    return learner.trying == visit.is_try_out and (learner.listed or not only_listed)


def _new(db: Connection, visit: LearnerVisit, name: str | None = None) -> Learner:
    if visit.is_limited:
        visit.server.limits.take(("new learners", visit.address), NEW_LEARNERS)
    return learners.create(db, visit.course.course.code, name, trying=visit.is_try_out)


def _by_code(db: Connection, visit: LearnerVisit, typed: str) -> Learner:
    class_code = clean_code(visit.server.settings.class_code)
    if identity_method(visit) == "class_code" and hmac.compare_digest(
        clean_code(typed), class_code
    ):
        return _new(db, visit)
    learner = learners.with_code(db, visit.course.course.code, typed)
    if learner and _is_admitted(learner, visit):
        return learner
    raise HornbookError("code_not_found", "That code is not right. Check it, and try again.", 404)


def _by_entry(db: Connection, visit: LearnerVisit, visitor: str) -> Learner:
    course, entry = visit.course.course, clean_entry(visit.body["entry"])
    here, named = visitors.learner_id(db, visitor), learners.find_by_name(db, course.code, entry)
    namesakes = [Namesake(e.listed, e.last_seen_at is not None, e.id == here) for e in named]
    try:
        match = admit(entry, namesakes, course.roster_only, visit.body.get("confirm_new") is True)
    except HornbookError as error:
        raise LearnerError(error.code, error.message, error.status, entry=entry) from None
    return _new(db, visit, entry) if match is None else named[match]


def _with_section(
    db: Connection, visit: LearnerVisit, learner: Learner, key: str | None
) -> Learner:
    for section in list_section_choices(db, visit, learner) if key else ():
        if section.key == key:
            learners.change(db, learner.id, section=section.id)
            return replace(learner, section=section.id)
    return learner
