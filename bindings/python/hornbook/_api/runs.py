"""Running an agent for one turn."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from hornbook._api.agents import AgentOptions, agent_start
from hornbook._api.jobs import check_options, start_job
from hornbook._api.results import RunResult, run_result
from hornbook._api.streams import AgentStream, AsyncAgentStream
from hornbook._driver import Job, finish, finish_async
from hornbook._io.packages import Document

Message: TypeAlias = str | Sequence[Mapping[str, Any]]
"""A learner's message: text, or OpenAI content parts."""


class RunOptions(AgentOptions, total=False):
    """The keywords of `run_agent` and its kin. `None` is the same as leaving one out."""

    context: Mapping[str, Any] | None
    """Data that templates read, such as `question` and `answer_key`."""
    conversation: Mapping[str, Any] | None
    """The last turn's `result.conversation`."""
    history: Sequence[Mapping[str, Any]] | None
    """Earlier `{role, content}` messages, for a host that keeps no `conversation`."""
    record: bool | None
    """Keep the journal, to `replay`. It holds the learner's words and any answer key."""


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
    job = await asyncio.to_thread(_turn, document, input, options)
    return run_result(await finish_async(job))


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
    turn, host, services = agent_start(document, options)
    given = {key: options.get(key) for key in ("context", "conversation", "history")}
    start = turn | host | given | {"input": message, "stream": stream}
    return start_job(start, services, bool(options.get("record")))
