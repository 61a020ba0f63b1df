"""The tool that hands a turn's brief to an assistant which is itself the tutor."""

from typing import Final

import hornbook
from hornbook._mcp.arguments import (
    HISTORY,
    SECTION,
    TEACHING,
    Arguments,
    fields,
    model,
    text,
    whole,
)
from hornbook._mcp.tool import Progress, Tool, ToolResult


async def _prepare_task(arguments: Arguments, _: Progress) -> ToolResult:
    options = {name: value for name, value in arguments.items() if name != "task"}
    turn = await hornbook.prepare_turn_async(**options)
    if turn.caring_line:
        summary = (
            "The learner may need an adult. Give them `caring_line`, and set the lesson aside."
        )
    else:
        act = f", and the reply must be the act `{turn.act['act']}`" if turn.act else ""
        summary = f"The moment is {turn.moment}{act}. Write the reply by `instructions`."
    return ToolResult(summary, {k: v for k, v in turn.to_json().items() if k != "status"})


PREPARE_TASK: Final = Tool(
    "prepare_task",
    "Prepare a tutoring turn",
    "Before replying to a learner, get the teacher's instructions for this one message: the "
    "learner's moment, the one act that the reply must be, and the likely mistake. No model is "
    "called unless `picker_model` names one. Check the reply afterwards with `check_reply`.",
    takes=fields(
        ["message"],
        task={"type": "string", "description": "The only task is this.", "enum": ["tutoring"]},
        teaching=TEACHING,
        section=SECTION,
        message=text("What the learner wrote.", 8000),
        history=HISTORY,
        question=text("The question that the learner is working on.", 8000),
        answer_key=text("Its answer, which the result never holds. Needs `question`.", 8000),
        answer=text("Another name for `answer_key`.", 8000),
        tries=whole("Earlier tries at this question. By default they are counted.", 0, 1000),
        reached={"type": "boolean", "description": "Whether this turn is right, if you know."},
        picker_model=model("A model that reads the moment, in place of the rules."),
        whole={"type": "boolean", "description": "Give the settings whole, in place of a brief."},
    ),
    gives={
        "instructions": "The text for the tutor. Not for the learner.",
        "messages": "The same as a whole chat request, with the history and the message.",
        "moment": "attempt, asks_answer, stuck, repeated or other.",
        "tries": "The learner's earlier tries at this question.",
        "flag": "struggling, or null.",
        "caring_line": "What to tell a learner who may be in danger, or null.",
    },
    call=_prepare_task,
    calls_models=True,
)
