"""`/console/safety`: the school's own lines and phrases, the screen, reviews and notices."""

from typing import Final

from starlette.responses import Response

from hornbook.server.console.forms import Form
from hornbook.server.console.screens import ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.safety import own_lines
from hornbook_kernel.values import Map, Value, as_map, as_maps, as_text
from hornbook_kernel.wording import Wording

_LINES: Final = {"caring_line": "The caring line", "fallback": "The fallback"}
_LEVELS: Final = {"clear": "Phrases that stop the lesson", "possible": "Phrases that are marked"}
_MOST_PHRASES: Final = 500


def read_lines(form: Form, before: Map) -> Map:
    """The two lines as a form gives them. Translations that a package holds are kept."""
    lines: Map = {}
    for name, label in _LINES.items():
        if name in form.fields:
            text = form.text(name, label, 1000)
            others = {key: own for key, own in as_map(before.get(name)).items() if key != "en"}
            lines[name] = others | ({"en": text} if text else {}) if others else text or None
    own_lines(lines)
    return lines


def shown_lines(holder: Map) -> dict[str, str]:
    return {
        name: as_text(holder.get(name)) or as_text(as_map(holder.get(name)).get("en"))
        for name in _LINES
    }


async def _show(visit: ConsoleVisit) -> Response:
    saved = visit.snapshot.safety.saved
    listed = as_maps(saved.get("concern_phrases"))
    return visit.page(
        "safety",
        saved=saved,
        lines=shown_lines(saved),
        built_in={name: Wording()(f"vetting.{name}") for name in _LINES},
        phrases={
            level: "\n".join(as_text(each["phrase"]) for each in listed if each["level"] == level)
            for level in _LEVELS
        },
    )


async def _save(visit: ConsoleVisit) -> ActionResult:
    form, before = visit.form, visit.snapshot.safety.saved
    phrases: list[Value] = [
        {"phrase": phrase, "level": level}
        for level, label in _LEVELS.items()
        for phrase in form.lines(level, label, _MOST_PHRASES, 200)
    ]
    saved = before | read_lines(form, before) | {"concern_phrases": phrases}
    if "screen_model" in form.fields:
        saved["screen_model"] = form.text("screen_model", "The model's name", 200) or None
    if "review_all" in form.fields:
        saved["review_all"] = form.is_on("review_all")
    await visit.console.library.set_safety(saved)
    return ActionResult("Saved. It applies to every course from now.")


async def _test_notice(visit: ConsoleVisit) -> ActionResult:
    notifier = visit.console.notifier
    if not notifier.names:
        raise bad_request(
            "No address for notices is set. Whoever runs the server can set one with --notify."
        )
    if failed := await notifier.send_test():
        message = f"The test notice could not be sent by {', '.join(failed)}."
        raise HornbookError("notice_failed", message, 502)
    return ActionResult("A test notice was sent. Check that it arrived, and that its link opens.")


SCREENS: Final = (Screen("/console/safety", _show, {"save": _save, "notice": _test_notice}),)
