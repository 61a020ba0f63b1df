"""The `agent_tests` operation: a file of test cases, checked and put in one form."""

from hornbook_kernel.agent_tests.cases import read_cases
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    return {"cases": [case.to_json() for case in read_cases(fields.value("document"))]}
