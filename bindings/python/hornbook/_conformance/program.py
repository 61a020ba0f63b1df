"""Driving another program over the line protocol, however badly it behaves.

    with Program("./my-port --quiet") as port:
        answer = port('{"op": "describe"}')

A call gives the answer's line, or raises `HornbookError` with what the program did in its place.
The next call then starts the program again, until it has had its chances at that operation.
"""

import asyncio
import json
import shlex
from collections import Counter
from typing import Final, Self

from hornbook._conformance.asking import GIVEN_UP
from hornbook._conformance.child import FAILED, BreakdownError, ChildProcess
from hornbook._conformance.matching import format_value
from hornbook._conformance.sessions import ExactLine
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import as_map, parse_json

_MOST_HANGS: Final = 10
_MOST_BREAKDOWNS: Final = 100
_MOST_BEFORE_ANY_ANSWER: Final = 5
_MOST_STRAY_LINES: Final = 1000


class Program:
    """A command line, split as a shell would split it but run by none."""

    def __init__(self, command: str, timeout: float = 10) -> None:
        self._arguments = _split(command)
        self._timeout = timeout
        self._loop = asyncio.Runner()
        self._child: ChildProcess | None = None
        self._last_id = 0
        self._has_answered = False
        self._breakdowns: Counter[str] = Counter()
        self._hangs: Counter[str] = Counter()

    def __enter__(self) -> Self:
        """Raises `HornbookError` if there is no such program."""
        try:
            self._child = self._loop.run(ChildProcess.start(self._arguments))
        except HornbookError:
            self._loop.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._loop:
            # A signal can leave a request half asked.
            for task in asyncio.all_tasks(self._loop.get_loop()):
                task.cancel()
            if self._child:
                self._loop.run(self._child.finish())

    def __call__(self, request: str) -> str:
        """The request is a JSON object with an `op` and no `id`, or any `ExactLine`."""
        operation = "protocol" if isinstance(request, ExactLine) else json.loads(request)["op"]
        if self._has_had_its_chances(operation):
            message = f"This case was not run, because the program kept failing on `{operation}`."
            raise HornbookError(GIVEN_UP, message)
        return self._loop.run(self._ask(request, operation))

    def _has_had_its_chances(self, operation: str) -> bool:
        if not self._has_answered and self._breakdowns.total() >= _MOST_BEFORE_ANY_ANSWER:
            return operation in self._breakdowns
        return (
            self._breakdowns[operation] >= _MOST_BREAKDOWNS or self._hangs[operation] >= _MOST_HANGS
        )

    async def _ask(self, request: str, operation: str) -> str:
        child = self._child = self._child or await ChildProcess.start(self._arguments)
        request_id = None
        if not isinstance(request, ExactLine):
            request_id = self._last_id = self._last_id + 1
            request = f'{request.removesuffix("}")}, "id": {request_id}}}'
        stray: list[str] = []
        try:
            async with asyncio.timeout(self._timeout):
                child.send(request)
                answer = await self._answer(child, request_id, stray)
        except TimeoutError:
            self._hangs[operation] += 1
            cause = f"gave no answer within {self._timeout:g} s"
        except BreakdownError as breakdown:
            cause = str(breakdown)
        else:
            self._has_answered = True
            if stray:
                raise HornbookError(FAILED, f"The program {stray[0]}. Log to standard error.")
            return answer
        self._breakdowns[operation] += 1
        await child.kill()
        self._child = None
        deeds = ", and then ".join((*stray[:1], cause))
        raise HornbookError(FAILED, f"The program {deeds}.{child.last_words()}")

    async def _answer(self, child: ChildProcess, request_id: int | None, stray: list[str]) -> str:
        """Reading past stray lines keeps the later answers in step with their requests."""
        while len(stray) < _MOST_STRAY_LINES:
            line = await child.read_line()
            if (fault := _fault(line, request_id)) is None:
                return line
            stray.append(f"printed {fault}: {format_value(line)}")
        raise BreakdownError("flooded its standard output")


def _fault(line: str, request_id: int | None) -> str | None:
    """What a line is, if it is not the answer to this request. A session checks its own ids."""
    try:
        answer = as_map(parse_json(line, ENVELOPE_NESTING))
    except HornbookError:
        return "a line that cannot be read as JSON"
    is_echoed = request_id is not None and answer.get("id") == request_id
    if "result" not in answer and "error" not in answer and not is_echoed:
        return "a line with neither `result` nor `error`"
    if request_id is not None and answer.get("id") is not None and not is_echoed:
        return "an answer with another request's `id`"
    return None


def _split(command: str) -> list[str]:
    try:
        arguments = shlex.split(command)
    except ValueError as error:
        raise bad_request(f"Cannot read the command `{command}`: {error}.") from None
    if not arguments:
        raise bad_request("The command to test is empty.")
    return arguments
