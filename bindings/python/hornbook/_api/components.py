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
    """The keywords of `call_component` and its kin."""

    timeout_seconds: int | None
    """By default 30."""
    folder: str | os.PathLike[str] | None
    """Where an MCP server starts. By default the manifest file's folder, or the current one."""
    services: Services | None
    """A `component` service here makes the call, in place of Hornbook's."""


def call_component(
    manifest: Document,
    payload: Mapping[str, Any],
    *,
    slot: str | None = None,
    **options: Unpack[ComponentOptions],
) -> Any:
    """Send a component the fields that it `receives`, and give its answer as its slot reads it.

    With `slot`, a component of any other is refused. Raises `RunError` if the call fails.
    """
    return component_result(manifest, payload, slot, options)["answer"]


async def call_component_async(
    manifest: Document,
    payload: Mapping[str, Any],
    *,
    slot: str | None = None,
    **options: Unpack[ComponentOptions],
) -> Any:
    """`call_component`, to await."""
    job = await finish_async(_job(manifest, payload, slot, options))
    return read_completed(job.machine, job)["answer"]


def detect(
    manifest: Document, record: Document, **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """A detector's marks on a learner's record, each `{turn_index, label, evidence}`."""
    return list(call_component(manifest, _events(record), slot="detector", **options)["marks"])


def measure(
    manifest: Document, record: Document, **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """A measure component's figures for a learner's record, each `{id, value}`."""
    return list(call_component(manifest, _events(record), slot="measure", **options)["measures"])


def lookup(
    manifest: Document, query: str | Mapping[str, Any], **options: Unpack[ComponentOptions]
) -> list[dict[str, Any]]:
    """A context component's items for a teacher's text, or for a whole payload."""
    payload = {"teacher_text": query} if isinstance(query, str) else query
    return list(call_component(manifest, payload, slot="context", **options)["items"])


def list_components() -> list[dict[str, Any]]:
    """The manifests of the methods that are built in."""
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
