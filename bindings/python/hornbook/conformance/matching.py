"""Comparing a result with what a case expects. Each difference is one line for a person."""

from collections.abc import Iterator
from typing import Final

from hornbook.conformance.cases import Case
from hornbook_kernel.values import MISSING, Map, Value, as_text, is_nullish, is_number, json_text

TOLERANCE: Final = 1e-9

EXACT_SUITES: Final = ("expressions",)
"""In these an object is a computed value, so it must have the very keys expected."""

_LONGEST_SHOWN: Final = 400


def differences(case: Case, result: Map) -> Iterator[str]:
    for key, expected in case.expect.items():
        yield from _differences(key, expected, result.get(key, MISSING), case.suite in EXACT_SUITES)
    text = as_text(result.get("text"))
    for phrase in case.includes:
        if phrase not in text:
            yield f"text: expected to include {shown(phrase)}, got {shown(text)}"
    for phrase in case.excludes:
        if phrase in text:
            yield f"text: expected to exclude {shown(phrase)}, got {shown(text)}"


def shown(value: Value) -> str:
    if value is MISSING:
        return "nothing"
    text = json_text(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _differences(path: str, expected: Value, actual: Value, exact: bool) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(actual, dict):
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


def _same(expected: Value, actual: Value) -> bool:
    if expected is None:
        return is_nullish(actual)
    if is_number(expected):
        return is_number(actual) and abs(expected - actual) < TOLERANCE
    return type(expected) is type(actual) and expected == actual


def _difference(path: str, expected: Value, actual: Value) -> str:
    return f"{path}: expected {shown(expected)}, got {shown(actual)}"
