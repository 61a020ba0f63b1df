"""What a tool is: how it is listed, and a function from its arguments to an answer."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from hornbook._mcp.arguments import Json

Progress: TypeAlias = Callable[[int, int], None]
"""Told how many of how many are done."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    summary: str
    """One line, for the assistant."""
    data: Json
    shown: Mapping[str, object] = field(default_factory=dict)
    """What the tool's view is filled with."""
    brief: Json | None = None
    """A shorter form of large data, for the text. The structured content is still whole."""


Call: TypeAlias = Callable[[Json, Progress], Awaitable[ToolResult]]


def run_on_thread(work: Callable[[Json], ToolResult]) -> Call:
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
    takes: Json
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
