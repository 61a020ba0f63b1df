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
    """`Agent.run`, on an agent file, a course package or a bare graph."""
    return Agent(document, {}).run(input, overlap=overlap, **options)


async def run_agent_async(
    document: Document, input: Message = "", **options: Unpack[RunOptions]
) -> RunResult:
    """`Agent.run_async`, on a document."""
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
    """`Agent.stream`, on a document."""
    return Agent(document, {}).stream(input, drafts=drafts, overlap=overlap, **options)


def stream_agent_async(
    document: Document, input: Message = "", *, drafts: bool = False, **options: Unpack[RunOptions]
) -> AsyncAgentStream:
    """`Agent.stream_async`, on a document."""
    return Agent(document, {}).stream_async(input, drafts=drafts, **options)
