"""Putting one case to an implementation, and saying what is wrong with its answers."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import PureWindowsPath
from typing import Final, TypeAlias

from hornbook._conformance.cases import Case, Comparison
from hornbook._conformance.matching import (
    Matcher,
    differences,
    format_route,
    format_value,
    value_at,
)
from hornbook._io.files import read_json, unreadable_error
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, Value, is_nullish, parse_json

Implementation: TypeAlias = Callable[[str], str]
"""Answers one protocol line with another. A `HornbookError` fails that case alone."""

GIVEN_UP: Final = "given_up"
"""The code of the error with which an implementation's driver declines to send a request."""

UNSUPPORTED: Final = "unknown_operation"

_NO_OUTCOME: Final = ("bad_request", "internal_error")
"""Errors that say the operation was not carried out, which only a session can expect."""

_TEXT_OR_INFINITY: Final = re.compile(r'("(?:[^"\\]++|\\.)*+")|Infinity')


class UnsupportedError(Exception):
    """The implementation said that it lacks what the case needs."""


def case_problems(case: Case, implementation: Implementation) -> list[str]:
    """Raises `UnsupportedError`, or `HornbookError` if no answer could be read."""
    answer = _ask(case, case.input, implementation)
    if problems := _problems(case, answer):
        return problems
    return [
        problem
        for comparison in case.comparisons
        for problem in _compare(case, comparison, answer, implementation)
    ]


def request_line(request: Value) -> str:
    # Numbers keep their spelling where it matters: `1.0` and `-0.0` reach the
    # implementation as such, and one too big for a double stays too big.
    line = json.dumps(request)
    if "Infinity" in line:
        return _TEXT_OR_INFINITY.sub(lambda found: found[1] or "1e999", line)
    return line


def read_answer(line: str) -> Fields:
    answer = Fields(parse_json(line, ENVELOPE_NESTING), "answer")
    if answer.value("error") is not None and answer.value("result") is not None:
        raise HornbookError("bad_answer", "The answer has both a `result` and an `error`.")
    return answer


def _ask(case: Case, given: Map, implementation: Implementation) -> Fields:
    request: Map = {"op": case.suite, "input": _with_document(case, given)}
    answer = read_answer(implementation(request_line(request)))
    if answer.inner("error").value("code") == UNSUPPORTED:
        raise UnsupportedError
    return answer


def _with_document(case: Case, given: Map) -> Map:
    name = given.get("file")
    if not isinstance(name, str):
        return given
    # Windows has the widest idea of a separator and of an absolute path.
    if (written := PureWindowsPath(name)).anchor or ".." in written.parts:
        raise unreadable_error(name, "A case's `file` must lie under the suite folder's parent")
    others = {key: value for key, value in given.items() if key != "file"}
    return others | {"document": read_json(case.source.parent.parent / name)}


def _problems(case: Case, answer: Fields) -> list[str]:
    if answer.value("error") is None:
        return list(differences(case, answer.map("result")))
    error = answer.inner("error")
    code, message = error.text("code"), error.text("message", "")
    if code in _NO_OUTCOME or case.expect.get("error") is not True:
        return [f"unexpected error {code}: {format_value(message)}"]
    refusal: Map = {"error": True, "code": code, "text": message, "status": error.value("status")}
    return list(differences(case, refusal))


def _compare(
    case: Case, comparison: Comparison, answer: Fields, implementation: Implementation
) -> Iterator[str]:
    """Ask again with some fields of the input changed, and compare one place in the results."""

    def with_changes(changes: Map) -> tuple[str, Value]:
        again = _ask(case, case.input | changes, implementation) if changes else answer
        label = f"with {format_value(changes)}" if changes else "with the case's own input"
        return label, value_at(again.value("result"), comparison.at)

    path, own = format_route(comparison.at), with_changes({})
    different = [own, *map(with_changes, comparison.differs)]
    same = list(map(with_changes, comparison.same))
    if absent := [label for label, value in different + same if is_nullish(value)]:
        yield f"{path}: expected a value {absent[0]}, got nothing"
        return
    for (one, first), (other, second) in combinations(different, 2):
        if _are_equal(first, second):
            yield f"{path}: expected to differ {one} and {other}, got {format_value(first)} twice"
    for label, value in same:
        if not _are_equal(own[1], value):
            yield (
                f"{path}: expected to stay {format_value(own[1])} {label}, "
                f"got {format_value(value)}"
            )


def _are_equal(first: Value, second: Value) -> bool:
    return not any(Matcher(is_exact=True).fields({"": first}, {"": second}))
