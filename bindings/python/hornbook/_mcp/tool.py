"""What a tool is: how it is listed, and a function from its arguments to an answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from hornbook._mcp.arguments import Arguments
from hornbook_kernel.values import Map

Progress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many are done."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    summary: str
    """One line, for the assistant."""
    data: Mapping[str, object]
    shown: Mapping[str, object] = field(default_factory=dict)
    """What the tool's view is filled with."""
    brief: Mapping[str, object] | None = None
    """A shorter form of large data, for the text. The structured content is still whole."""


Call: TypeAlias = Callable[[Arguments, Progress], Awaitable[ToolResult]]


def run_on_thread(work: Callable[[Arguments], ToolResult]) -> Call:
    """Work that blocks, as a call that holds up no other."""
    return lambda arguments, _: asyncio.to_thread(work, arguments)


@dataclass(frozen=True, slots=True)
class View:
    name: str
    """The end of its URI, and its template's name."""
    title: str
    description: str


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    takes: Map
    """The input schema."""
    gives: Mapping[str, str]
    """The main fields of the answer, each with its meaning."""
    call: Call
    calls_models: bool = False
    runs_agent: bool = False
    """An agent's steps may post to the web, so such a tool is not marked read-only."""
    wrapped: str | None = None
    """A list argument that may also come as the object holding it under the same name."""
    view: View | None = None
