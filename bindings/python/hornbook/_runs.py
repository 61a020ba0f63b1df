"""Running an agent for one turn."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, Unpack

from hornbook._driver import Job, finish, finish_async
from hornbook._jobs import HostOptions, check_options, start_job
from hornbook._packages import Document, Package, open_package
from hornbook._results import RunResult, run_result
from hornbook._streams import AgentStream, AsyncAgentStream
from hornbook.services import Knowledge, Services
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT

Message: TypeAlias = str | Sequence[Mapping[str, Any]]
"""A learner's message: text, or OpenAI content parts."""


class RunOptions(HostOptions, total=False):
    """The keywords of `run_agent` and its kin. `None` is the same as leaving one out."""

    agent: str | None
    """The ref of one of a package's agents. By default the first."""
    context: Mapping[str, Any] | None
    """Data that templates read, such as `question` and `answer_key`."""
    conversation: Mapping[str, Any] | None
    """The last turn's `result.conversation`."""
    history: Sequence[Mapping[str, Any]] | None
    """Earlier `{role, content}` messages, for a host that keeps no `conversation`."""
    variables: Mapping[str, Any] | None
    teaching: Mapping[str, Any] | Literal[False] | None
    """Teaching settings in place of the activity's, or `False` for none."""
    section: str | None
    learner: str | None
    """A pseudonymous id, never a name, that the `memory` service files facts under."""
    record: bool | None
    """Keep the journal, to `replay`. It holds the learner's words and any answer key."""
    silent: bool | None
    """Let Speech steps pass on without reading aloud."""
    model: str | None
    """One chat model in place of all that the agent names."""
    reviewer_model: str | None
    """VETTING's reviewer, where it should differ from `model`."""
    models: Mapping[str, Any] | None
    """A finer plan: a model for each role, and a `map` from one name to another."""


def run_agent(
    document: Document, input: Message = "", *, overlap: bool = False, **options: Unpack[RunOptions]
) -> RunResult:
    """Run one turn of an agent file, a course package or a bare graph.

    Sync services are called on this thread, one at a time, unless `overlap` gives each
    request a thread of its own. Raises `RunError` if the run fails.
    """
    return run_result(finish(_turn(document, input, options), overlap))


async def run_agent_async(
    document: Document, input: Message = "", **options: Unpack[RunOptions]
) -> RunResult:
    """`run_agent`, to await. Sync services are called on threads of their own."""
    return run_result(await finish_async(_turn(document, input, options)))


def stream_agent(
    document: Document,
    input: Message = "",
    *,
    drafts: bool = False,
    overlap: bool = False,
    **options: Unpack[RunOptions],
) -> AgentStream:
    """Run one turn as a stream of events, all of them safe to show a learner.

    `drafts` adds those that are not: unreviewed drafts, review rounds and step records.
    """
    return AgentStream(_turn(document, input, options, stream=True), drafts, overlap)


def stream_agent_async(
    document: Document, input: Message = "", *, drafts: bool = False, **options: Unpack[RunOptions]
) -> AsyncAgentStream:
    """`stream_agent`, for `async for`."""
    return AsyncAgentStream(_turn(document, input, options, stream=True), drafts)


def _turn(document: Document, message: Message, options: RunOptions, stream: bool = False) -> Job:
    check_options(options, RunOptions)
    package = open_package(document)
    start: dict[str, object] = dict(
        options, document=package.document, input=message, stream=stream
    )
    roles = {"reply": start.pop("model", None), "reviewer": start.pop("reviewer_model", None)}
    named = {role: model for role, model in roles.items() if model is not None}
    start["models"] = {**(options.get("models") or {}), **named}
    start.pop("services", None)
    record = bool(start.pop("record", False))
    return start_job(start, _services_of(package) | (options.get("services") or {}), record)


def _services_of(package: Package) -> Services:
    """A course package brings its own knowledge."""
    if isinstance(package.document, Mapping) and package.document.get("format") == PACKAGE_FORMAT:
        return {"search_knowledge": Knowledge(package)}
    return {}
