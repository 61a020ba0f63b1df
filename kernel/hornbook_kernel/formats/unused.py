"""Settings that a document may hold and that Hornbook does not act on (FMT-29 to FMT-31).

The schemas leave most objects open, so a misspelt or newer setting is valid. Each gets a warning
here. A step's settings are in `graph.unused`, and teaching settings in `teaching.warnings`.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import Final, NamedTuple

from hornbook_kernel.formats.kinds import recognise
from hornbook_kernel.formats.places import Place, places
from hornbook_kernel.schema_check import Fault, quoted
from hornbook_kernel.schema_check.bundle import bundled_schemas, schema_id
from hornbook_kernel.teaching.speaking_first import speaks_up
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, truthy

_ACTIVITY: Final = "course.activities[]"
_PANEL: Final = f"{_ACTIVITY}.workspace.panels[]"
_ITEM: Final = "question_sets[].items[]"
_VOICE: Final = "autoplay input hands_free interrupt archive noisy_room pause max_seconds"

# The keys of each object. `#name` stands for those that the schema's definition of that name has.
_AGENT_KEYS: Final = {
    "graph": "#graph",
    "profile": "title tagline greeting starters placeholder notice color theme avatar_url open",
    "profile.open": "place reaches",
    "chat_page": "status settings",
    "chat_page.settings": "allowed_sites daily_limit limits show_progress stream_replies learners "
    "links_in_place launcher attachments voice",
    "chat_page.settings.limits": "visitor_per_minute visitor_per_day message_chars daily_cost",
    "chat_page.settings.learners": "signals",
    "chat_page.settings.launcher": "position label teaser",
    "chat_page.settings.attachments": "images files",
    "chat_page.settings.voice": _VOICE,
}
_PACKAGE_KEYS: Final = {
    "course": "#course caring_line fallback",
    "course.appearance": "color theme",
    "course.units[]": "#unit",
    _ACTIVITY: "#activity",
    f"{_ACTIVITY}.opening": "#opening",
    f"{_ACTIVITY}.survey": "url param",
    f"{_ACTIVITY}.voice": _VOICE,
    f"{_ACTIVITY}.attachments": "images files",
    f"{_ACTIVITY}.workspace": "#workspace",
    f"{_ACTIVITY}.workspace.layout": "ai_width resizable collapsible corner",
    f"{_ACTIVITY}.workspace.steps[]": "id title panels ai chat move minutes back brief says",
    "agents[]": "#agent",
    "question_sets[]": "#question_set",
    _ITEM: "#question",
    f"{_ITEM}.answer": "accept blanks case choice choices model order tolerance",
    "knowledge_bases[]": "#knowledge_base",
    "knowledge_bases[].websites[]": "#website",
}
_PANEL_KEYS: Final = {
    "writing": "prompt plan rubric self_check min_words max_words submit lock_on_submit",
    "questions": "set_ref feedback tries hints",
    "reading": "file_ref highlights notes start_page",
    "embed": "url file_ref completes",
    "page": "text",
}
_KEYS_OF_EVERY_PANEL: Final = "id type title starters ai_sees context"


class _Unused(NamedTuple):
    route: str
    instead: str
    """What happens in place of what the setting asks for."""
    value: Value = None
    """The one value that is not acted on. Without it, any that is truthy."""


_NO_VOICE: Final = "A learner records one message at a time, of up to 90 seconds, and none is kept."
_NO_FILES: Final = "Learners cannot send pictures or files."


def _media(owner: str) -> list[_Unused]:
    return [
        *(_Unused(f"{owner}.voice.{key}", _NO_VOICE) for key in _VOICE.split()[2:]),
        *(_Unused(f"{owner}.attachments.{key}", _NO_FILES) for key in ("images", "files")),
    ]


_UNUSED_IN_AGENT: Final = (*_media("chat_page.settings"),)
_UNUSED_IN_PACKAGE: Final = (
    _Unused("course.identify", "Each browser counts as one learner. Use `code` or `ask`.", "link"),
    _Unused("course.keep_recordings", _NO_VOICE),
    *_media(_ACTIVITY),
    _Unused(f"{_ITEM}.type", "The question is left out of its set.", "spoken"),
    _Unused(f"{_ITEM}.max_seconds", "No answer is timed."),
    _Unused(f"{_ITEM}.rubric", "An open answer is kept for the teacher, and is not marked."),
    _Unused("knowledge_bases[].search_mode", "The base is searched by words alone.", "hybrid"),
    _Unused("knowledge_bases[].chunk_size", "Passages always have the usual size."),
    _Unused("knowledge_bases[].websites[].include_subpages", "Only `path_prefix` limits a site."),
    _Unused(
        "knowledge_bases[].websites[].refresh_hours",
        "A site is read again only by `hornbook knowledge refresh`.",
    ),
)


def settings_not_acted_on(document: Value) -> list[Fault]:
    """List the ignored settings of any document, for a host that is about to serve it."""
    return unused_settings(recognise(document), ("$", document))


def unused_settings(kind: str, root: Place) -> list[Fault]:
    if kind == "agent":
        return [*_unknown(root, _keys_of(kind, "#")), *_of_agent(root)]
    if kind != "course-package":
        return []
    found = [*_unknown(root, _keys_of(kind, "#"))]
    found += _in_tables(root, kind, _PACKAGE_KEYS, _UNUSED_IN_PACKAGE)
    for panel in places(root, _PANEL):
        own = _PANEL_KEYS.get(as_text(as_map(panel[1]).get("type")), "")
        found += _unknown(panel, _keys_of(kind, f"{_KEYS_OF_EVERY_PANEL} {own}"))
    for activity in places(root, _ACTIVITY):
        found += _without_effect(activity)
    for agent in places(root, "agents[]"):
        found += _of_agent(agent)
    return found


def _of_agent(agent: Place) -> Iterator[Fault]:
    return _in_tables(agent, "agent", _AGENT_KEYS, _UNUSED_IN_AGENT)


def _in_tables(
    start: Place, kind: str, keys: dict[str, str], unused: tuple[_Unused, ...]
) -> Iterator[Fault]:
    for route, names in keys.items():
        for place in places(start, route):
            yield from _unknown(place, _keys_of(kind, names))
    for route, instead, only in unused:
        for path, value in places(start, route):
            if truthy(value) if only is None else value == only:
                name = ".".join(route.split(".")[-2:]).replace("[]", "")
                name += f": {only}" if only else ""
                yield Fault(path, f"Hornbook does not act on `{name}`. {instead}")


@cache
def _keys_of(kind: str, names: str) -> frozenset[str]:
    schema = bundled_schemas()[schema_id(kind)]
    keys = {name for name in names.split() if not name.startswith("#")}
    for name in (name[1:] for name in names.split() if name.startswith("#")):
        keys.update((schema["$defs"][name] if name else schema)["properties"])
    return frozenset(keys)


def _unknown(place: Place, known: frozenset[str]) -> Iterator[Fault]:
    path, owner = place
    for key, value in as_map(owner).items():
        # `$schema` is for an editor.
        if key not in known and key != "$schema" and value is not None:
            meant = "".join(f" Is it `{near}`?" for near in get_close_matches(key[:80], known, 1))
            yield Fault(
                f"{path}.{key}", f"{quoted(key)} is no setting here, and is ignored.{meant}"
            )


def _without_effect(activity: Place) -> Iterator[Fault]:
    """Find settings that Hornbook supports, but that can have no effect in this activity."""
    path, written = activity[0], as_map(activity[1])
    workspace = as_map(written.get("workspace"))
    steps = places(activity, "workspace.steps[]")
    if len(steps) == 1:
        yield Fault(f"{path}.workspace.steps", "`steps` is ignored unless it has two or more.")
    has_ai = workspace.get("ai") != "off"
    for step_path, step in steps:
        for key in ("brief", "says"):
            if truthy(as_map(step).get(key)) and (not has_ai or as_map(step).get("ai") == "off"):
                yield Fault(f"{step_path}.{key}", f"`{key}` is ignored, since the AI is off here.")
    panels = [as_map(panel) for panel in as_list(workspace.get("panels"))]
    teaching = written.get("teaching")
    sections = (None, *as_map(as_map(teaching).get("sections")))
    for kind in dict.fromkeys(kind for each in sections for kind in speaks_up(teaching, each)):
        if lack := _lack_for_trigger(kind, has_ai, panels):
            yield Fault(f"{path}.teaching.speaks_up", f"`speaks_up.{kind}` cannot happen: {lack}.")


def _lack_for_trigger(kind: str, has_ai: bool, panels: list[Map]) -> str | None:
    if kind in ("most", "gap"):
        return None
    if not has_ai:
        return "the AI is off"
    marking = (p for p in panels if p.get("feedback") not in ("end", "none"))
    if kind in ("wrong", "right") and all(p.get("type") != "questions" for p in marking):
        return "no panel has questions that are marked at each try"
    writing = [p for p in panels if p.get("type") == "writing"]
    if kind == "handed_in" and all(p.get("submit") is False for p in writing):
        return "no panel has writing to hand in"
    return "no panel is for writing" if kind == "writing" and not writing else None
