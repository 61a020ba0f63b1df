"""One turn of an agent that is loaded for that turn alone."""

import asyncio
from typing import Unpack

from hornbook._api.loaded_agent import Agent, Message, RunOptions
from hornbook._api.results import RunResult
from hornbook._api.streams import AgentStream, AsyncAgentStream
from hornbook._io.packages import Document


def run_agent(
    document: Document, input: Message = "", *, overlap: bool = False, **options: Unpack[RunOptions]
) -> RunResult:
    """Load an agent and run one turn on the learner's message.

    `document` is an agent file, a course package or a bare graph, as a path or as JSON data. The
    other arguments are those of `Agent.run`. To run many turns, call `load_agent` once instead.
    Raises `RunError` if the turn fails.
    """
    return Agent(document, {}).run(input, overlap=overlap, **options)


async def run_agent_async(
    document: Document, input: Message = "", **options: Unpack[RunOptions]
) -> RunResult:
    """Load an agent and run one turn from async code. See `run_agent`."""
    agent = await asyncio.to_thread(Agent, document, {})
    return await agent.run_async(input, **options)


def stream_agent(
    document: Document,
    input: Message = "",
    *,
    drafts: bool = False,
    overlap: bool = False,
    **options: Unpack[RunOptions],
) -> AgentStream:
    """Load an agent, run one turn, and return its events as they happen. See `Agent.stream`."""
    return Agent(document, {}).stream(input, drafts=drafts, overlap=overlap, **options)


def stream_agent_async(
    document: Document, input: Message = "", *, drafts: bool = False, **options: Unpack[RunOptions]
) -> AsyncAgentStream:
    """Load an agent, run one turn, and return its events for `async for`. See `Agent.stream`."""
    return Agent(document, {}).stream_async(input, drafts=drafts, **options)
