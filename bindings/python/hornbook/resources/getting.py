"""Getting a copy: the gate, then the copy that is here, or else a new one."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from hornbook._io import clock
from hornbook.resources.connector import Choices, Connector, invalid_option
from hornbook.resources.connector_calls import explain_faults, make
from hornbook.resources.copies import Copy, Folder, find_copy, resources_folder
from hornbook.resources.licences import AcceptedLicence, check_licence
from hornbook.resources.registry import Resource, find_resource
from hornbook.resources.source import OnProgress, Origin, Source
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import iso_time

if TYPE_CHECKING:
    import httpx


class FetchOptions(TypedDict, total=False):
    """These are the keywords of `get_resource` and `use_resource`."""

    folder: Folder | None
    """Where copies are kept. By default `$HORNBOOK_RESOURCES`, or `~/.hornbook/resources`."""
    accept_license: bool
    """Whether you accept a licence that limits use. Without this, such a resource is refused."""
    refresh: bool
    """Whether to fetch the resource again, even if a copy is here."""
    from_path: Folder | None
    """A file, folder or zip that you downloaded yourself, to read in place of the web."""
    on_progress: OnProgress | None
    """A function that is told how far each download has got."""
    transport: "httpx.BaseTransport | None"
    """An `httpx` transport to download through, for tests."""


def get_resource(
    resource: str, choices: Choices | None = None, **options: Unpack[FetchOptions]
) -> Copy:
    """Return the copy of a resource on this machine, fetching it first if there is none.

    If fetching fails, any earlier copy stays as it was.
    """
    found, choices = find_resource(resource), choices or Choices()
    refuse_others(resource, choices, [*found.connector.fetch_options])
    return copy_of(found, choices, options)


def refuse_others(resource: str, choices: Choices, taken: list[str]) -> None:
    def flag(name: str) -> str:
        return "search words" if name == "words" else f"--{name}"

    for name in choices.given():
        if name not in taken:
            instead = f" It takes {', '.join(map(flag, taken))}." if taken else ""
            raise invalid_option(f"`{resource}` takes no {flag(name)} here.{instead}")


def copy_of(resource: Resource, choices: Choices, options: FetchOptions) -> Copy:
    for name in options.keys() - FetchOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    connector, about = resource.connector, resource.about
    copy = find_copy(connector.id, options.get("folder"))
    accept = options.get("accept_license", False)
    licence = check_licence(about.name, about.license, accept, copy.license if copy else None)
    remembered = {**connector.fetch_options, **(copy.options if copy else {})}
    settled = {name: getattr(choices, name) or remembered[name] for name in connector.fetch_options}
    if copy is None or not _is_reusable(copy, connector, settled, options):
        copy = _replace(resource, licence, settled, options)
    if (copy.options, copy.license["limits"]) != (settled, licence["limits"]):
        # A value that the connector refuses must not be remembered.
        copy = replace(copy, options=settled, license=licence)
        make(resource, copy, Choices())
        copy.write_record()
    return copy


def _is_reusable(
    copy: Copy, connector: Connector, settled: dict[str, str], options: FetchOptions
) -> bool:
    return (
        not (options.get("refresh") or options.get("from_path"))
        and copy.version == connector.version
        and (connector.fetches_all or copy.options == settled)
    )


def _replace(
    resource: Resource, licence: AcceptedLicence, settled: dict[str, str], options: FetchOptions
) -> Copy:
    from hornbook.resources.staging import put_in_place, stage_copy

    connector = resource.connector
    home = resources_folder(options.get("folder")) / connector.id
    with stage_copy(home) as part:
        # Another process may have fetched it while this one waited.
        earlier = find_copy(connector.id, home.parent)
        if earlier and _is_reusable(earlier, connector, settled, options):
            return earlier
        if connector.fetches_all:
            settled = dict(connector.fetch_options)
        try:
            copy = _fetch(resource, part, licence, settled, options)
            if not options.get("refresh"):
                _check_not_worse(copy, earlier)
        except HornbookError as error:
            kept = [f"The copy of {earlier.fetched_at[:10]} is kept."] if earlier else []
            details = [*error.details, *kept]
            raise HornbookError(error.code, error.message, error.status, details) from None
        put_in_place(part, home, earlier)
    return replace(copy, folder=home)


def _fetch(
    resource: Resource,
    part: Path,
    licence: AcceptedLicence,
    settled: dict[str, str],
    options: FetchOptions,
) -> Copy:
    connector, path = resource.connector, options.get("from_path")
    taken_from = str(Path(path).expanduser().absolute()) if path else None
    origin = _origin(connector.id, taken_from, options)
    source = Source(origin, part, settled, options.get("on_progress") or (lambda *_: None))
    with closing(origin), explain_faults(connector.id, taken_from, lambda: source.files[-1:]):
        connector.fetch(source)
    if source.missing and not source.saved:
        message = f"{taken_from} holds none of the files of `{connector.id}`."
        raise HornbookError("resource_file_missing", message, 400, [f"One is {source.missing[0]}"])
    copy = Copy(
        folder=part,
        reused=False,
        id=connector.id,
        name=resource.about.name,
        version=connector.version,
        options=settled,
        fetched_at=iso_time(clock.now()),
        taken_from=taken_from,
        files=source.files,
        missing=source.missing,
        saved=source.saved,
        license=licence,
        cite=resource.about.cite,
    )
    make(resource, copy, Choices())
    copy.write_record()
    return copy


def _check_not_worse(copy: Copy, earlier: Copy | None) -> None:
    if earlier is None or earlier.missing or earlier.differing:
        return
    if (copy.missing or copy.differing) and copy.caveat:
        code = "resource_file_missing" if copy.missing else "resource_hash_mismatch"
        raise HornbookError(code, copy.caveat, 400, ["To use it anyway, add --refresh."])


def _origin(resource: str, taken_from: str | None, options: FetchOptions) -> Origin:
    if taken_from is None:
        from hornbook.resources.downloads import Downloads

        return Downloads(resource, options.get("transport"))
    from hornbook.resources.own_download import OwnDownload

    return OwnDownload(Path(taken_from))
