"""The `agent_tests` operation: test cases in one form, from a file or from learners' records."""

from hornbook_kernel.agent_tests.cases import read_cases
from hornbook_kernel.agent_tests.from_records import cases_from_records
from hornbook_kernel.values import Fields, Map
from hornbook_kernel.wording import Wording


def perform(fields: Fields) -> Map:
    if "records" in fields:
        return cases_from_records(fields, Wording(fields.map("wording", None)))
    return {"cases": [case.to_json() for case in read_cases(fields.value("document"))]}
