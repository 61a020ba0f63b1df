"""`run.start`, `run.answer` and `run.cancel`: runs that a host drives by handle.

This table is the door's only state. A refused call changes nothing in it.
"""

from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import Request
from hornbook_kernel.run.journal import Journal, read_answer_or_error
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Fields, Map, Value

_MOST_RUNS: Final = 256
_OWN_FIELDS: Final = ("now", "journal", "record")


class LiveRuns:
    def __init__(self) -> None:
        self._machines: dict[int, Machine] = {}
        self._recording: set[int] = set()
        self._last_handle = 0

    def start(self, fields: Fields) -> Map:
        if len(self._machines) >= _MOST_RUNS:
            message = f"{_MOST_RUNS} runs are already live. Finish or cancel one first."
            raise HornbookError("too_many_runs", message, 429)
        record = fields.flag("record")
        start = {key: value for key, value in fields.entries.items() if key not in _OWN_FIELDS}
        if fields.value("journal") is None:
            machine = Machine(start, fields.time("now"))
        else:
            machine = Machine.from_journal(Journal.from_json(fields.inner("journal")), start)
        self._last_handle += 1
        self._machines[self._last_handle] = machine
        if record:
            self._recording.add(self._last_handle)
        replayed: Map = {"differences": list(machine.differences)} if machine.differences else {}
        return self._progress(self._last_handle) | replayed

    def answer(self, fields: Fields) -> Map:
        handle = self._handle(fields)
        machine, request = self._machines[handle], fields.whole("request")
        if "delta" in fields:
            fields.only(("handle", "request", "delta", "now"))
            machine.delta(request, fields.text("delta"))
        else:
            machine.answer(
                request, _read_host_answer(fields, machine.request(request)), fields.time("now")
            )
        return self._progress(handle)

    def cancel(self, fields: Fields) -> Map:
        handle = self._handle(fields)
        self._machines[handle].cancel()
        return self._progress(handle)

    def _handle(self, fields: Fields) -> int:
        if (handle := fields.whole("handle")) not in self._machines:
            raise HornbookError("unknown_run", f"No live run has the handle {handle}.", 404)
        return handle

    def _progress(self, handle: int) -> Map:
        machine = self._machines[handle]
        progress: Map = {
            "handle": handle,
            "requests": [request.to_json() for request in machine.take_requests()],
            "events": [event.to_json() for event in machine.take_events()],
            "result": machine.result,
        }
        if handle in self._recording:
            progress["journal"] = machine.journal()
        if machine.result is not None:
            del self._machines[handle]
            self._recording.discard(handle)
        return progress


def _read_host_answer(fields: Fields, request: Request) -> Value | HornbookError:
    """Read a host's answer or error.

    `failed` and `timed_out` stand for the service's own errors, so a host need not know the codes.
    """
    if fields.flag("timed_out"):
        return SERVICES[request.kind].timed_out(request.timeout_ms)
    if "failed" in fields:
        return SERVICES[request.kind].failed(fields.text("failed"))
    return read_answer_or_error(fields)
