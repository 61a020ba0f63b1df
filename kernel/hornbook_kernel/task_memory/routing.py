"""A prompt's task type, route and preferred outcome, by keyword (LOOP-18 to LOOP-21)."""

from collections.abc import Callable, Iterable, Mapping
from typing import Final, TypeAlias, TypeVar

from hornbook_kernel.task_memory.policy import Routing
from hornbook_kernel.task_memory.scalars import Outcome, Route, TaskType
from hornbook_kernel.task_memory.words import keywords

_Name = TypeVar("_Name")
_Table: TypeAlias = Mapping[_Name, Callable[[str], bool]]

_TASK_TYPES: Final[_Table[TaskType]] = {
    "verification": keywords(
        "verify|validation|test|tests|testing|check|pass|passes|passed|passing"
    ),
    "planning": keywords("plan|roadmap|steps|migration"),
    "documentation": keywords("document|documentation|readme|guide|explain"),
    "fix": keywords("fix|bug|broken|repair"),
    "codegen": keywords("implement|add|create|feature"),
    "analysis": keywords("explore|investigate|inspect|analyse|analyze|challenge"),
}
_ROUTES: Final[_Table[Route]] = {
    "challenge": keywords("challenge|assumption|rewrite"),
    "ask": keywords("unclear|missing details|need more info"),
    "explain": keywords("explain|how does"),
    "explore": keywords("explore|inspect|investigate"),
    "plan": keywords("plan|migration|steps"),
    "verify": keywords("verify|test|check"),
    "implement": keywords("implement|add|build|create"),
}
_OUTCOMES: Final[_Table[Outcome]] = {
    "failure": keywords("fail|failure"),
    "success": keywords("success|pass|working"),
}
_ROUTE_OF_TYPE: Final[dict[TaskType, Route]] = {
    "verification": "verify",
    "planning": "plan",
    "documentation": "explain",
    "fix": "implement",
    "codegen": "implement",
    "analysis": "explore",
}

_says_build: Final = keywords("build")
_builds_a_thing: Final = keywords(
    r"build\s+(?:a|an|the|new|missing|helper|feature|endpoint|component|service|module|tool|api"
    "|flow|command)"
)
_is_about_shipping: Final = keywords("release|pipeline|package")


def task_type(prompt: str, routing: Routing) -> TaskType:
    if _says_build(prompt) and (built := _type_of_a_build(prompt, routing["buildPromptMode"])):
        return built
    listed = [known for name in routing["taskTypeOrder"] for known in _TASK_TYPES if known == name]
    return _first(_TASK_TYPES, dict.fromkeys([*listed, *_TASK_TYPES]), prompt) or "analysis"


def route(prompt: str, hints: list[Route], kind: TaskType, routing: Routing) -> Route:
    if hints:
        return hints[0]
    fallback = _ROUTE_OF_TYPE[kind] if routing["routeFallback"] == "task-type" else "explore"
    return _first(_ROUTES, _ROUTES, prompt) or fallback


def preferred_outcome(prompt: str) -> Outcome | None:
    return _first(_OUTCOMES, _OUTCOMES, prompt)


def _type_of_a_build(prompt: str, mode: str) -> TaskType | None:
    if mode != "default":
        return "codegen" if mode == "prefer-codegen" else "verification"
    if _builds_a_thing(prompt):
        return "codegen"
    if _TASK_TYPES["verification"](prompt) or _is_about_shipping(prompt):
        return "verification"
    return None


def _first(table: _Table[_Name], order: Iterable[_Name], prompt: str) -> _Name | None:
    return next((name for name in order if table[name](prompt)), None)
