"""Playing a recorded turn again, with no service and no network."""

from collections.abc import Mapping
from dataclasses import replace

from hornbook._api.documents import load
from hornbook._api.results import CheckResult, RunResult, RunWarning, read_check, read_run
from hornbook._io.files import add_file_name, read_json
from hornbook._io.packages import Document
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.run.journal import Journal
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.run.replay import play_whole
from hornbook_kernel.values import Fields, Map, adopt


def replay(journal: Document, document: Document | None = None) -> RunResult:
    """Play a recorded turn again with no network, and return its result.

    If the recorded turn failed, its `RunError` is raised again. Pass a `document` to run a changed
    agent in place of the recorded one. If that agent only words a request differently, the result
    has a `replay_changed` warning. Any other difference raises `replay_diverged`.
    """
    changes: Map = {} if document is None else {"document": adopt(load(document))}
    machine = play_whole(read_journal(journal), changes)
    result = read_run(machine)
    return replace(result, warnings=[*result.warnings, *_changes(machine)])


def replay_check(journal: Document) -> CheckResult:
    """Play a recorded `check_reply` again with no network, and return its result."""
    machine = play_whole(read_journal(journal), {}, "check")
    result = read_check(machine)
    return replace(result, warnings=[*result.warnings, *_changes(machine)])


def _changes(machine: Machine) -> list[RunWarning]:
    return [RunWarning("replay_changed", None, message) for message in machine.differences]


def read_journal(journal: Document) -> Journal:
    if isinstance(journal, Mapping):
        return Journal.from_json(Fields(adopt(journal, ENVELOPE_NESTING), "journal"))
    stored = read_json(journal, ENVELOPE_NESTING)
    try:
        return Journal.from_json(Fields(stored, "$"))
    except HornbookError as error:
        raise add_file_name(journal, error) from None
