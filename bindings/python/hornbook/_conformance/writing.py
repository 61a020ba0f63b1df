"""Reports as text, JSON and JUnit XML. Each takes the implementations' reports by name."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from textwrap import indent
from typing import Final, Literal, TypeAlias

from hornbook._conformance.report import REPORT_VERSION, CaseResult, ConformanceReport, Outcome
from hornbook._conformance.rules import rule_texts
from hornbook._pages.junit import JUnitCase, junit_xml
from hornbook_kernel.values import json_text

Reports: TypeAlias = Mapping[str, ConformanceReport]

COUNTED_AS: Final[dict[Outcome, str]] = {
    "passed": "passed",
    "failed": "failed",
    "optional_failure": "failed but optional",
    "known_failure": "failed as known",
    "unexpected_pass": "passed unexpectedly",
    "unsupported": "unsupported",
    "skipped": "skipped",
}
_IN_JUNIT: Final[dict[Outcome, Literal["failure", "skipped"]]] = {
    "failed": "failure",
    "unexpected_pass": "failure",
    "optional_failure": "skipped",
    "known_failure": "skipped",
    "unsupported": "skipped",
    "skipped": "skipped",
}
_LONGEST_INPUT: Final = 4000


def as_text(reports: Reports) -> Iterator[str]:
    """Failures first, so that the tallies are what stays on the screen."""
    quoted: set[str] = set()
    for name, report in reports.items():
        if len(reports) > 1 and any(case.problems for case in report.cases):
            yield f"== {name}"
        yield from _failures(report, quoted)
    for name, report in reports.items():
        if len(reports) > 1:
            yield f"== {name}"
        if report.cases:
            yield from _tallies(report)


def as_json(reports: Reports) -> dict[str, object]:
    each = [{"implementation": name} | report.to_json() for name, report in reports.items()]
    if len(each) == 1:
        return each[0]
    passed = all(report.passed for report in reports.values())
    return {"version": REPORT_VERSION, "passed": passed, "reports": each}


def as_junit(reports: Reports) -> bytes:
    return junit_xml(
        (
            JUnitCase(
                suite=case.suite if len(reports) == 1 else f"{name}: {case.suite}",
                name=case.id,
                problem=_IN_JUNIT.get(case.outcome),
                message=next(iter(case.problems), COUNTED_AS[case.outcome]),
                details="\n".join(_details(case, set())) if case.problems else "",
            )
            for name, report in reports.items()
            for case in report.cases
        ),
        {"suites": str(next(iter(reports.values())).edition)},
    )


def tally(report: ConformanceReport) -> str:
    counts = {words: report.count(outcome) for outcome, words in COUNTED_AS.items()}
    return ", ".join(f"{count} {words}" for words, count in counts.items() if count)


def explain_empty_run(report: ConformanceReport) -> str:
    if not report.cases:
        return (
            "none was found. Suite files must be in the folder itself, "
            "and a name, rule or tag must match in its capitals too"
        )
    return tally(report) if report.count("skipped") else "every suite is unsupported"


def shown_input(case: CaseResult) -> str:
    text = json_text(case.input)
    return text if len(text) <= _LONGEST_INPUT else f"{text[:_LONGEST_INPUT]}…"


def _failures(report: ConformanceReport, quoted: set[str]) -> Iterator[str]:
    for _, alike in groupby(report.cases, _likeness):
        case, *others = alike
        if case.outcome == "failed" and others:
            yield f"FAIL {case.name} and {len(others)} more\n  {case.problems[0]}\n"
        elif case.outcome == "failed":
            rules = f" ({', '.join(case.rules)})" if case.rules else ""
            details = indent("\n".join(_details(case, quoted)), "  ")
            yield f"FAIL {case.name}{rules}\n{details}\n"
        elif case.outcome == "known_failure":
            yield f"KNOWN FAILURE {case.name}"
        elif case.outcome == "unexpected_pass":
            yield f"UNEXPECTED PASS {case.name}\n  Take it off the list of known failures."


def _likeness(case: CaseResult) -> object:
    """Cases that failed with no answer to show, and for the same reason, are told as one."""
    unanswered = case.outcome == "failed" and case.input is None
    return (case.suite, case.problems) if unanswered else id(case)


def _details(case: CaseResult, quoted: set[str]) -> Iterator[str]:
    """A rule's text is given once: `quoted` has those already given, and gains these."""
    if case.description:
        yield case.description
    if case.input is not None:
        yield f"input: {shown_input(case)}"
    yield from case.problems
    for rule in case.rules:
        if rule in rule_texts() and rule not in quoted:
            quoted.add(rule)
            yield indent(f"{rule}: {rule_texts()[rule]}", "> ", lambda _: True)


def _tallies(report: ConformanceReport) -> Iterator[str]:
    for suite, part in report.by_suite().items():
        yield f"{suite}: {tally(part)}"
    yield f"\nSuites {report.edition}"
    if reached := [level.name for level in report.levels if level.reached]:
        yield f"Levels reached: {', '.join(reached)}"
    if optional := tuple(case for case in report.cases if case.is_optional):
        advice = ". To see why, choose their --tag" if report.count("optional_failure") else ""
        outcomes = tally(ConformanceReport(optional))
        yield f"{len(optional)} that no level requires: {outcomes}{advice}"
    yield f"{len(report.cases)} in all: {tally(report)}"
