"""A run's or a check's result in words: whether it was checked, its rounds and its steps."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final

from hornbook._cli.printing import complain, say, say_json

if TYPE_CHECKING:
    from hornbook import (
        CheckResult,
        Citation,
        RoundRecord,
        RunError,
        RunResult,
        RunWarning,
        StepRecord,
    )
    from hornbook_kernel.values import Map, Value

REVIEWS: Final = {
    "passed": "Checked: a review passed this reply.",
    "unverified": "Not checked: no draft passed its review.",
    "attention": "Not checked: this turn needs an adult's attention.",
    "not_checked": "Not checked: no review step saw this reply.",
}

_REASON_LENGTH: Final = 200


def show_run(result: "RunResult", as_json: bool, label: str | None = None) -> None:
    report_warnings(result.warnings)
    for step in result.steps:
        report_round_errors(rounds_of(step))
    if as_json:
        say_json(({"label": label} if label else {}) | result.to_json())
    else:
        say("\n".join(_lines(result)))


def report_failure(error: "RunError") -> None:
    report_warnings(error.warnings)
    complain("\n".join([str(error), *concern_lines(error.concern)]))
    if error.steps:
        complain("\n".join(["", "Steps so far:", *step_lines(error.steps, error.message)]))


def concern_lines(concern: Mapping[str, Any] | None) -> Iterator[str]:
    if concern:
        kinds = ", ".join(concern["kinds"]).replace("_", " ")
        yield f"Concern ({concern['level']}: {kinds}). An adult should read this message."


def brief_line(brief: Mapping[str, Any]) -> str:
    """What code decided of a turn, on one line."""
    parts = [f"Moment: {brief['moment']}", f"Earlier tries: {brief['tries']}"]
    if brief["flag"]:
        parts.append("The learner is struggling")
    if act := brief.get("act"):
        parts.append(f"Act: {act['act']}")
    if diagnosis := brief.get("diagnosis"):
        parts.append(f"Diagnosis: {diagnosis['does']}")
    return ". ".join(parts) + "."


def enclosure_lines(result: "RunResult") -> Iterator[str]:
    """What came with a reply: its sources and its attachments."""
    if result.citations:
        yield from ("Sources:", *map(_citation_line, result.citations))
    for attachment in result.attachments:
        address = attachment.get("url") if isinstance(attachment, dict) else attachment
        yield f"Attached: {one_line(str(address))}"


def _lines(result: "RunResult") -> Iterator[str]:
    yield from (_heading(result.to_json()), "", result.text or "(The reply is empty.)", "")
    if enclosures := list(enclosure_lines(result)):
        yield from (*enclosures, "")
    yield from (REVIEWS[result.review], *concern_lines(result.concern), "")
    if brief := result.to_json().get("brief"):
        yield from (brief_line(brief), "")
    if result.steps:
        yield from ("Steps:", *step_lines(result.steps), "")
    yield totals_line(result.model_calls, result.usage)


def _heading(result: "Map") -> str:
    if result["agent"] is None:
        return "The agent could not be read"
    if result["activity"]:
        return f'{result["agent"]}, with the teaching settings of "{result["activity"]}"'
    return (
        f"{result['agent']}, with {'the given' if result['teaching'] else 'no'} teaching settings"
    )


def _citation_line(citation: "Citation") -> str:
    page = citation.get("page") and f"page {citation['page']}"
    facts = filter(None, (citation["title"], page, citation["link"]))
    return f"  [{citation['index']}] {', '.join(map(str, facts))}"


def step_lines(steps: Iterable["StepRecord"], already_said: str = "") -> Iterator[str]:
    """A line for each step, with its rounds below. An error that was already said is left out."""
    for step in steps:
        facts = [
            f"{step['stepNumber']}. {step['nodeId']} ({step['nodeType']}): {step['status']}",
            f"{step['durationMs']} ms",
            step["model"],
            counted(step["tokens"], "token") if step["tokens"] else None,
        ]
        yield "  " + ", ".join(filter(None, facts))
        if step["error"] and not already_said.startswith(step["error"]):
            yield f"     {one_line(step['error'])}"
        yield from (f"     {detail}" for detail in _details(step))
        if rounds := rounds_of(step):
            yield from (f"     {round_line(each)}" for each in rounds)
            yield f"     Outcome: {step['output']['outcome']}"


def _details(step: "StepRecord") -> list[str]:
    """Why a step was skipped, the files that it made, or the flags that it raised."""
    output = step["output"] or {}
    match step["nodeType"]:
        case "memory" if output.get("skipped"):
            return [f"Skipped: {output['reason']}"]
        case "speech" | "transcribe" if output.get("skipped"):
            return [f"Skipped: {output['skipped']}"]
        case "speech" if output.get("url"):
            return [str(output["url"])]
        case "image":
            return [str(url) for url in output.get("urls", [])]
        case "component":
            return [one_line(f"{f['label']}: {f['reason']}") for f in output.get("flags", [])]
        case _:
            return []


def rounds_of(step: "StepRecord") -> list["RoundRecord"]:
    from hornbook_kernel.trace_records import find_review

    review = find_review(step)
    return review["attempt_details"] if review else []


def round_line(ended: "RoundRecord") -> str:
    """An error's cause is not here: `report_round_errors` gives it whole."""
    line = f"Round {ended['attempt']} ({ended['source']}): {ended['verdict']}"
    line += ", by code" if ended.get("failed_by") == "code" else ""
    return f"{line}. {one_line(ended['feedback'] or '')}" if ended["verdict"] == "fail" else line


def totals_line(model_calls: int, usage: Mapping[str, int]) -> str:
    return f"{counted(model_calls, 'model call')}, {counted(usage['total'], 'token')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_round_errors(rounds: Iterable["RoundRecord"]) -> None:
    for ended in rounds:
        if ended["verdict"] == "error":
            complain(f"Round {ended['attempt']} could not finish. {ended['feedback']}")


def report_warnings(warnings: Iterable["RunWarning"]) -> None:
    for warning in warnings:
        place = f"{warning.step}: " if warning.step else ""
        complain(f"warning: {place}{warning.message}")


def report_unknown_section(teaching: "Value", section: str | None) -> None:
    """A mistyped `--section` would otherwise drop that section's limits without a word."""
    from hornbook_kernel.values import as_map

    if section is not None and section not in as_map(as_map(teaching).get("sections")):
        complain(
            f"warning: No teaching settings name the section `{section}`, so it has no effect."
        )


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _REASON_LENGTH else f"{line[:_REASON_LENGTH]}…"


def show_check(result: "CheckResult", as_json: bool) -> None:
    report_warnings(result.warnings)
    report_round_errors(result.rounds)
    if as_json:
        say_json(result.to_json())
    else:
        say("\n".join(_check_lines(result)))


def _check_lines(result: "CheckResult") -> Iterator[str]:
    yield from map(round_line, result.rounds)
    yield f"Outcome: {result.review}{' (rewritten)' if result.revised else ''}"
    if result.revised:
        yield from ("", result.reply, "")
    yield REVIEWS[result.review]
    yield from concern_lines(result.concern)
