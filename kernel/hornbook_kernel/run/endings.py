"""The three ways that any job ends, as the first keys of its result."""

from collections.abc import Callable

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.run.journal import error_json
from hornbook_kernel.run.scheduler import CancelledError
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map


def ended(work: Task[Map], host: Host, so_far: Callable[[], Map] = dict) -> Task[Map]:
    """The work's result. If it fails or is cancelled, what `so_far` then gives is kept."""
    try:
        result: Map = {"status": "completed", **(yield from work)}
    except HornbookError as error:
        result = {"status": "failed", "error": error_json(error), **so_far()}
    except CancelledError:
        result = {"status": "cancelled", **so_far()}
    return result | {"warnings": host.warnings}
