"""Comparing a result with what a case expects. Each difference is one line for a person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from hornbook._conformance.cases import TEXT_CHECKS, Case, Route
from hornbook_kernel.values import (
    MISSING,
    Fields,
    Map,
    Value,
    as_list,
    as_text,
    is_nullish,
    is_number,
    json_text,
)

TOLERANCE: Final = 1e-9

EXACT_SUITES: Final = ("expressions",)
"""In these an object is a computed value, so it must have the very keys expected."""

_SEARCHED: Final = ("requests[", "turns[")
"""Beneath these, as at the top, `includes` and `excludes` search an object's `text`."""

_KINDS: Final[dict[str, tuple[type, ...]]] = {
    "text": (str,),
    "number": (int, float),
    "list": (list,),
    "object": (dict,),
}
_LONGEST_SHOWN: Final = 400
_SHOWN_AROUND: Final = 60


def differences(case: Case, result: Map) -> Iterator[str]:
    yield from Matcher(is_exact=case.suite in EXACT_SUITES).fields(case.expect, result)
    yield from _phrases("text", as_text(result.get("text")), case.includes, case.excludes)
    for route in case.present:
        found, may_be_null = value_at(result, route), value_at(case.expect, route) is None
        if found is MISSING or found == "" or (found is None and not may_be_null):
            yield f"{format_route(route)}: expected a value, got {format_value(found)}"


@dataclass(frozen=True)
class Matcher:
    """The rules of matching in spec/suites.md."""

    is_exact: bool = False
    kept: Map | None = None
    """In a session, the values that `$keep` has named. Elsewhere `$` keys are like any other."""

    def fields(self, expected: Map, actual: Map) -> Iterator[str]:
        for key, wanted in expected.items():
            yield from self._value(key, wanted, actual.get(key, MISSING))

    def _value(self, path: str, expected: Value, actual: Value) -> Iterator[str]:
        if isinstance(expected, dict) and self.kept is not None and _is_form(expected):
            yield from self._form(path, expected, actual, self.kept)
        elif isinstance(expected, dict) and isinstance(actual, dict):
            yield from self._object(path, expected, actual)
        elif isinstance(expected, list) and isinstance(actual, list):
            yield from self._list(path, expected, actual)
        elif not _same(expected, actual):
            yield _difference(path, expected, actual)

    def _object(self, path: str, expected: Map, actual: Map) -> Iterator[str]:
        if path.startswith(_SEARCHED):
            checks = Fields(expected, path)
            text = as_text(actual.get("text"))
            yield from _phrases(f"{path}.text", text, *map(checks.texts, TEXT_CHECKS))
            expected = {key: value for key, value in expected.items() if key not in TEXT_CHECKS}
        for key in expected | actual if self.is_exact else expected:
            wanted, found = expected.get(key, MISSING), actual.get(key, MISSING)
            if self.is_exact and (wanted is MISSING or found is MISSING):
                yield _difference(f"{path}.{key}", wanted, found)
            else:
                yield from self._value(f"{path}.{key}", wanted, found)

    def _list(self, path: str, expected: list[Value], actual: list[Value]) -> Iterator[str]:
        if len(expected) != len(actual):
            yield (
                f"{path}: expected a list of {len(expected)}, {format_value(expected)}, "
                f"got a list of {len(actual)}, {format_value(actual)}"
            )
            return
        for index, (wanted, found) in enumerate(zip(expected, actual, strict=True)):
            yield from self._value(f"{path}[{index}]", wanted, found)

    def _form(self, path: str, form: Map, actual: Value, kept: Map) -> Iterator[str]:
        got = f"got {format_value(actual)}"
        match form:
            case {"$keep": str(name)} if not is_nullish(actual):
                kept[name] = actual
            case {"$keep": str()}:
                yield f"{path}: expected a value, {got}"
            case {"$kept": str(name)} if name in kept:
                yield from Matcher(is_exact=True)._value(path, kept[name], actual)
            case {"$kind": str(kind)} if kind in _KINDS:
                if type(actual) not in _KINDS[kind]:
                    yield f"{path}: expected a value of the kind {kind}, {got}"
            case {"$has": list(items)}:
                for item in items:
                    if all(any(self._value(path, item, each)) for each in as_list(actual)):
                        yield f"{path}: expected a list that has {format_value(item)}, {got}"
            case {"$text": dict(checks)}:
                yield from _text_checks(path, Fields(checks, path), actual)
            case _:
                yield f"{path}: the case cannot be matched: {format_value(form)}"


def value_at(value: Value, route: Route) -> Value:
    """Give the member that the route leads to, or `MISSING`."""
    for key in route:
        if isinstance(value, dict) and isinstance(key, str):
            value = value.get(key, MISSING)
        elif isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value):
            value = value[key]
        else:
            return MISSING
    return value


def format_route(route: Route) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in route).lstrip(".")


def format_value(value: Value) -> str:
    if value is MISSING:
        return "nothing"
    text = json_text(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _is_form(expected: Map) -> bool:
    return len(expected) == 1 and next(iter(expected)).startswith("$")


def _text_checks(path: str, checks: Fields, actual: Value) -> Iterator[str]:
    if is_nullish(actual):
        yield f"{path}: expected a value, got {format_value(actual)}"
        return
    text = actual if isinstance(actual, str) else json_text(actual)
    yield from _phrases(path, text, *map(checks.texts, TEXT_CHECKS))
    if (pattern := checks.text("pattern", None)) and not re.search(pattern, text):
        yield f"{path}: expected to match {format_value(pattern)}, got {format_value(text)}"


def _phrases(
    path: str, text: str, includes: Sequence[str], excludes: Sequence[str]
) -> Iterator[str]:
    for phrase in includes:
        if phrase not in text:
            yield f"{path}: expected to include {format_value(phrase)}, got {format_value(text)}"
    for phrase in excludes:
        if (at := text.find(phrase)) >= 0:
            around = format_value(_excerpt(text, at, at + len(phrase)))
            yield f"{path}: expected to exclude {format_value(phrase)}, got {around}"


def _excerpt(text: str, start: int, end: int) -> str:
    start, end = max(start - _SHOWN_AROUND, 0), end + _SHOWN_AROUND
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _same(expected: Value, actual: Value) -> bool:
    if expected is None:
        return is_nullish(actual)
    if is_number(expected):
        return is_number(actual) and abs(expected - actual) < TOLERANCE
    return type(expected) is type(actual) and expected == actual


def _difference(path: str, expected: Value, actual: Value) -> str:
    return f"{path}: expected {format_value(expected)}, got {format_value(actual)}"
