"""What every job shares: a line to the host, and the three ways of ending."""

from collections.abc import Callable

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.run.journal import error_json
from hornbook_kernel.run.scheduler import CancelledError
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.host_calls import HostCaller
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map


def make_caller(host: Host, name: str) -> HostCaller:
    """A line to the host with a budget of its own, for work that is no step of a graph."""
    return HostCaller(host, Budget.for_run(host, {}), name)


def ended(
    work: Task[Map], host: Host, so_far: Callable[[], Map] = dict, watch: ConcernWatch | None = None
) -> Task[Map]:
    """The work's result. If it fails or is cancelled, what `so_far` then gives is kept."""
    try:
        result: Map = {"status": "completed", **(yield from work)}
    except HornbookError as error:
        result = {"status": "failed", "error": error_json(error), **so_far()}
    except CancelledError:
        result = {"status": "cancelled", **so_far()}
    if watch:
        result["concern"] = watch.to_json()
    return result | {"warnings": host.warnings}
