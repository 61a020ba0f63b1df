"""The `judge` operation: reading what a judge model wrote."""

from hornbook_kernel.agent_tests.judge_prompt import answer_reader
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    read = answer_reader(fields.value("form"))
    return read(fields.text("answer")) or {"verdict": "error", "reason": None}
