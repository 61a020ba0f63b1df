"""The operations that keep no state. Adding one is adding a row.

A row's name is the operation, the conformance suite that tests it, and the module here
whose `perform` carries it out. A module is loaded when it is first called.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Final, TypeAlias

from hornbook_kernel.values import Fields, Map

Operation: TypeAlias = Callable[[Fields], Map]

SUITES: Final = (
    "formats",
    "graph",
    "expressions",
    "teaching",
    "vetting",
    "leak",
    "mathematics",
    "misleading",
    "concern",
    "work_concern",
    "brief",
    "diagnose",
    "chat",
    "knowledge",
    "memory",
    "address",
    "run",
    "measures",
    "xapi",
    "suggest",
    "agent_tests",
    "judge",
    "calibration",
    "gateway",
    "questions",
    "workspace",
    "course",
    "misconceptions",
    "loop",
    "scorecard",
)


def suite_operation(name: str) -> Operation:
    perform: Operation = import_module(f"hornbook_kernel.operations.{name}").perform
    return perform
