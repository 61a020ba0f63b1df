"""The step types, a file for each: its manifest, its check and its run, side by side.

A type's name is that of its module here. A module is loaded when its type is first used,
since loading them all is slow in a browser.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Final

from hornbook_kernel.step_protocol.step_type import StepType

_NAMES: Final = (
    *("input", "output", "ask", "llm", "agent", "router", "image", "speech", "transcribe"),
    *("knowledge", "memory", "state", "condition", "loop", "each", "parallel", "http"),
    *("component", "transform", "vetting", "guardrail", "subagent", "note"),
)


@cache
def _load(name: str) -> StepType:
    if name not in _NAMES:
        raise KeyError(name)
    step: StepType = import_module(f"{__name__}.{name}").STEP
    return step


class _StepTypes(Mapping[str, StepType]):
    __getitem__ = staticmethod(_load)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


STEP_TYPES: Final[Mapping[str, StepType]] = _StepTypes()
