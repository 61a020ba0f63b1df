"""The tools that read a document or the built-in manifests, with no model."""

from typing import Final

import hornbook
from hornbook._api.instructions import teaching_instructions
from hornbook._mcp.arguments import SECTION, TEACHING, Arguments, data, fields
from hornbook._mcp.tool import Tool, ToolResult, run_on_thread
from hornbook._pages.pages import counted
from hornbook_kernel.schema_check import KINDS


def _teaching_instructions(arguments: Arguments) -> ToolResult:
    answer = teaching_instructions(arguments["teaching"], arguments.get("section"))
    asks = answer["instructions"] is not None
    summary = "Give `instructions` to the tutor." if asks else "The settings ask for nothing."
    if errors := answer["errors"]:
        summary += f" See `errors` for {counted(len(errors), 'misfit')} with the schema."
    return ToolResult(summary, answer)


TEACHING_INSTRUCTIONS: Final = Tool(
    "teaching_instructions",
    "Turn teaching settings into instructions",
    "Turn a teacher's settings for how the AI helps into the instructions that a tutor is given. "
    "Parts that miss the schema are left out, and listed.",
    takes=fields(["teaching"], teaching=TEACHING, section=SECTION),
    gives={
        "instructions": "The text for the tutor, or null if the settings ask for nothing.",
        "settings": "The settings as an agent sees them, or null.",
        "watch_for": "The teacher's own note, or null. Never give it to a tutor or a learner.",
        "errors": "Each part that misses the schema, as {path, message}.",
    },
    call=run_on_thread(_teaching_instructions),
)


def _validate_document(arguments: Arguments) -> ToolResult:
    found = hornbook.validate_document(**arguments)
    verdict = "Valid" if found.valid else f"Not valid, with {counted(len(found.errors), 'error')},"
    return ToolResult(f"{verdict} as {found.kind}.", found.to_json())


VALIDATE_DOCUMENT: Final = Tool(
    "validate_document",
    "Validate a document",
    "Check a document against its format. An agent's graph and a package's refs are checked too, "
    "and the names of models are not.",
    takes=fields(
        ["document"],
        document=data("The document, as JSON and not as a path."),
        kind={"type": "string", "description": "By default it is recognised.", "enum": list(KINDS)},
    ),
    gives={
        "kind": "What it was checked as.",
        "valid": "Whether there are no errors.",
        "errors": "Each as {path, message}.",
        "warnings": "The same, for what is allowed but probably not meant.",
    },
    call=run_on_thread(_validate_document),
)


def _list_components(_: Arguments) -> ToolResult:
    manifests = hornbook.list_components()
    return ToolResult(
        f"{counted(len(manifests), 'component')} built in.", {"components": manifests}
    )


LIST_COMPONENTS: Final = Tool(
    "list_components",
    "List components",
    "List the built-in components, each with its slot, the learner data that it receives, its "
    "licence and its evidence.",
    takes=fields(),
    gives={"components": "Their manifests."},
    call=run_on_thread(_list_components),
)
