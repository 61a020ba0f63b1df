"""What `/health` says of the store and of notices, for the server and the gateway alike."""

from starlette.requests import Request
from starlette.responses import Response

from hornbook._http.notifier import Notifier
from hornbook._http.responses import json_response
from hornbook._store.backlog import Backlog
from hornbook_kernel.values import Map


def health_response(request: Request, report: Map) -> Response:
    """Answer 200 while the process is up, or with `?ready`, 503 while the store is down.

    A restart would not mend the store, and a host whose store is down still gives a learner in
    danger a caring reply. So by default a platform should keep it in service.
    """
    is_unready = "ready" in request.query_params and "store" in report
    return json_response(report, 503 if is_unready else 200)


async def report_health(backlog: Backlog, notifier: Notifier) -> Map:
    """Give `{status: "ok"}`, or `degraded` with what is wrong."""
    faults: Map = {
        "store": None if await backlog.is_store_writable() else "unavailable",
        "records_waiting": backlog.waiting,
        "records_lost": backlog.lost,
        "notices_failing": notifier.failing,
    }
    found = {name: value for name, value in faults.items() if value}
    return {"status": "degraded" if found else "ok", **found}
