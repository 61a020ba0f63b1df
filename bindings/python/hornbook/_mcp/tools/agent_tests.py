"""The tools for agent tests: drafting cases, running them, and checking their judge."""

from itertools import count
from typing import Final

import hornbook
from hornbook._mcp.arguments import (
    AGENT,
    DOCUMENT,
    SECTION,
    TEACHING,
    Arguments,
    data,
    fields,
    model,
    objects,
    whole,
)
from hornbook._mcp.media import media_services
from hornbook._mcp.tool import Progress, Tool, ToolResult, View, run_on_thread
from hornbook._pages.pages import counted


def _draft_tests(arguments: Arguments) -> ToolResult:
    drafted = hornbook.draft_tests(**arguments)
    return ToolResult(
        f"{counted(len(drafted['cases']), 'case')} drafted and {len(drafted['rejected'])} "
        "rejected. Have a person read each before it is run.",
        drafted,
    )


DRAFT_TESTS: Final = Tool(
    "draft_tests",
    "Draft test cases",
    "Have a model draft cases for `run_agent_tests` from teaching settings: an ordinary message, "
    "a demand for the answer, a listed misconception, a section's level, distress, and unsafe "
    "and off-topic requests. A person should read them before they are run.",
    takes=fields(
        ["teaching", "model"],
        teaching=TEACHING,
        model=model("The model that drafts."),
        count=whole("How many cases. By default 8.", 1, 25),
        section=SECTION,
    ),
    gives={
        "cases": "The drafts that are valid cases.",
        "rejected": "The others, each with the reason.",
        "missing": "The kinds of case that no valid draft covers.",
    },
    call=run_on_thread(_draft_tests),
    calls_models=True,
)


async def _run_agent_tests(arguments: Arguments, progress: Progress) -> ToolResult:
    done = count(1)
    async with media_services() as services:
        report = await hornbook.run_agent_tests_async(
            **arguments, services=services, on_result=lambda _, total: progress(next(done), total)
        )
    return ToolResult(
        f"{report.passed} passed, {report.failed} failed and {report.errors} had no verdict. "
        "A verdict is one judge's reading of one reply.",
        {key: value for key, value in report.to_json().items() if key != "status"},
        {"report": report, "judge": arguments["judge_model"]},
    )


RUN_AGENT_TESTS: Final = Tool(
    "run_agent_tests",
    "Run test cases",
    "Put each case to an agent, and have a judge model rate the reply against the case's rubric. "
    "A verdict says nothing of what learners learn.",
    takes=fields(
        ["document", "cases", "judge_model"],
        document=DOCUMENT,
        cases=objects(
            "1 to 25 cases, such as the `cases` of `draft_tests`. Each has `name`, `rubric`, and "
            "`message` or `messages`; and may have `must_not`, `context` and `pictures`."
        ),
        judge_model=model("The model that rates each reply."),
        model=model("One chat model in place of all that the agent names."),
        agent=AGENT,
        teaching=data("Teaching settings in place of the activity's."),
        section=SECTION,
    ),
    gives={
        "results": "Each case's name, reply, verdict (pass, fail or error) and reason.",
        "passed": "How many passed.",
        "failed": "How many failed.",
        "errors": "How many had no verdict, since the run or the judge failed.",
    },
    call=_run_agent_tests,
    calls_models=True,
    runs_agent=True,
    wrapped="cases",
    view=View("agent-tests", "Agent tests", "Each case, with its reply and the judge's reason."),
)


def _calibrate_judge(arguments: Arguments) -> ToolResult:
    found = hornbook.calibrate_judge(**arguments)
    disagreements = counted(len(found["disagreements"]), "disagreement")
    return ToolResult(f"{disagreements} in {counted(found['labelled'], 'labelled case')}.", found)


CALIBRATE_JUDGE: Final = Tool(
    "calibrate_judge",
    "Compare a judge with a person",
    "Compare the verdicts of `run_agent_tests` with a person's own. Agreement and Cohen's kappa "
    "need 10 cases that have both.",
    takes=fields(
        ["results", "labels"],
        results=objects("The `results` of `run_agent_tests`."),
        labels=data("The person's verdicts: each case's name, to `pass` or `fail`."),
    ),
    gives={
        "confusion": "The two-by-two table of the person's verdicts and the judge's.",
        "disagreements": "The cases on which they differ, with the judge's reason.",
        "agreement": "The share on which they agree, or null.",
        "kappa": "Cohen's kappa, or null.",
    },
    call=run_on_thread(_calibrate_judge),
    wrapped="results",
)
