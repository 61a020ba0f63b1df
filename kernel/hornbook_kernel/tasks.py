"""Work that waits on the host, written as generators.

A task yields what it waits for and is resumed with the result, or has the host's error
raised where it waits. `run.scheduler` is the only code that resumes one. Tasks compose
with `yield from`.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias, TypeVar

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import Request
from hornbook_kernel.values import Value

_T = TypeVar("_T")

Listener: TypeAlias = Callable[[str], None]
"""Takes each piece of a streamed answer. It may emit events, and must change nothing else."""


@dataclass(frozen=True, slots=True)
class Asking:
    """Waiting for the host's answer to a request."""

    request: Request
    listener: Listener | None


@dataclass(frozen=True, slots=True)
class Joining:
    """Waiting for several tasks, which run side by side."""

    tasks: "Sequence[Task[Any]]"


class Yielding:
    """Waiting for every other ready task to have one turn."""


NEXT_TURN: Final = Yielding()

Task: TypeAlias = Generator[Asking | Joining | Yielding, Any, _T]


def ask(request: Request, listener: Listener | None = None) -> Task[Value]:
    """Send a request and wait for the host's answer. A failure raises `HornbookError`."""
    answer: Value = yield Asking(request, listener)
    return answer


def together(tasks: Sequence[Task[_T]]) -> Task[list[_T]]:
    """Run every task to its end. Then raise the first listed failure, or give the results."""
    results: list[_T | HornbookError] = yield Joining(tasks)
    for result in results:
        if isinstance(result, HornbookError):
            raise result
    return [result for result in results if not isinstance(result, HornbookError)]
