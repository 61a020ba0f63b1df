"""Run AI tutors whose replies are checked before a learner sees them (docs/hosts/python.md).

Public: the names in `__all__` here and in `services`, `testing`, `server` and `resources`.
Each is loaded on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hornbook_kernel import __version__

if TYPE_CHECKING:
    from hornbook._api.agent_tests import (
        AgentTestOptions,
        AgentTestReport,
        JudgeOptions,
        calibrate_judge,
        cases_from_records,
        draft_tests,
        judge_replies,
        run_agent_tests,
        run_agent_tests_async,
    )
    from hornbook._api.agents import AgentOptions
    from hornbook._api.checks import CheckOptions, check_reply, check_reply_async
    from hornbook._api.components import (
        ComponentOptions,
        call_component,
        call_component_async,
        detect,
        list_components,
        lookup,
        measure,
    )
    from hornbook._api.documents import validate_document
    from hornbook._api.instructions import teaching_context
    from hornbook._api.loaded_agent import Agent, RunOptions, load_agent
    from hornbook._api.marking import mark_answer
    from hornbook._api.measures import measure_learner
    from hornbook._api.misconceptions import (
        find_misconceptions,
        find_skills,
        known_misconceptions,
        skill_at_level,
    )
    from hornbook._api.preparing import (
        PreparedTurn,
        PrepareOptions,
        prepare_turn,
        prepare_turn_async,
    )
    from hornbook._api.replays import replay, replay_check
    from hornbook._api.results import CheckResult, RunError, RunResult, RunWarning
    from hornbook._api.runs import (
        run_agent,
        run_agent_async,
        stream_agent,
        stream_agent_async,
    )
    from hornbook._api.streams import AgentStream, AsyncAgentStream
    from hornbook._api.suggestions import apply_suggestion, suggest_changes
    from hornbook._api.xapi import to_statements
    from hornbook._conformance import ConformanceReport, run_conformance
    from hornbook._pages.teacher import teacher_view
    from hornbook.resources.catalog import search_catalog
    from hornbook_kernel.classroom.questions import Mark
    from hornbook_kernel.errors import HornbookError
    from hornbook_kernel.events import (
        ConcernRaised,
        DraftWritten,
        Event,
        ReplyPiece,
        ReplyReady,
        ReplyWithdrawn,
        RoundEnded,
        StepFinished,
        StepStarted,
        ToolsFinished,
        ToolStarted,
    )
    from hornbook_kernel.formats.validation import Validation
    from hornbook_kernel.teaching.resolving import Teaching
    from hornbook_kernel.trace_records import Citation, ModelUsage, RoundRecord, StepRecord

_HOMES = {
    "hornbook._api.agent_tests": (
        "AgentTestOptions AgentTestReport calibrate_judge cases_from_records draft_tests "
        "JudgeOptions judge_replies run_agent_tests run_agent_tests_async"
    ),
    "hornbook._api.checks": "CheckOptions check_reply check_reply_async",
    "hornbook._api.suggestions": "apply_suggestion suggest_changes",
    "hornbook._api.components": (
        "ComponentOptions call_component call_component_async detect list_components lookup measure"
    ),
    "hornbook._api.documents": "validate_document",
    "hornbook._api.instructions": "teaching_context",
    "hornbook._api.agents": "AgentOptions",
    "hornbook._api.loaded_agent": "Agent RunOptions load_agent",
    "hornbook._api.marking": "mark_answer",
    "hornbook._api.measures": "measure_learner",
    "hornbook._api.preparing": "PreparedTurn PrepareOptions prepare_turn prepare_turn_async",
    "hornbook._api.replays": "replay replay_check",
    "hornbook._api.results": "CheckResult RunError RunResult RunWarning",
    "hornbook._api.runs": "run_agent run_agent_async stream_agent stream_agent_async",
    "hornbook._api.streams": "AgentStream AsyncAgentStream",
    "hornbook._api.xapi": "to_statements",
    "hornbook.resources.catalog": "search_catalog",
    "hornbook._conformance": "ConformanceReport run_conformance",
    "hornbook._api.misconceptions": (
        "find_misconceptions find_skills known_misconceptions skill_at_level"
    ),
    "hornbook._pages.teacher": "teacher_view",
    "hornbook_kernel.classroom.questions": "Mark",
    "hornbook_kernel.errors": "HornbookError",
    "hornbook_kernel.events": (
        "ConcernRaised DraftWritten Event ReplyPiece ReplyReady ReplyWithdrawn "
        "RoundEnded StepFinished StepStarted ToolStarted ToolsFinished"
    ),
    "hornbook_kernel.formats.validation": "Validation",
    "hornbook_kernel.teaching.resolving": "Teaching",
    "hornbook_kernel.trace_records": "Citation ModelUsage RoundRecord StepRecord",
}

__all__ = [
    "Agent",
    "AgentOptions",
    "AgentStream",
    "AgentTestOptions",
    "AgentTestReport",
    "AsyncAgentStream",
    "CheckOptions",
    "CheckResult",
    "Citation",
    "ComponentOptions",
    "ConcernRaised",
    "ConformanceReport",
    "DraftWritten",
    "Event",
    "HornbookError",
    "JudgeOptions",
    "Mark",
    "ModelUsage",
    "PrepareOptions",
    "PreparedTurn",
    "ReplyPiece",
    "ReplyReady",
    "ReplyWithdrawn",
    "RoundEnded",
    "RoundRecord",
    "RunError",
    "RunOptions",
    "RunResult",
    "RunWarning",
    "StepFinished",
    "StepRecord",
    "StepStarted",
    "Teaching",
    "ToolStarted",
    "ToolsFinished",
    "Validation",
    "__version__",
    "apply_suggestion",
    "calibrate_judge",
    "call_component",
    "call_component_async",
    "cases_from_records",
    "check_reply",
    "check_reply_async",
    "detect",
    "draft_tests",
    "find_misconceptions",
    "find_skills",
    "judge_replies",
    "known_misconceptions",
    "list_components",
    "load_agent",
    "lookup",
    "mark_answer",
    "measure",
    "measure_learner",
    "prepare_turn",
    "prepare_turn_async",
    "replay",
    "replay_check",
    "run_agent",
    "run_agent_async",
    "run_agent_tests",
    "run_agent_tests_async",
    "run_conformance",
    "search_catalog",
    "skill_at_level",
    "stream_agent",
    "stream_agent_async",
    "suggest_changes",
    "teacher_view",
    "teaching_context",
    "to_statements",
    "validate_document",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(home), name)
                return globals()[name]
        raise AttributeError(f"module 'hornbook' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
