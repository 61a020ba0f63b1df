"""The tools that search public data, with no model and no network."""

from typing import Final

import hornbook
from hornbook._mcp.arguments import Arguments, fields, text
from hornbook._mcp.tool import Tool, ToolResult, run_on_thread
from hornbook._pages.pages import counted
from hornbook.resources.catalog import KINDS, SLOTS
from hornbook_kernel.misconceptions.graph import LONGEST_TEXT
from hornbook_kernel.values import Map

_MOST_WHOLE_ENTRIES: Final = 12


def _find_misconceptions(arguments: Arguments) -> ToolResult:
    found = hornbook.find_misconceptions(arguments["text"])
    advice = "Keep its attribution with any that you use." if found["data"] else "Try other words."
    count = counted(len(found["data"]), "construct")
    return ToolResult(f"{count} from {found['source']['name']}. {advice}", found)


FIND_MISCONCEPTIONS: Final = Tool(
    "find_misconceptions",
    "Find misconceptions",
    "Find the misconceptions in school mathematics that go with a goal or a standard. Its words "
    "are matched against descriptions of skills, which are called constructs. It searches Eedi's "
    "graph if that has been fetched, and otherwise a small model-written set: `source` says which.",
    takes=fields(
        ["text"], text=text("A skill in English, such as “adding fractions”.", LONGEST_TEXT)
    ),
    gives={
        "match": "every_word, or most_words if no construct has them all.",
        "source": "Whose data it is. Its attribution goes with whatever is used.",
        "data": "Up to 8 constructs, the best first, each with its `misconceptions`.",
    },
    call=run_on_thread(_find_misconceptions),
)


def _find_public_goods(arguments: Arguments) -> ToolResult:
    found = hornbook.search_catalog(**arguments)
    entries = found["entries"]
    summary = f"{counted(len(entries), 'public good')}. A listing is no endorsement."
    if len(entries) <= _MOST_WHOLE_ENTRIES:
        return ToolResult(summary, found)
    return ToolResult(
        f"{summary} This text has each in brief: give an id as `query` for the whole entry.",
        found,
        brief=found | {"entries": [_summarise_entry(entry) for entry in entries]},
    )


def _summarise_entry(entry: Map) -> Map:
    return {key: entry[key] for key in ("id", "name", "kind", "summary")}


FIND_PUBLIC_GOODS: Final = Tool(
    "find_public_goods",
    "Find public goods",
    "Search a catalog of public data sets, benchmarks, standards, content and tools for AI in "
    "schools. Each entry has its licence, and says what Hornbook can do with it.",
    takes=fields(
        query=text("English words to look for. By default, every entry.", 500),
        kind={"type": "string", "description": "Only this kind.", "enum": list(KINDS)},
        slot={"type": "string", "description": "Only what fits this slot.", "enum": list(SLOTS)},
        open={"type": "boolean", "description": "Only what anyone may download and use."},
        connected={"type": "boolean", "description": "Only what one command puts to work."},
    ),
    gives={
        "match": "all with no query, every_word, or most_words if no entry has them all.",
        "entries": "The best first. `connect.command` is how a person uses one.",
    },
    call=run_on_thread(_find_public_goods),
)
