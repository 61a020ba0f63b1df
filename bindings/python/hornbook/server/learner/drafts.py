"""The `draft` endpoint. A save never writes over a version that its page has not seen."""

from hornbook._io.clock import now
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.refusals import LearnerError
from hornbook_kernel.classroom.workspace import count_words
from hornbook_kernel.classroom.workspace.panels import LONGEST_DRAFT
from hornbook_kernel.values import Map, as_map, as_text, cut, iso_time, parse_time


def draft(session: ActivitySession) -> Map:
    body = session.body
    if body.get("action") == "load":
        return {"object": "workspace.drafts", "drafts": session.drafts(), **session.progress}
    panel = session.panel("writing")
    blank: Map = {"plan": "", "draft": "", "words": 0, "submitted_at": None, "updated_at": None}
    kept = as_map(session.read(f"draft:{panel.id}")) or blank
    texts: Map = {
        field: cut(given, LONGEST_DRAFT)
        if isinstance(given := body.get(field), str)
        else kept[field]
        for field in ("plan", "draft")
    }
    locks = bool(panel.settings["lock_on_submit"])
    hands_in = body.get("submit") is True and bool(panel.settings["submit"])
    is_locked = locks and kept["submitted_at"] is not None
    # The same words again are a save whose answer was lost, and so no conflict.
    is_changed = kept | texts != kept
    if is_changed and is_locked:
        raise LearnerError(
            "draft_locked", "This was handed in, and cannot change.", 409, draft=kept
        )
    if is_changed and body.get("base", kept["updated_at"]) != kept["updated_at"]:
        raise LearnerError("draft_changed", "This was changed in another window.", 409, draft=kept)
    if is_changed or (hands_in and not is_locked):
        time = iso_time(max(now(), (parse_time(kept["updated_at"]) or 0) + 1))
        kept |= texts | {"words": count_words(as_text(texts["draft"])), "updated_at": time}
        if hands_in:
            kept["submitted_at"] = time
        session.write(f"draft:{panel.id}", kept)
    if hands_in:
        session.finish_if_done()
    return {
        "object": "workspace.draft",
        "panel": panel.id,
        **{field: kept[field] for field in ("words", "submitted_at", "updated_at")},
        "locked": locks and kept["submitted_at"] is not None,
        **session.progress,
    }
