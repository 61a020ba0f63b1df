"""The tools that end in a reply for a learner: checking one, and running an agent for one."""

from collections.abc import Mapping
from typing import Final

import hornbook
from hornbook._mcp.arguments import (
    AGENT,
    DOCUMENT,
    HISTORY,
    SECTION,
    TEACHING,
    Arguments,
    data,
    fields,
    model,
    text,
    whole,
)
from hornbook._mcp.media import media_services
from hornbook._mcp.tool import Progress, Tool, ToolResult, View
from hornbook._mcp.traces import brief_step
from hornbook_kernel.evidence.reviews import read_rounds
from hornbook_kernel.trace_records import record_json

_REVIEWS: Final = {
    "passed": "passed: a review passed the reply.",
    "unverified": "unverified: no review passed the reply. Do not present it as checked.",
    "attention": (
        "attention: the learner may need an adult. "
        "The reply was not reviewed, so do not present it as checked."
    ),
    "not_checked": "not_checked: no review saw the reply. Do not present it as checked.",
}
_CONCERN: Final = "Null, or the `level` and `kinds` of something that an adult should read."


def _concern_note(concern: Mapping[str, object] | None) -> str:
    if concern is None:
        return ""
    if concern["level"] == "clear":
        return " Give the learner the text in `reply`, and tell the adult in charge now."
    return " The learner's message may be a concern. Have an adult read it."


async def _check_reply(arguments: Arguments, _: Progress) -> ToolResult:
    options = dict(arguments)
    options["reviewer_model"] = options.pop("reviewer", None)
    result = await hornbook.check_reply_async(**options)
    summary = _REVIEWS[result.review]
    if result.passed and result.revised:
        summary = "passed: after a rewrite. Use the text in `reply`, and not the one you sent."
    # Named one by one, so that the view is never handed the answer key.
    shown = {key: arguments.get(key) for key in ("message", "question", "guideline")}
    return ToolResult(
        summary + _concern_note(result.concern),
        {key: value for key, value in result.to_json().items() if key != "status"},
        shown | {"result": result, "rounds": read_rounds(map(record_json, result.rounds))},
    )


CHECK_REPLY: Final = Tool(
    "check_reply",
    "Check a reply",
    "Have a second model review a tutor's reply before a learner sees it (VETTING), against a "
    "`guideline`, or against a `question` and its `answer_key`. Name `model` or `reviewer`. "
    "Only the outcome `passed` counts as checked.",
    takes=fields(
        ["reply"],
        reply=text("The reply to review.", 20_000),
        message=text("What the learner wrote.", 8000),
        history=HISTORY,
        guideline=text("What a good reply does and does not do.", 8000),
        reference=text("Facts for the reviewer alone, beside a guideline.", 64_000),
        question=text("The question that the learner is working on.", 8000),
        answer_key=text("Its answer, which the reply must not give away. Needs `question`.", 8000),
        locale=text("How numbers are written, as a tag such as de-DE.", 40),
        key_concepts={
            "type": "array",
            "description": "The ideas that the question is about.",
            "maxItems": 20,
            "items": text("One idea.", 200),
        },
        explanation=text("How the answer is reached.", 8000),
        teaching=TEACHING,
        section=SECTION,
        rewrite=whole("How many times a failed reply may be rewritten. By default 0.", 0, 9),
        model=model("The model that rewrites. By default the reviewer."),
        reviewer=model("The model that reviews. By default `model`."),
    ),
    gives={
        "outcome": "passed, unverified or attention.",
        "passed": "Whether the outcome is passed.",
        "text": "What to show the learner: the reply that passed, or a fixed line.",
        "feedback": "If the reply failed, what to tell its writer. It holds no answer key.",
        "reply": "The last text, rewritten or not.",
        "revised": "Whether that text is a rewrite.",
        "concern": _CONCERN,
        "rounds": "Each draft, with its verdict and reason. Not for the learner.",
    },
    call=_check_reply,
    calls_models=True,
    view=View("check-reply", "Review of a reply", "Each round of review, with its reason."),
)


async def _run_agent(arguments: Arguments, _: Progress) -> ToolResult:
    options = dict(arguments)
    if options.pop("no_teaching", False):
        options["teaching"] = False
    message = options.pop("message")
    async with media_services() as services:
        result = await hornbook.run_agent_async(input=message, services=services, **options)
    run = result.to_json()
    return ToolResult(
        _REVIEWS[result.review] + _concern_note(result.concern),
        {
            "agent": run["agent"],
            "activity": run["activity"],
            "reply": result.text,
            "review": result.review,
            "concern": result.concern,
            **({} if result.data is None else {"data": result.data}),
            "attachments": len(result.attachments),
            "media": result.attachments,
            "citations": result.citations,
            "steps": [brief_step(step) for step in result.steps],
            "model_calls": result.model_calls,
            "usage": result.usage,
            "warnings": run["warnings"],
        },
    )


RUN_AGENT: Final = Tool(
    "run_agent",
    "Run an agent",
    "Run one turn of an agent file or a course package, with any VETTING steps that it has. "
    "Nothing is remembered, so pass earlier turns as `history`. The document cannot start a "
    "program, read a file or reach a private address.",
    takes=fields(
        ["document", "message"],
        document=DOCUMENT,
        message=text("What the learner wrote.", 8000),
        history=HISTORY,
        context=data("Data for the agent to read, such as `question` and `answer_key`."),
        teaching=data("Teaching settings in place of the activity's."),
        no_teaching={"type": "boolean", "description": "Run with none. Wins over `teaching`."},
        section=SECTION,
        agent=AGENT,
        model=model("One chat model in place of all that the agent names."),
        review_all={"type": "boolean", "description": "Review the reply even if no step does."},
    ),
    gives={
        "reply": "The text for the learner.",
        "review": "passed, unverified, attention or not_checked.",
        "concern": _CONCERN,
        "citations": "The sources that the reply cites.",
        "attachments": "How many recordings and pictures come with the reply.",
        "media": "Where each of those is. A file is kept for a week.",
        "steps": "What each step did, with reviewers' reasons. Not for the learner.",
    },
    call=_run_agent,
    calls_models=True,
    runs_agent=True,
)
