"""Calling a component with no agent around it. The caller chose the manifest, so it is trusted."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, Unpack

from hornbook._api.documents import load
from hornbook._api.jobs import check_options, start_job
from hornbook._api.results import read_completed
from hornbook._driver import Job, finish, finish_async
from hornbook._io.packages import Document
from hornbook.services import ComponentRequest, Components, Services
from hornbook_kernel.components.built_in import built_in_manifests
from hornbook_kernel.values import Fields, adopt


class ComponentOptions(TypedDict, total=False):
    """These are the keywords of `call_component`, `detect`, `measure` and `lookup`."""

    timeout_seconds: int | None
    """How long to wait for the component. By default 30."""
    folder: str | os.PathLike[str] | None
    """The folder in which a component's program starts.

    By default it is the folder of the manifest's file, or else the current folder.
    """
    services: Services | None
    """Your own services. If there is a `component` service, it makes the call."""


def call_component(
    manifest: Document,
    payload: Mapping[str, Any],
    *,
    slot: str | None = None,
    **options: Unpack[ComponentOptions],
) -> Any:
    """Call a component once, and return its answer.

    A component is an outside method, such as a detector or a judge, that a manifest describes. It
    is sent only the fields of `payload` that its manifest lists under `receives`. Because you chose
    the manifest, it may start a program or call a private address. If you give `slot`, a component
    of any other slot is refused. Raises `RunError` if the call fails.
    """
    return component_result(manifest, payload, slot, options)["answer"]


async def call_component_async(
    manifest: Document,
    payload: Mapping[str, Any],
    *,
    slot: str | None = None,
    **options: Unpack[ComponentOptions],
) -> Any:
    """Call a component once, from async code. See `call_component`."""
    job = await finish_async(_job(manifest, payload, slot, options))
    return read_completed(job.machine, job)["answer"]


def detect(
    manifest: Document, record: Document, **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """Run a detector component on a learner's record, and return the turns that it marks.

    Each mark is `{turn_index, label, evidence}`.
    """
    return list(call_component(manifest, _events(record), slot="detector", **options)["marks"])


def measure(
    manifest: Document, record: Document, **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """Run a measure component on a learner's record, and return its figures as `{id, value}`."""
    return list(call_component(manifest, _events(record), slot="measure", **options)["measures"])


def lookup(
    manifest: Document, query: str | Mapping[str, Any], **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """Ask a context component for material, such as misconceptions, and return its items.

    `query` is a teacher's text, or the whole payload to send.
    """
    payload = {"teacher_text": query} if isinstance(query, str) else query
    return list(call_component(manifest, payload, slot="context", **options)["items"])


def list_components() -> list[dict[str, Any]]:
    """Return the manifests of the components that are built into Hornbook."""
    return built_in_manifests()


def component_result(
    manifest: Document, payload: object, slot: str | None, options: ComponentOptions
) -> dict[str, Any]:
    job = finish(_job(manifest, payload, slot, options), overlap=False)
    return read_completed(job.machine, job)


def _job(manifest: Document, payload: object, slot: str | None, options: ComponentOptions) -> Job:
    check_options(options, ComponentOptions)
    folder = options.get("folder")
    if folder is None and isinstance(manifest, str | os.PathLike):
        folder = Path(manifest).parent

    async def trusting(request: ComponentRequest) -> Any:
        return await Components(allow=[request.pin], folder=folder)(request)

    start = {
        "job": "component",
        "manifest": load(manifest),
        "payload": payload,
        "slot": slot,
        "timeout_seconds": options.get("timeout_seconds"),
    }
    return start_job(start, {"component": trusting, **(options.get("services") or {})})


def _events(record: Document) -> dict[str, Any]:
    return {"learning_events": Fields(adopt(load(record)), "record").entries}
