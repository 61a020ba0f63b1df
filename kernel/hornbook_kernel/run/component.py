"""The `component` job: one call to a component of any slot, with no agent around it."""

from hornbook_kernel.components.call import SECONDS, call, checked_manifest, checked_request
from hornbook_kernel.components.data import guidance_of, holds_guidance
from hornbook_kernel.components.manifest import versioned_id
from hornbook_kernel.components.slots import SLOTS
from hornbook_kernel.run.endings import ended
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.host_calls import HostCaller
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Fields, Map, Value, as_map


def start_component(start: Fields, host: Host) -> Task[Map]:
    slot = start.text("slot", None)
    if slot is not None and slot not in SLOTS:
        raise start.fault("slot", f"must be one of {', '.join(SLOTS)}")
    return ended(_call(start, slot, host), host)


def _call(start: Fields, slot: str | None, host: Host) -> Task[Map]:
    payload, seconds = start.value("payload"), host.timeout_seconds or SECONDS
    manifest, sent = checked_manifest(start.value("manifest"), slot), Map()
    answer: Value
    if holds_guidance(manifest):
        answer = {"items": [*guidance_of(manifest)]}
    else:
        request = checked_request(manifest, payload, slot, seconds)
        answer = yield from call(
            request, HostCaller(host, Budget.for_run(host, {}), "component").ask
        )
        sent = request.payload
    return {
        "component": versioned_id(manifest),
        "slot": manifest["slot"],
        "answer": answer,
        "left_out": [key for key in as_map(payload) if key not in sent],
    }
