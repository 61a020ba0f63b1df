"""What `/health` says of the store and of notices, for the server and the gateway alike."""

from hornbook._http.notifier import Notifier
from hornbook._store.backlog import Backlog
from hornbook_kernel.values import Map


async def report_health(backlog: Backlog, notifier: Notifier) -> Map:
    """`{status: "ok"}`, or `degraded` with what is wrong.

    Callers answer 200 either way. A platform restarts a process whose check fails, and that would
    lose the very records that are waiting.
    """
    faults: Map = {
        "store": None if await backlog.is_store_writable() else "unavailable",
        "records_waiting": backlog.waiting,
        "records_lost": backlog.lost,
        "notices_failing": notifier.failing,
    }
    found = {name: value for name, value in faults.items() if value}
    return {"status": "degraded" if found else "ok", **found}
