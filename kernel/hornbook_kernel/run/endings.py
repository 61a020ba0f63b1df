"""What every job shares: a way to call the host, and the three ways in which a job ends."""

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
    """Make a caller with a budget of its own, for work that is not a step of a graph."""
    return HostCaller(host, Budget.for_run(host, {}), name)


def ended(
    work: Task[Map], host: Host, so_far: Callable[[], Map] = dict, watch: ConcernWatch | None = None
) -> Task[Map]:
    """Run a job's work, and give a result that says whether it completed, failed or was cancelled.

    If it does not complete, the result holds what `so_far` gives at that moment.
    """
    try:
        result: Map = {"status": "completed", **(yield from work)}
    except HornbookError as error:
        result = {"status": "failed", "error": error_json(error), **so_far()}
    except CancelledError:
        result = {"status": "cancelled", **so_far()}
    if watch:
        result["concern"] = watch.to_json()
    return result | {"warnings": host.warnings}
