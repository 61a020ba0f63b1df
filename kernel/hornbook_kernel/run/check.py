"""The `check` job: VETTING on one reply that was written elsewhere."""

from hornbook_kernel.run.endings import ended, make_caller
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Fields, Map
from hornbook_kernel.vetting.check import check


def start_check(start: Fields, host: Host) -> Task[Map]:
    return ended(check(start, make_caller(host, "check")), host)
