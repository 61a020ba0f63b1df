"""The reviews in run traces, read once (SUG-2). A field of the wrong kind counts as absent."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.chat.parts import typed_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import (
    MISSING,
    Map,
    Missing,
    Value,
    as_list,
    as_map,
    as_text,
    kind_of,
    trim,
    truthy,
)
from hornbook_kernel.values.bounds import one_of, whole
from hornbook_kernel.values.numbers import LARGEST_EXACT

_VERDICT_WORD: Final = re.compile(r"\A(?:fail|pass)(?:ed)? *+[:.-]", re.IGNORECASE | re.ASCII)
_CHECKS_OF_FORM: Final = ("one_question", "shows_example")


@dataclass(frozen=True, slots=True)
class Round:
    attempt: int
    source: str
    """`draft` for a reply that was supplied, else `generated`."""
    reply: str | Missing | None
    """None if it could not be written, and `MISSING` if the trace did not keep it."""
    verdict: str
    """`pass`, `fail`, `safety`, or `error` for anything else."""
    feedback: str
    """The reason or the fault, without a leading `FAILED:`. It can be empty."""
    by_code: bool
    """Whether code failed the reply, with no model call."""
    gave_away: bool
    """Whether code found that it gave the answer away, or a trace that kept no reasons says so."""


@dataclass(frozen=True, slots=True)
class Review:
    """One VETTING step that has an output."""

    outcome: str | None
    """`passed`, `unverified` or `attention`; None if the trace gives none of them."""
    message: str | None
    """The learner's message as the step had it, else the run's."""
    content: str
    rounds: tuple[Round, ...]


@dataclass(frozen=True, slots=True)
class Run:
    label: str
    """Its own, else `Run N` by its place among all the runs."""
    agent: str | None
    has_teaching: bool
    message: str | None
    reply: str
    reviews: tuple[Review, ...]


def read_run(run: Value, place: int = 1) -> Run:
    """Read the run at this place among the runs. Raises `invalid_run` if it is not an object."""
    if not isinstance(run, dict):
        raise HornbookError(
            "invalid_run", f"Run {place} must be an object, not {kind_of(run)}.", 400
        )
    steps = [as_map(step) for step in as_list(run.get("steps"))]
    first_input = next((step for step in steps if step.get("nodeType") == "input"), {})
    message = _message(first_input.get("output"), otherwise=None)
    reply = as_text(as_map(run.get("output")).get("text"))
    reviews = [
        _review(step, message)
        for step in steps
        if step.get("nodeType") == "vetting" and truthy(step.get("output"))
    ]
    if run.get("review") == "attention" and all(each.outcome != "attention" for each in reviews):
        # No VETTING step raised the flag, and there may be no steps at all (SAFE-3).
        said = as_list(as_map(run.get("conversation")).get("history"))[-2:-1]
        message = message or "".join(typed_text(as_map(each).get("content")) for each in said)
        reviews.append(Review("attention", message, reply, ()))
    return Run(
        label=trim(as_text(run.get("label"))) or f"Run {place}",
        agent=as_text(run.get("agent")) or None,
        has_teaching=truthy(run.get("teaching")),
        message=message,
        reply=reply,
        reviews=tuple(reviews),
    )


def _review(step: Map, message: str | None) -> Review:
    output = as_map(step["output"])
    return Review(
        outcome=one_of(output.get("outcome"), ("passed", "unverified", "attention")),
        message=_message(step.get("input"), otherwise=message),
        content=as_text(output.get("content")),
        rounds=read_rounds(as_list(output.get("attempt_details"))),
    )


def read_rounds(records: Iterable[Value]) -> tuple[Round, ...]:
    return tuple(_round(as_map(record), place) for place, record in enumerate(records, 1))


def _round(record: Map, place: int) -> Round:
    reply = record.get("reply", MISSING)
    return Round(
        attempt=whole(record.get("attempt"), 1, LARGEST_EXACT) or place,
        source="draft" if record.get("source") == "draft" else "generated",
        reply=reply if isinstance(reply, str | None) else MISSING,
        verdict=one_of(record.get("verdict"), ("pass", "fail", "safety")) or "error",
        feedback=trim(_VERDICT_WORD.sub("", trim(as_text(record.get("feedback"))))),
        by_code=record.get("failed_by") == "code",
        gave_away=record.get("gave_away") is True or _gave_away_by_code(record),
    )


def _message(holder: Value, otherwise: str | None) -> str | None:
    message = as_map(holder).get("message")
    return message if isinstance(message, str) else otherwise


def _gave_away_by_code(record: Map) -> bool:
    """Say whether code failed a round for its answer.

    An older trace names no checks, since code then looked only for the answer.
    """
    checks = as_list(record.get("checks"))
    is_of_form = bool(checks) and all(check in _CHECKS_OF_FORM for check in checks)
    return record.get("failed_by") == "code" and not is_of_form
