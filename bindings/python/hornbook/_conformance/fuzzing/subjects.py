"""What is fuzzed: a suite's operation, or the protocol's own lines.

A subject says what of a case can be changed, and makes an input into a case that expects what the
kernel does.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final, Protocol

import hornbook_kernel
from hornbook._conformance.asking import UNSUPPORTED, request_line
from hornbook._conformance.cases import Case, SessionStep
from hornbook._conformance.fuzzing.meaning import Meaning
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, json_text, parse_json

_NOT_AN_OUTCOME: Final = ("bad_request", "internal_error", "limit_exceeded")
_DESCRIPTION: Final = "Found by fuzzing. Check it against the spec, and name its rules."

_STILL_IN_STEP: Final = SessionStep({"op": "describe", "id": "next"}, None, 1, {"id": "next"})
"""A port that takes one line for two answers twice, which shows only in the answer after."""

_LEFT_OPEN: Final = ("sort(", '"context_window"')
"""A port may choose the order of mixed keys, and the length of its own prompts."""


class Subject(Protocol):
    def inputs_of(self, case: Case) -> list[Map]: ...

    def case_for(self, given: Value) -> Case | None:
        """Gives None if the input is of no use: the spec fixes no answer to it."""


def subject_for(cases: Sequence[Case]) -> Subject:
    """The cases are those of one suite."""
    return _Lines(cases[0].suite) if cases[0].session else _Operation(cases)


class _Operation:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._suite = cases[0].suite
        self._meaning = Meaning(cases)

    def inputs_of(self, case: Case) -> list[Map]:
        return [case.input]

    def case_for(self, given: Value) -> Case | None:
        written = json_text(given)
        # As a suite file would hold it: written JSON has no negative zero or infinity.
        reread = _read(written)
        if not isinstance(reread, dict) or isinstance(reread.get("file"), str):
            return None
        if any(mark in written for mark in _LEFT_OPEN):
            return None
        answer = json.loads(hornbook_kernel.call(f'{{"op": "{self._suite}", "input": {written}}}'))
        if (code := answer.get("error", {}).get("code")) in _NOT_AN_OUTCOME:
            return None
        expect: Map = {"error": True, "code": code}
        if not code:
            expect = self._meaning.of(reread, answer["result"])
        if not expect or not _is_whole_text([reread, expect]):
            return None
        return _found_case(self._suite, written, reread, expect)


class _Lines:
    """An input is `{send}` or `{line}`, and makes a session that opens with it."""

    def __init__(self, suite: str) -> None:
        self._suite = suite

    def inputs_of(self, case: Case) -> list[Map]:
        step = case.session[0]
        if step.line is not None:
            return [{"line": step.line}]
        return [{"send": step.send}, {"line": request_line(step.send)}]

    def case_for(self, given: Value) -> Case | None:
        step = as_map(_read(json_text(given)))
        line = step.get("line")
        if len(step) != 1 or not (isinstance(line, str) or "send" in step):
            return None
        sent = line if isinstance(line, str) else request_line(step["send"])
        if "\n" in sent or not _is_whole_text(step):
            return None
        answer = json.loads(hornbook_kernel.call(sent))
        if (handle := answer.get("result", {}).get("handle")) is not None:
            hornbook_kernel.call(json.dumps({"op": "run.cancel", "input": {"handle": handle}}))
        code = answer.get("error", {}).get("code")
        # The spec does not say which comes first, an unknown `op` (PROTO-5) or a bad `input`.
        if code == UNSUPPORTED and not isinstance(as_map(_read(sent)).get("input", {}), dict):
            return None
        expect: Map = {"error": {"code": code}} if code else {"result": {"$kind": "object"}}
        expect["id"] = answer.get("id")
        played = SessionStep(step.get("send"), line if isinstance(line, str) else None, 1, expect)
        return _found_case(self._suite, sent, step, expect, (played, _STILL_IN_STEP))


def _found_case(
    suite: str, written: str, given: Map, expect: Map, session: tuple[SessionStep, ...] = ()
) -> Case:
    name = f"fuzz-{hashlib.sha256(written.encode()).hexdigest()[:10]}"
    return Case(suite, name, _DESCRIPTION, (), (), given, expect, (), (), Path(), session=session)


def _read(written: str) -> Value:
    with suppress(HornbookError):
        return parse_json(written)
    return None


def _is_whole_text(value: Value) -> bool:
    """No port has to hold half a surrogate pair."""
    with suppress(UnicodeEncodeError):
        return bool(json.dumps(value, ensure_ascii=False).encode())
    return False
