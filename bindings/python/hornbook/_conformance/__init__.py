"""Running conformance suites against an implementation (spec/suites.md)."""

from hornbook._conformance.report import CaseResult, ConformanceReport, Outcome
from hornbook._conformance.runner import run_conformance

__all__ = ["CaseResult", "ConformanceReport", "Outcome", "run_conformance"]
