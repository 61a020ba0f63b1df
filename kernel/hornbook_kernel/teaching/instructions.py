"""Resolved settings written out as instructions to a model (TEACH-14 to TEACH-16)."""

from collections.abc import Iterable

from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.wording import Wording


def instructions(context: Map, wording: Wording) -> str:
    """Write the instruction text. It is empty when no setting has anything to tell a model."""
    level = as_text(context.get("help"))
    tools = ", ".join(as_text(name) for name in as_list(context.get("tools_off")))
    parts = [
        _part("role", as_text(context.get("role")), wording),
        _part("goal", as_text(context.get("goal")), wording),
        *_standard(as_map(context.get("standard")), wording),
        _part("misconceptions", description_lines(context.get("misconceptions")), wording),
        _part("guidance", guidance_lines(context.get("guidance")), wording),
        _part("help", level and wording(f"teaching.help_{level}"), wording),
        _part("note", as_text(context.get("note")), wording),
        _part("tools_off", tools, wording),
    ]
    if not any(parts):
        return ""
    return "\n\n".join([wording("teaching.opening"), *filter(None, parts)])


def teaching_note(text: str, wording: Wording) -> str:
    """The instructions under their heading, as a system message carries them."""
    return _part("heading", text, wording)


def _part(name: str, text: str, wording: Wording) -> str:
    return text and wording(f"teaching.{name}", text=text)


def _standard(standard: Map, wording: Wording) -> list[str]:
    if not standard:
        return []
    if standard["kind"] == "skill":
        origin = as_text(as_map(standard["source"])["name"])
        stage = _part("level", as_text(as_map(standard["level"]).get("name")), wording)
        prior = description_lines(standard["prior"])
    else:
        origin = as_text(standard["jurisdiction"])
        stage = _part("grades", ", ".join(map(as_text, as_list(standard["grades"]))), wording)
        prior = prior_lines(standard["prior"])
    title = _with_aside(as_text(standard["code"]), ", ".join(filter(None, (origin, stage))))
    kind = standard["kind"]
    return [
        _part(f"{kind}", _titled(title, standard), wording),
        _part(f"{kind}_components", description_lines(standard["learning_components"]), wording),
        _part(f"{kind}_prior", prior, wording),
    ]


def guidance_lines(items: Value) -> str:
    if not items:
        return ""
    return _dashes(
        _with_aside(as_text(item["text"]), as_text(item.get("source"))) for item in _maps(items)
    )


def description_lines(items: Value) -> str:
    return _dashes(as_text(item["description"]) for item in _maps(items)) if items else ""


def prior_lines(items: Value) -> str:
    return _dashes(_titled(as_text(item["code"]), item) for item in _maps(items))


def _titled(title: str, item: Map) -> str:
    return ": ".join(filter(None, (title, as_text(item["description"]))))


def _with_aside(text: str, aside: str) -> str:
    return f"{text} ({aside})".lstrip() if aside else text


def _dashes(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _maps(items: Value) -> list[Map]:
    return [as_map(item) for item in as_list(items)]
