"""Running conformance suites against an implementation (spec/suites.md)."""

from hornbook.conformance.report import CaseResult, ConformanceReport, Outcome
from hornbook.conformance.runner import run_conformance

__all__ = ["CaseResult", "ConformanceReport", "Outcome", "run_conformance"]
