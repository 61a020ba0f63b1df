"""Finding the agent to run in an agent file, a course package or a bare graph.

The document need not have been validated. The graph comes back unchecked.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.kinds import AGENT_FORMAT, PACKAGE_FORMAT
from hornbook_kernel.safety import own_lines
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, truthy
from hornbook_kernel.values.slugs import slugify

_UNNAMED: Final = "agent"
_LONGEST_SLUG: Final = 48
_MOST_REFS_SHOWN: Final = 20


@dataclass(frozen=True, slots=True)
class Agent:
    """An agent found in a document.

    `teaching` and `activity`, which is a title, come from the first activity that uses the agent
    and has teaching settings.
    """

    name: str
    ref: str | None
    graph: Value
    teaching: Value
    activity: str | None


def pick_agent(document: Value, ref: str | None) -> Agent:
    """Find the agent with this ref in a package, or its first agent if `ref` is None.

    Any other document holds one agent, and needs no ref. Raises `invalid_document` or
    `unknown_agent`.
    """
    fields = as_map(document)
    if fields.get("format") == PACKAGE_FORMAT:
        return _packaged(fields, _entry_by_ref(fields, ref))
    if fields.get("format") == AGENT_FORMAT:
        return Agent(_name(fields), None, fields.get("graph"), None, None)
    if isinstance(fields.get("nodes"), list):
        return Agent(_name(fields), None, document, None, None)
    raise HornbookError(
        "invalid_document",
        f"This document holds no agent. Give an agent file (`format` is `{AGENT_FORMAT}`), "
        f"a course package (`{PACKAGE_FORMAT}`) or a graph with a list of `nodes`.",
        400,
    )


def find_agent(package: Value, slug: str) -> Agent | None:
    """Find the agent of a package that a sub-agent's slug names. None for any other document."""
    fields = as_map(package)
    entries = _entries(fields) if fields.get("format") == PACKAGE_FORMAT else []
    matches = [entry for entry in entries if slug in (entry.get("slug"), entry.get("ref"))] or [
        entry for entry in entries if slug_of(_name(entry)) == slug
    ]
    return _packaged(fields, matches[0]) if matches else None


def course_lines(document: Value) -> Map:
    """The wording that a package's course sets for the caring line and the fallback (SAFE-6)."""
    fields = as_map(document)
    return own_lines(as_map(fields.get("course"))) if fields.get("format") == PACKAGE_FORMAT else {}


def find_activity_with_teaching(package: Map, agent_ref: str | None = None) -> Map | None:
    """Find the first activity that has teaching settings.

    Among one agent's activities, empty settings count too: they are what it runs with (RUN-2).
    """
    for activity in map(as_map, as_list(as_map(package.get("course")).get("activities"))):
        teaching = activity.get("teaching")
        if agent_ref is None and as_map(teaching):
            return activity
        if agent_ref and activity.get("agent_ref") == agent_ref and truthy(teaching):
            return activity
    return None


def slug_of(name: str) -> str:
    return slugify(name, _LONGEST_SLUG) or _UNNAMED


def with_knowledge_bases(graph: Value, prefix: str = "") -> Value:
    """A package's graph with each list of `knowledge_base_refs` as `knowledge_bases` (FMT-20)."""

    def renamed(settings: Map) -> Map:
        refs = settings.get("knowledge_base_refs")
        if not isinstance(refs, list):
            return settings
        kept = {key: value for key, value in settings.items() if key != "knowledge_base_refs"}
        bases: list[Value] = [prefix + ref if isinstance(ref, str) else ref for ref in refs]
        return kept | {"knowledge_bases": bases}

    def rewritten(config: Map) -> Value:
        return _changed(renamed(config), "tools", renamed)

    if not isinstance(graph, dict) or not isinstance(nodes := graph.get("nodes"), list):
        return graph
    steps: list[Value] = [_changed(node, "config", rewritten) for node in nodes]
    return graph | {"nodes": steps}


def _changed(holder: Value, key: str, change: Callable[[Map], Value]) -> Value:
    """A copy with the object at `key` changed, if there is one."""
    if isinstance(holder, dict) and isinstance(inner := holder.get(key), dict):
        return holder | {key: change(inner)}
    return holder


def _entries(package: Map) -> list[Map]:
    return [entry for entry in as_list(package.get("agents")) if isinstance(entry, dict)]


def _entry_by_ref(package: Map, ref: str | None) -> Map:
    entries = _entries(package)
    if not entries:
        raise HornbookError("invalid_document", "This package has no agent to run.", 400)
    for entry in entries:
        if ref is None or entry.get("ref") == ref:
            return entry
    refs = ", ".join(quoted(as_text(entry.get("ref"))) for entry in entries[:_MOST_REFS_SHOWN])
    message = f"This package has no agent with the ref {quoted(ref or '')}. Its refs are {refs}."
    raise HornbookError("unknown_agent", message, 400)


def _packaged(package: Map, entry: Map) -> Agent:
    ref = as_text(entry.get("ref")) or None
    graph = with_knowledge_bases(entry.get("graph"))
    if ref and (activity := find_activity_with_teaching(package, ref)):
        title = as_text(activity.get("title")) or None
        return Agent(_name(entry), ref, graph, activity["teaching"], title)
    return Agent(_name(entry), ref, graph, None, None)


def _name(fields: Map) -> str:
    return as_text(fields.get("name")) or _UNNAMED
