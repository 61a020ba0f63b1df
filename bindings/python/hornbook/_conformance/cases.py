"""Reading suite files into cases, and telling one edition of them from another."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Final, TypeAlias

from hornbook._io.files import add_file_name, read_json, read_text, unreadable_error
from hornbook._io.packaged import SPEC, SUITES
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, Value, is_number, is_whole

FORMAT_VERSION: Final = 1

BUNDLED_SUITES: Final = Path(str(SUITES))

TEXT_CHECKS: Final = ("includes", "excludes")

HOST_SUITES: Final = {"agent_api": "--server", "gateway_api": "--gateway"}
"""The suites that are put to a host over HTTP and never to a port, each with its flag."""

_MOST_TIMES: Final = 1000

Route: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a member of a result."""


@dataclass(frozen=True)
class Comparison:
    """A place in the result that must change, or stay, when fields of the input change."""

    at: Route
    differs: list[Map]
    same: list[Map]


@dataclass(frozen=True)
class SessionStep:
    """One line of a session, and what its answer must match."""

    send: Value
    line: str | None
    """Text to send as it is, in place of `send`."""
    times: int
    expect: Map


@dataclass(frozen=True)
class Case:
    """One input, and what the suite's operation must make of it."""

    suite: str
    id: str
    description: str
    rules: tuple[str, ...]
    tags: tuple[str, ...]
    input: Map
    expect: Map
    """Without `includes` and `excludes`, which are not fields of a result."""
    includes: tuple[str, ...]
    excludes: tuple[str, ...]
    source: Path
    """The suite file that holds the case."""
    present: tuple[Route, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    session: tuple[SessionStep, ...] = ()
    """If there are steps, they take the place of the input and the expectation."""
    origin: str | None = None
    """Where the expected result came from: `viable` or `spec`."""

    @property
    def name(self) -> str:
        return f"{self.suite}/{self.id}"


@dataclass(frozen=True)
class Edition:
    """Which cases a report is about: all those of a folder, whichever were chosen."""

    version: str | None
    """What the folder's `VERSION` file says, if it has one."""
    hash: str

    def __str__(self) -> str:
        return f"{self.version or 'unversioned'} ({self.hash[: len('sha256:') + 12]})"


def read_folder(folder: str | os.PathLike[str] | None) -> tuple[list[Case], Edition]:
    """The cases of a folder, or those that Hornbook ships."""
    path = BUNDLED_SUITES if folder is None else Path(os.path.realpath(folder))
    cases = read_cases(path)
    version = read_text(path / "VERSION").strip() if (path / "VERSION").is_file() else None
    return cases, Edition(version, content_hash(cases, path))


@cache
def bundled_edition() -> Edition:
    """The edition that Hornbook ships, which is the only one that levels belong to."""
    return read_folder(None)[1]


def read_cases(folder: Path) -> list[Case]:
    """The cases of the folder's own suite files, in order of file name."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable_error(folder, error.strerror) from None
    return [case for path in paths if _is_json_file(path) for case in _read_suite(path)]


def read_case_names(path: str | Path) -> list[str]:
    """The `suite/id` on each line of a file, less comments and blank lines."""
    lines = (line.partition("#")[0].strip() for line in read_text(path).splitlines())
    return [line for line in lines if line]


def content_hash(cases: Sequence[Case], folder: Path) -> str:
    """A hash of cases from this folder, and of the fixtures that any of them need."""
    # The order of an input's keys can change its result, so only an expectation's are sorted.
    lines = sorted(
        json.dumps([case.suite, case.id, case.description, case.rules, case.tags, case.input])
        + json.dumps([case.expect, case.includes, case.excludes, case.present], sort_keys=True)
        + json.dumps([*map(asdict, case.comparisons), *map(asdict, case.session)])
        for case in cases
    )
    if any(case.suite in HOST_SUITES for case in cases):
        lines += _host_fixtures(folder)
    return "sha256:" + hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _host_fixtures(folder: Path) -> list[str]:
    """The files that a host is started with: those beside the suites, or else Hornbook's own."""
    beside = folder.parent / "spec" / "hosts"
    root = beside if beside.is_dir() else Path(str(SPEC)) / "hosts"
    return sorted(
        json.dumps([path.relative_to(root).as_posix(), read_json(path, ENVELOPE_NESTING)])
        for path in root.rglob("*.json")
        if _is_json_file(path)
    )


def _is_json_file(path: Path) -> bool:
    # Editors and macOS leave hidden companions beside the files that they touch.
    return path.suffix == ".json" and not path.name.startswith(".") and not path.is_dir()


def _read_suite(path: Path) -> list[Case]:
    document = read_json(path, ENVELOPE_NESTING)
    try:
        file = Fields(document, "$")
        suite, version = file.text("suite"), file.value("version")
        if not is_number(version) or version != FORMAT_VERSION:
            raise file.fault("version", f"must be {FORMAT_VERSION}")
        if file.value("cases") is None:
            raise file.fault("cases", "is required, and must be a list")
        return [_case(suite, fields, path) for fields in file.each("cases")]
    except HornbookError as error:
        raise add_file_name(path, error) from None


def _case(suite: str, fields: Fields, source: Path) -> Case:
    expect = fields.inner("expect")
    return Case(
        suite=suite,
        id=fields.text("id"),
        description=fields.text("description", ""),
        rules=tuple(fields.texts("rules")),
        tags=tuple(fields.texts("tags")),
        input=fields.map("input", {}),
        expect={key: value for key, value in expect.entries.items() if key not in TEXT_CHECKS},
        includes=tuple(expect.texts("includes")),
        excludes=tuple(expect.texts("excludes")),
        source=source,
        present=tuple(_route(fields, "present", keys) for keys in _list(fields, "present")),
        comparisons=tuple(map(_comparison, fields.each("compare"))),
        session=tuple(map(_session_step, fields.each("session"))),
        origin=fields.text("origin", None),
    )


def _comparison(fields: Fields) -> Comparison:
    differs, same = ([one.entries for one in fields.each(key)] for key in ("differs", "same"))
    if not differs and not same:
        raise fields.fault("differs", "or `same` must list some changes to the input")
    return Comparison(_route(fields, "at", fields.value("at")), differs, same)


def _session_step(fields: Fields) -> SessionStep:
    if ("send" in fields) == ("line" in fields):
        raise fields.fault("send", "or `line` is required, and not both")
    line = fields.text("line", None)
    if line and "\n" in line:
        raise fields.fault("line", "must be one line")
    times = fields.whole("times", 1, least=1, most=_MOST_TIMES)
    return SessionStep(fields.value("send"), line, times, fields.map("expect"))


def _list(fields: Fields, key: str) -> list[Value]:
    if not isinstance(found := fields.value(key), list | None):
        raise fields.fault(key, "must be a list")
    return found or []


def _route(fields: Fields, key: str, keys: Value) -> Route:
    listed = keys if isinstance(keys, list) else []
    route = tuple(
        k if isinstance(k, str) else int(k) for k in listed if isinstance(k, str) or is_whole(k)
    )
    if not route or len(route) < len(listed):
        raise fields.fault(key, 'must give each place as a list, such as ["requests", 0, "text"]')
    return route
