"""Slips in teaching settings that would silently leave the AI without a limit (TEACH-18)."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Final, TypeAlias

from hornbook_kernel.teaching import curriculum
from hornbook_kernel.teaching.settings import (
    FIELDS,
    HELP_LEVELS,
    MOST_SECTIONS,
    SECTION_ID,
    help_level,
)
from hornbook_kernel.values import Map, Value, as_map, cut, is_nullish, kind_of

_Found: TypeAlias = Iterator[tuple[str, str]]

_SECTION_FIELDS: Final = ("help", "note", "speaks_up")
_NO_DESIGNS: Final = (
    "Hornbook does not act on `design`. It keeps the name, and applies none of a design's rules."
)
_PACKAGE_GIVEN: Final = (
    "A course package was given as teaching settings and is ignored. "
    "Give the `teaching` object of one of its activities."
)


def teaching_warnings(settings: Value) -> list[tuple[str, str]]:
    """Each slip's path below the settings, such as `.help`, and what to do about it."""
    if not isinstance(settings, dict):
        return list(_not_an_object(settings, ""))
    if settings.get("format") == "viable.course-package":
        return [("", _PACKAGE_GIVEN)]
    return [
        *_help(settings, ""),
        *_standard(settings.get("standard")),
        *_sections(settings.get("sections")),
        *_unknown_keys(settings, FIELDS, ""),
        *([(".design", _NO_DESIGNS)] if settings.get("design") else []),
        *_idle_ladder(settings),
    ]


def _idle_ladder(settings: Map) -> _Found:
    owners = (settings, *map(as_map, as_map(settings.get("sections")).values()))
    is_on = settings.get("ladder") is True or isinstance(settings.get("ladder"), dict)
    if is_on and all(help_level(owner.get("help")) != "step_up" for owner in owners):
        yield ".ladder", "The `ladder` has no effect, since it needs the help level `step_up`."


def _help(owner: Map, path: str) -> _Found:
    given = owner.get("help")
    if is_nullish(given):
        return
    level = help_level(given)
    if level is None:
        levels = "one of " + ", ".join(HELP_LEVELS)
        yield f"{path}.help", f"{_quoted(given)} is not a help level and is ignored. Use {levels}."
    elif level != given:
        yield f"{path}.help", f"The help level `{given}` is read as `{level}`. Write `{level}`."


def _standard(given: Value) -> _Found:
    if not is_nullish(given) and curriculum.standard(given) is None:
        yield ".standard", "A standard needs a `uuid` and a `description`, so this one is ignored."


def _sections(sections: Value) -> _Found:
    if not isinstance(sections, dict):
        yield from _not_an_object(sections, ".sections")
        return
    if len(sections) > MOST_SECTIONS:
        yield ".sections", f"Only the first {MOST_SECTIONS} sections are read."
    for section, entry in islice(sections.items(), MOST_SECTIONS):
        path = f".sections.{section}"
        if not SECTION_ID.fullmatch(section):
            shape = "`sec_` and then 1 to 64 letters, digits, `_` or `-`"
            yield path, f"The section {_quoted(section)} is ignored: a section ID is {shape}."
        elif isinstance(entry, dict):
            yield from _help(entry, path)
            yield from _unknown_keys(entry, _SECTION_FIELDS, path)
        else:
            yield from _not_an_object(entry, path)


def _unknown_keys(owner: Map, known: Collection[str], path: str) -> _Found:
    advice = f"is not a teaching setting and is ignored. The settings are {', '.join(known)}."
    return (
        (f"{path}.{key}", f"{_quoted(key)} {advice}")
        for key, value in owner.items()
        if key not in known and not is_nullish(value)
    )


def _not_an_object(given: Value, path: str) -> _Found:
    if not is_nullish(given):
        yield path, f"`teaching{path}` is ignored: it must be an object, not {kind_of(given)}."


def _quoted(given: Value) -> str:
    return f"`{cut(given, 80)}`" if isinstance(given, str) else kind_of(given).capitalize()
