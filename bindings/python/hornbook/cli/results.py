"""A run's or a check's result in words: whether it was checked, its rounds and its steps."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final

from hornbook.cli.printing import complain

if TYPE_CHECKING:
    from hornbook import RunWarning

REVIEWS: Final = {
    "passed": "Checked: a review passed this reply.",
    "unverified": "Not checked: no draft passed its review.",
    "attention": "Not checked: this turn needs an adult's attention.",
    "not_checked": "Not checked: no review covers this reply.",
}

_REASON_LENGTH: Final = 200

Record = Mapping[str, Any]


def step_lines(steps: Iterable[Record], already_said: str = "") -> Iterator[str]:
    """A line for each step, with its rounds below. An error that was already said is left out."""
    for step in steps:
        facts = [
            f"{step['stepNumber']}. {step['nodeId']} ({step['nodeType']}): {step['status']}",
            f"{step['durationMs']} ms",
            step["model"],
            step["tokens"] and counted(step["tokens"], "token"),
        ]
        yield "  " + ", ".join(filter(None, facts))
        if step["error"] and not already_said.startswith(step["error"]):
            yield f"     {_one_line(step['error'])}"
        if rounds := rounds_of(step):
            yield from (f"     {round_line(each)}" for each in rounds)
            yield f"     Outcome: {step['output']['outcome']}"


def rounds_of(step: Record) -> list[Record]:
    reviewed = step["nodeType"] == "vetting" and step["output"]
    return step["output"]["attempt_details"] if reviewed else []


def round_line(ended: Record) -> str:
    """An error's cause is not here: `report_round_errors` gives it whole."""
    line = f"Round {ended['attempt']} ({ended['source']}): {ended['verdict']}"
    return f"{line}. {_one_line(ended['feedback'])}" if ended["verdict"] == "fail" else line


def totals_line(model_calls: int, usage: Record) -> str:
    return f"{counted(model_calls, 'model call')}, {counted(usage['total'], 'token')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_round_errors(rounds: Iterable[Record]) -> None:
    for ended in rounds:
        if ended["verdict"] == "error":
            complain(f"Round {ended['attempt']} could not finish. {ended['feedback']}")


def report_warnings(warnings: Iterable["RunWarning"]) -> None:
    for warning in warnings:
        place = f"{warning.step}: " if warning.step else ""
        complain(f"warning: {place}{warning.message}")


def report_unknown_section(teaching: Record | None, section: str | None) -> None:
    """A mistyped `--section` would otherwise drop that section's limits without a word."""
    from hornbook_kernel.values import as_map

    if section is not None and section not in as_map((teaching or {}).get("sections")):
        complain(
            f"warning: No teaching settings name the section `{section}`, so it has no effect."
        )


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _REASON_LENGTH else f"{line[:_REASON_LENGTH]}…"
