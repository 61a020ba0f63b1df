"""Cases of several lines, which test the protocol itself and the live runs behind it."""

from collections.abc import Iterator
from contextlib import suppress

from hornbook._conformance.asking import (
    UNSUPPORTED,
    Implementation,
    UnsupportedError,
    read_answer,
    request_line,
)
from hornbook._conformance.cases import Case, SessionStep
from hornbook._conformance.matching import Matcher, format_value
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Fields, Map, Value, as_map, is_number


class ExactLine(str):
    """A request that must reach the implementation as it is, with no `id` added."""


def session_problems(case: Case, implementation: Implementation) -> list[str]:
    """Play the steps as far as the first that goes wrong. Raises `UnsupportedError`."""
    session = _Session(implementation)
    try:
        for number, step in enumerate(case.session, 1):
            for _ in range(step.times):
                if problems := session.play(step):
                    return [f"step {number}: {problem}" for problem in problems]
        return []
    finally:
        session.cancel_live_runs()


def with_kept(value: Value, kept: Map) -> Value:
    """Put each kept value in the place of the `$kept` that names it."""
    match value:
        case {"$kept": str(name)} if name in kept:
            return kept[name]
        case dict():
            return {key: with_kept(member, kept) for key, member in value.items()}
        case list():
            return [with_kept(item, kept) for item in value]
    return value


class _Session:
    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self._kept: Map = {}
        self._live: set[float] = set()

    def play(self, step: SessionStep) -> list[str]:
        line = request_line(with_kept(step.send, self._kept)) if step.line is None else step.line
        try:
            said = self._implementation(ExactLine(line))
            answer = read_answer(said)
            return list(self._problems(step, said, answer))
        except HornbookError as error:
            return [error.message]

    def cancel_live_runs(self) -> None:
        """Leave the table of runs empty for the next session."""
        with suppress(HornbookError):
            for handle in self._live:
                cancel: Map = {"op": "run.cancel", "input": {"handle": handle}}
                self._implementation(ExactLine(request_line(cancel)))

    def _problems(self, step: SessionStep, said: str, answer: Fields) -> Iterator[str]:
        progress = as_map(answer.value("result"))
        if is_number(handle := progress.get("handle")):
            (self._live.add if progress.get("result") is None else self._live.discard)(handle)
        code = answer.inner("error").value("code")
        if code == UNSUPPORTED and as_map(step.expect.get("error")).get("code") != UNSUPPORTED:
            raise UnsupportedError
        if not said.isascii():
            yield f"expected an answer in ASCII, got {format_value(said)}"
        if code is not None and "error" not in step.expect:
            yield f"unexpected error: {format_value(answer.value('error'))}"
        else:
            yield from Matcher(kept=self._kept).fields(step.expect, answer.entries)
