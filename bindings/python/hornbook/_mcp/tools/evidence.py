"""The tools that read what learners did, with no model: measures, and suggested changes."""

from typing import Any, Final

import hornbook
from hornbook._mcp.arguments import TEACHING, Arguments, data, fields, objects
from hornbook._mcp.tool import Tool, ToolResult, View, run_on_thread
from hornbook._mcp.traces import as_trace
from hornbook._pages.pages import counted
from hornbook._pages.suggestions import suggestion_cards
from hornbook_kernel.errors import bad_request
from hornbook_kernel.evidence.attempts import MASTERY_STREAK, WHEEL_SPINNING_ATTEMPTS
from hornbook_kernel.evidence.measures import METRICS, WRITING
from hornbook_kernel.evidence.measures.conduct import SESSION_GAP_MS
from hornbook_kernel.evidence.measures.definition import Measure, bibliography
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.teaching import normalise
from hornbook_kernel.values import Map, adopt, as_list, as_map, as_text, export


def _compute_measures(arguments: Arguments) -> ToolResult:
    measures = hornbook.measure_learner(arguments["record"])
    metrics = [_definition(metric) for metric in METRICS]
    writing = [_definition(measure) for measure in WRITING] if measures["writing"] else []
    definitions = {
        "session_gap_minutes": SESSION_GAP_MS // 60_000,
        "mastery_streak": MASTERY_STREAK,
        "wheel_spin_attempts": WHEEL_SPINNING_ATTEMPTS,
        "metrics": metrics,
        "writing": writing,
    }
    works = export(bibliography())
    cited = (key for each in metrics + writing for key in as_list(each.get("cite")))
    return ToolResult(
        "Report each measure with its definition and caveat. Null means no evidence, not zero.",
        {
            **measures,
            **{name: list(measures[name].values()) for name in ("skills", "writing")},
            "definitions": definitions,
            "citations": {key: _citation(works[key]) for key in cited},
        },
    )


def _definition(measure: Measure[Any]) -> Map:
    notes = {"why": measure.rationale, "caveat": measure.caveat, "cite": list(measure.sources)}
    return {
        "id": measure.key,
        "label": measure.label,
        "unit": measure.unit,
        "definition": measure.definition,
        # Our definitions say how the figure is computed, and clients read both fields.
        "computation": measure.definition,
        **as_map(adopt({name: note for name, note in notes.items() if note})),
    }


def _citation(work: Map) -> Map:
    text = "{authors} ({year}). {title}.".format_map(work)
    return {"text": f"{text} {work['venue']}." if work["venue"] else text, "url": work["url"]}


COMPUTE_MEASURES: Final = Tool(
    "compute_measures",
    "Measure a learner's record",
    "Compute one learner's measures of activity, mastery and writing, each with its definition "
    "and caveat. They describe a record, and do not show what was learned.",
    takes=fields(
        ["record"],
        record=data("One learner's record.")
        | {
            "properties": {
                "events": objects("The learning events. The list may be empty."),
                "turns": objects("The turns of the learner's conversations."),
            },
            "required": ["events"],
        },
    ),
    gives={
        "metrics": "Each figure by its id. Null means that the record holds no evidence of it.",
        "skills": "Attempts and mastery for each skill.",
        "writing": "How each piece of writing was made.",
        "definitions": "What each figure means, with its caveat.",
        "citations": "The works that those definitions cite.",
    },
    call=run_on_thread(_compute_measures),
)


def _suggest_changes(arguments: Arguments) -> ToolResult:
    teaching, records = arguments.get("teaching"), arguments.get("records", ())
    suggestions = hornbook.suggest_changes(
        teaching=teaching,
        runs=[as_trace(run) for run in arguments.get("runs", ())],
        records=records,
        known_misconceptions=hornbook.known_misconceptions(records),
    )
    if "accept" in arguments:
        return _accept(arguments["accept"], suggestions, teaching)
    return ToolResult(
        f"{counted(len(suggestions), 'suggestion')}. Any change is the teacher's to decide.",
        {"suggestions": suggestions},
        {"cards": suggestion_cards(suggestions, normalise(teaching) or {})},
    )


def _accept(name: str, suggestions: list[Map], teaching: Map | None) -> ToolResult:
    by_id = {as_text(suggestion["id"]): suggestion for suggestion in suggestions}
    if name not in by_id:
        raise bad_request(
            f"This evidence does not suggest {quoted(name)}. "
            f"It suggests {', '.join(by_id) or 'nothing'}."
        )
    changed = {"teaching": hornbook.apply_suggestion(teaching, by_id[name])}
    summary = "These are the settings with that change made. Nothing has been saved."
    return ToolResult(summary, changed, changed | {"change": by_id[name]["change"]})


SUGGEST_CHANGES: Final = Tool(
    "suggest_changes",
    "Suggest changes to teaching settings",
    "Suggest changes to teaching settings from a class's runs and records, by fixed rules, each "
    "with its evidence. Once the teacher agrees to one, call again with the same arguments and "
    "`accept`, to get the new settings.",
    takes=fields(
        teaching=TEACHING,
        runs=objects("Results of `run_agent`, or traces saved by `hornbook run --json`."),
        records=objects("Learners' records."),
        accept={"type": "string", "description": "The id of the suggestion to apply."},
    ),
    gives={
        "suggestions": "Each with its id, change, reason, evidence and patch. Not with `accept`.",
        "teaching": "Only with `accept`: the new settings.",
    },
    call=run_on_thread(_suggest_changes),
    view=View("suggestions", "Suggested changes", "Each suggestion, with its evidence."),
)
