"""Comparing a result with what a case expects. Each difference is one line for a person."""

from collections.abc import Iterator, Sequence
from typing import Final

from hornbook._conformance.cases import TEXT_CHECKS, Case
from hornbook_kernel.values import (
    MISSING,
    Fields,
    Map,
    Value,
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

_LONGEST_SHOWN: Final = 400


def differences(case: Case, result: Map) -> Iterator[str]:
    for key, expected in case.expect.items():
        yield from _differences(key, expected, result.get(key, MISSING), case.suite in EXACT_SUITES)
    yield from _phrases("text", as_text(result.get("text")), case.includes, case.excludes)


def format_value(value: Value) -> str:
    if value is MISSING:
        return "nothing"
    text = json_text(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _differences(path: str, expected: Value, actual: Value, exact: bool) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        if path.startswith(_SEARCHED):
            checks = Fields(expected, path)
            text = as_text(actual.get("text"))
            yield from _phrases(f"{path}.text", text, *map(checks.texts, TEXT_CHECKS))
            expected = {key: value for key, value in expected.items() if key not in TEXT_CHECKS}
        for key in expected | actual if exact else expected:
            wanted, found = expected.get(key, MISSING), actual.get(key, MISSING)
            if exact and (wanted is MISSING or found is MISSING):
                yield _difference(f"{path}.{key}", wanted, found)
            else:
                yield from _differences(f"{path}.{key}", wanted, found, exact)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (wanted, found) in enumerate(zip(expected, actual, strict=True)):
            yield from _differences(f"{path}[{index}]", wanted, found, exact)
    elif not _same(expected, actual):
        yield _difference(path, expected, actual)


def _phrases(
    path: str, text: str, includes: Sequence[str], excludes: Sequence[str]
) -> Iterator[str]:
    for phrase in includes:
        if phrase not in text:
            yield f"{path}: expected to include {format_value(phrase)}, got {format_value(text)}"
    for phrase in excludes:
        if phrase in text:
            yield f"{path}: expected to exclude {format_value(phrase)}, got {format_value(text)}"


def _same(expected: Value, actual: Value) -> bool:
    if expected is None:
        return is_nullish(actual)
    if is_number(expected):
        return is_number(actual) and abs(expected - actual) < TOLERANCE
    return type(expected) is type(actual) and expected == actual


def _difference(path: str, expected: Value, actual: Value) -> str:
    return f"{path}: expected {format_value(expected)}, got {format_value(actual)}"
