"""The `annotations` endpoint: a learner's notes on the pages of a reading."""

import re
import secrets
from typing import Final

from hornbook._io.clock import now
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.merging import merge_texts
from hornbook_kernel.classroom.workspace import Panel
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_maps,
    as_text,
    as_whole,
    cut,
    iso_time,
    length,
    to_list,
    trim,
)
from hornbook_kernel.values.bounds import one_of, text, whole
from hornbook_kernel.values.numbers import LARGEST_EXACT

_MOST_IN_A_PANEL: Final = 500
_LAST_PAGE: Final = 100_000
_LONGEST_TEXT: Final = 2000
_LONGEST_SPAN: Final = 4000
_ID: Final = re.compile(r"ann_[0-9a-f]{24}")
_COLORS: Final = ("yellow", "green", "blue", "pink")


def annotations(session: ActivitySession) -> Map:
    panel, body = session.panel("reading"), session.body
    part = f"notes:{panel.id}"
    kept = as_maps(session.read(part))
    if body.get("action") == "list":
        return {"object": "list", "data": [*sorted(kept, key=lambda each: as_whole(each["page"]))]}
    if body.get("action") == "remove":
        kept.remove(annotation := _find(kept, body.get("id")))
        session.write(part, [*kept])
        return {"object": "annotation", "id": annotation["id"], "removed": True}
    if body.get("id") is not None:
        annotation = _find(kept, body["id"])
    elif len(kept) < _MOST_IN_A_PANEL:
        kept.append(annotation := _new(body, kept))
    else:
        message = f"You can keep up to {_MOST_IN_A_PANEL} notes on a reading. Remove one first."
        raise HornbookError("annotations_full", message, 409)
    if isinstance(body.get("note"), str):
        before = as_text(annotation["note"])
        annotation["note"] = note = _words(body, before)
        session.read_for_concern("note", panel.id, note, before)
    annotation["color"] = one_of(body.get("color"), _COLORS) or annotation["color"]
    annotation["updated_at"] = iso_time(now())
    _check(annotation, panel)
    session.write(part, [*kept])
    return {"object": "annotation", **annotation}


def _find(kept: list[Map], id: Value) -> Map:
    for annotation in kept:
        if annotation["id"] == id:
            return annotation
    raise HornbookError("annotation_not_found", "That note is no longer there.", 404)


def _words(body: Map, stored: str) -> str:
    """An edit that says which words it grew `from` is merged with one made on another device."""
    sent, origin = text(body["note"], _LONGEST_TEXT), as_map(body.get("from")).get("note")
    if not isinstance(origin, str):
        return sent
    if length(merged := merge_texts(cut(origin, _LONGEST_TEXT), stored, sent)) > _LONGEST_TEXT:
        raise _invalid("With what you wrote on another device, this note is too long.")
    return merged


def _new(body: Map, kept: list[Map]) -> Map:
    """A page may choose the id, so that it can edit a note which has yet to be sent."""
    id = as_text(body.get("new_id"))
    if not _ID.fullmatch(id) or any(each["id"] == id for each in kept):
        id = f"ann_{secrets.token_hex(12)}"
    if (page := whole(body.get("page"), 1, _LAST_PAGE)) is None:
        raise _invalid("A note needs the number of its page.")
    return {
        "id": id,
        "page": page,
        "target": None if body.get("target") is None else _target(as_map(body["target"])),
        "note": "",
        "color": _COLORS[0],
        "created_at": iso_time(now()),
    }


def _target(given: Map) -> Map:
    """W3C Web Annotation selectors."""
    by_type = {
        as_text(each.get("type")): each for each in map(as_map, to_list(given.get("selector")))
    }
    quote, position = by_type.get("TextQuoteSelector", {}), by_type.get("TextPositionSelector", {})
    if not trim(as_text(quote.get("exact"))):
        raise _invalid("A highlight needs the words that it marks.")
    bounds = {"exact": _LONGEST_TEXT, "prefix": 64, "suffix": 64}
    words = {key: cut(as_text(quote.get(key)), most) for key, most in bounds.items()}
    selectors: list[Value] = [{"type": "TextQuoteSelector", **words}]
    start, end = (whole(position.get(key), 0, LARGEST_EXACT) for key in ("start", "end"))
    if start is not None and end is not None and 0 < end - start <= _LONGEST_SPAN:
        selectors.append({"type": "TextPositionSelector", "start": start, "end": end})
    return {"selector": selectors}


def _check(annotation: Map, panel: Panel) -> None:
    if not (annotation["note"] or annotation["target"]):
        raise _invalid("Write something in the note first.")
    if not panel.settings["notes" if annotation["note"] else "highlights"]:
        raise HornbookError("annotations_off", "That is turned off for this reading.", 403)


def _invalid(message: str) -> HornbookError:
    return HornbookError("invalid_annotation", message, 400)
