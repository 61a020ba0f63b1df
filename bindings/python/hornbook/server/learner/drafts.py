"""The endpoints of a writing panel: its draft, its handed-in versions and its rubric's ticks."""

from typing import Final

from hornbook._io.clock import now
from hornbook._store import work
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.merging import merge_texts
from hornbook.server.learner.refusals import LearnerError
from hornbook_kernel.classroom.workspace import count_words
from hornbook_kernel.classroom.workspace.panels import LONGEST_DRAFT
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import (
    Map,
    as_list,
    as_map,
    as_maps,
    as_text,
    as_whole,
    cut,
    is_number,
    iso_time,
    length,
    parse_time,
)

_TEXTS: Final = ("plan", "draft")
_BLANK: Final[Map] = {"plan": "", "draft": "", "words": 0, "submitted_at": None, "updated_at": None}
_MOST_VERSIONS: Final = 100


def draft(session: ActivitySession) -> Map:
    """A save says which texts it grew `from`, and is merged with what was stored since then."""
    body = session.body
    if body.get("action") == "load":
        return _load(session)
    panel = session.panel("writing")
    kept = as_map(session.read(f"draft:{panel.id}")) or _BLANK
    sent: Map = {
        field: cut(given, LONGEST_DRAFT)
        if isinstance(given := body.get(field), str)
        else kept[field]
        for field in _TEXTS
    }
    texts = _merge(body, kept, sent)
    locks = bool(panel.settings["lock_on_submit"])
    hands_in = body.get("submit") is True and bool(panel.settings["submit"])
    is_locked = locks and kept["submitted_at"] is not None
    is_changed = kept | texts != kept
    if is_changed and is_locked:
        raise LearnerError(
            "draft_locked", "This was handed in, and cannot change.", 409, draft=kept
        )
    if is_changed or (hands_in and not is_locked):
        for field in _TEXTS:
            session.read_for_concern("draft", panel.id, as_text(texts[field]), as_text(kept[field]))
        time = iso_time(max(now(), (parse_time(kept["updated_at"]) or 0) + 1))
        kept = kept | texts | {"words": count_words(as_text(texts["draft"])), "updated_at": time}
        if hands_in:
            kept["submitted_at"] = _hand_in(session, panel.id, kept | {"submitted_at": time})
        session.write(f"draft:{panel.id}", kept)
    if hands_in:
        session.finish_if_done()
    return {
        "object": "workspace.draft",
        "panel": panel.id,
        **{field: kept[field] for field in ("words", "submitted_at", "updated_at")},
        **({} if texts == sent else {"merged": texts}),
        "locked": locks and kept["submitted_at"] is not None,
        **session.progress,
    }


def tick(session: ActivitySession) -> Map:
    """Ticks or unticks one criterion, so that two devices' ticks add up."""
    panel, criterion = session.panel("writing"), session.body.get("criterion")
    if not is_number(criterion) or criterion not in range(len(as_list(panel.settings["rubric"]))):
        raise bad_request("The rubric has no such criterion.")
    ticked = set(map(as_whole, as_list(session.read(f"ticks:{panel.id}"))))
    change = ticked.add if session.body.get("checked") is True else ticked.discard
    change(as_whole(criterion))
    session.write(f"ticks:{panel.id}", [*sorted(ticked)])
    return {"object": "workspace.ticks", "ticks": [*sorted(ticked)]}


def _load(session: ActivitySession) -> Map:
    own = (session.db, session.served.place, session.learner.id)
    return {
        "object": "workspace.drafts",
        "drafts": session.drafts(),
        "handed_in": work.handed_in(*own),
        "ticks": work.ticks(*own),
        **session.progress,
    }


def _merge(body: Map, kept: Map, sent: Map) -> Map:
    if kept is _BLANK or kept | sent == kept:
        return sent
    if not (origin := as_map(body.get("from"))):
        # With only the time of the version that it grew from, a save cannot be merged.
        if body.get("base", kept["updated_at"]) != kept["updated_at"]:
            message = "This was changed in another window."
            raise LearnerError("draft_changed", message, 409, draft=kept)
        return sent
    merged = {
        field: merge_texts(
            cut(as_text(origin.get(field)), LONGEST_DRAFT),
            as_text(kept[field]),
            as_text(sent[field]),
        )
        for field in _TEXTS
    }
    if any(length(text) > LONGEST_DRAFT for text in merged.values()):
        message = "With what you wrote on another device, this is too long. Make it shorter."
        raise HornbookError("draft_full", message, 409)
    return {**merged}


def _hand_in(session: ActivitySession, panel: str, draft: Map) -> str:
    """Keeps this version, unless it is the last one again. Gives when it was handed in."""
    versions = as_maps(session.read(f"handed_in:{panel}"))
    last = versions[-1] if versions else {}
    if last.get("changed_later") or any(last.get(field) != draft[field] for field in _TEXTS):
        if len(versions) >= _MOST_VERSIONS:
            message = f"This has been handed in {_MOST_VERSIONS} times. Tell your teacher."
            raise HornbookError("versions_full", message, 409)
        versions.append({key: draft[key] for key in (*_TEXTS, "words", "submitted_at")})
        session.write(f"handed_in:{panel}", [*versions])
    return as_text(versions[-1]["submitted_at"])
