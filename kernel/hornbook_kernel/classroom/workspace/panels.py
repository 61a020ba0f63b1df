"""One panel, with its defaults filled in and its texts within bounds (WORK-2 to WORK-8)."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.classroom.questions import Quiz, read_quiz
from hornbook_kernel.classroom.workspace.ai_visibility import read_visibility
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, length, trim
from hornbook_kernel.values.bounds import first_maps, line, text, whole
from hornbook_kernel.wording import Wording

LONGEST_DRAFT: Final = 20_000

_ID: Final = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")
# Narrow on purpose: the host goes into a page's content security policy.
_EMBEDDABLE: Final = re.compile(
    r"(?:https://[a-z0-9-]+(?:\.[a-z0-9-]+)*+|http://localhost)(?::[0-9]{1,5})?(?:[/?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Panel:
    id: str
    type: str
    title: str
    starters: tuple[str, ...]
    settings: Map
    """The fields of its type."""
    sees: Map
    """What the AI may be shown of it."""
    quiz: Quiz | None


def invalid_workspace(message: str) -> HornbookError:
    return HornbookError("invalid_workspace", message, 400)


def usable_id(written: Value, default: str) -> str:
    return written if isinstance(written, str) and _ID.fullmatch(written) else default


def read_panel(fields: Map, position: int, package: Map, wording: Wording) -> Panel | None:
    """Read one panel. Gives None if it has nothing to show."""
    kind = as_text(fields.get("type"))
    if kind not in _SETTINGS:
        types = ", ".join(_SETTINGS)
        raise invalid_workspace(f"Panel {position} needs a `type` that is one of {types}.")
    name, quiz = usable_id(fields.get("id"), f"{kind}-{position}"), None
    settings = _SETTINGS[kind](fields, wording)
    if kind == "questions":
        question_set = _part(package, "question_sets", fields.get("set_ref"))
        quiz = read_quiz(name, fields, question_set, wording, course_locale(package))
        if not quiz.items:
            return None
        settings |= {"feedback": quiz.feedback, "tries": quiz.tries, "hints": quiz.hints}
    file = _part(package, "files", settings.get("file_ref"))
    if "file_ref" in settings and not (file.get("path") or file.get("url")):
        return None
    if kind == "reading":
        settings["document"] = line(file.get("title") or file.get("name"), 200)
        settings["attribution"] = line(file.get("attribution"), 1000)
    starters = filter(None, (line(each, 160) for each in as_list(fields.get("starters"))))
    title = line(fields.get("title"), 60) or wording(f"workspace.title_{kind}")
    return Panel(
        name, kind, title, tuple(starters)[:4], settings, read_visibility(kind, fields), quiz
    )


def course_locale(package: Map) -> str:
    return as_text(as_map(package.get("course")).get("locale"))


def _part(package: Map, parts: str, ref: Value) -> Map:
    listed = map(as_map, as_list(package.get(parts)))
    return next((part for part in listed if ref and part.get("ref") == ref), {})


def _writing(fields: Map, wording: Wording) -> Map:
    least, most = (whole(fields.get(key), 1, 20_000) for key in ("min_words", "max_words"))
    if least and most and least > most:
        raise invalid_workspace(f"A panel's `min_words`, {least}, is above its `max_words`.")
    rubric: list[Value] = [
        {"criterion": criterion, "description": text(row.get("description"), 600)}
        for row in first_maps(fields.get("rubric"), 12)
        if (criterion := line(row.get("criterion"), 120))
    ]
    return {
        "prompt": text(fields.get("prompt"), 4000),
        "plan": _plan(fields.get("plan"), wording),
        "rubric": rubric,
        "self_check": fields.get("self_check") is True,
        "min_words": least,
        "max_words": most,
        "submit": fields.get("submit") is not False,
        "lock_on_submit": fields.get("lock_on_submit") is True,
    }


def _plan(written: Value, wording: Wording) -> Map | None:
    plan = as_map(written)
    if written is not True and (not isinstance(written, dict) or plan.get("on") is False):
        return None
    label = line(plan.get("label"), 80) or wording("workspace.plan_label")
    return {"label": label, "template": text(plan.get("template"), 4000)}


def _reading(fields: Map, _: Wording) -> Map:
    return {
        "file_ref": fields.get("file_ref"),
        "highlights": fields.get("highlights") is not False,
        "notes": fields.get("notes") is not False,
        "start_page": whole(fields.get("start_page"), 1, 100_000) or 1,
    }


def _embed(fields: Map, _: Wording) -> Map:
    completes = fields.get("completes") is True
    if ref := as_text(fields.get("file_ref")):
        return {"url": None, "file_ref": ref, "completes": completes}
    url = trim(as_text(fields.get("url")))
    if length(url) > 2000 or not _EMBEDDABLE.fullmatch(url):
        raise invalid_workspace(
            "An embed panel's `url` must be an https address, or one on localhost, "
            "of at most 2,000 characters and with no spaces. For a page in the package, "
            "give `file_ref`."
        )
    return {"url": url, "completes": completes}


_SETTINGS: Final[dict[str, Callable[[Map, Wording], Map]]] = {
    "writing": _writing,
    "questions": lambda *_: {},
    "reading": _reading,
    "embed": _embed,
    "page": lambda fields, _: {"text": text(fields.get("text"), 12_000)},
}
