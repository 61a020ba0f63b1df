"""A type of step: its manifest, and the functions that check and run a step of that type."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hornbook_kernel.step_protocol.manifest import Manifest
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map


def always(config: Map) -> bool:
    return True


@dataclass(frozen=True)
class StepType:
    manifest: Manifest
    run: Callable[[Step, Scope], Outcome | Task[Outcome]]
    """A plain function when the step never waits, else a task."""
    check: Callable[[Map], Iterable[str]] = lambda config: ()
    """Every fault in a step's settings, each naming its key."""
    may_start_late: Callable[[Map], bool] = lambda config: False
    """Whether the step still starts after the deadline, so that a learner gets an answer."""
    shorten: Callable[[Map, Map], Map] | None = None
    """Given a long output and its preview, what the record keeps."""
    untraced: tuple[str, ...] = ()
    """Fields of the output that templates can read, and that the trace leaves out."""
