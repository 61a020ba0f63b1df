"""The kernel against Hornbook's suites, and against the reference suites beside the checkout."""

from pathlib import Path

import pytest

from hornbook._conformance import run_conformance
from hornbook._conformance.cases import read_case_names
from hornbook_kernel.operations.table import SUITES

KNOWN_FAILURES = Path(__file__).parents[2] / "conformance" / "viable-known-failures.txt"


def assert_passed(report):
    wrong = [case for case in report.cases if case.outcome in ("failed", "unexpected_pass")]
    assert report.passed, "\n".join(f"{c.suite}/{c.id}: {c.outcome} {c.problems}" for c in wrong)


def test_every_case_of_ours_passes_and_every_operation_has_some():
    report = run_conformance()
    assert_passed(report)
    assert report.count("passed") == len(report.cases)
    assert set(report.by_suite()) == {*SUITES, "protocol"}


@pytest.mark.parametrize("folder", ["upstream/conformance", "observed"])
def test_the_reference_suites_pass_but_for_the_known_failures(shared, folder):
    known = read_case_names(KNOWN_FAILURES)
    assert_passed(run_conformance(folder=shared / folder, known_failures=known))


def test_the_known_failures_lack_only_a_phrase(shared):
    known = read_case_names(KNOWN_FAILURES)
    report = run_conformance(folder=shared / "upstream/conformance", known_failures=known)
    failures = [case for case in report.cases if case.outcome == "known_failure"]
    assert len(failures) == len([name for name in known if not name.startswith("run/")])
    for case in failures:
        assert all(problem.startswith("text: expected to include") for problem in case.problems)
