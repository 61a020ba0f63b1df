"""VETTING on one reply that was written elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import CheckResult, check_result
from hornbook._driver import Job, finish, finish_async


class CheckOptions(HostOptions, total=False):
    """The keywords of `check_reply`. Name at least one model; each stands in for the other."""

    message: str | None
    """What the learner wrote."""
    history: Sequence[Mapping[str, Any]] | None
    guideline: str | None
    reference: str | None
    """Facts that only the reviewer sees, beside a guideline."""
    question: str | None
    answer_key: str | None
    """With `question`, the reply is reviewed against the key, in place of a guideline."""
    key_concepts: str | Sequence[str] | None
    explanation: str | None
    locale: str | None
    """A tag such as `de-DE`, which settles whether 1.250 has a decimal mark."""
    teaching: Mapping[str, Any] | None
    section: str | None
    tries: int | None
    reached: bool | None
    """With `teaching` and `message`, these two are as for `prepare_turn`."""
    picker_answer: Any
    """What a picker answered when the reply's brief was made, if one was asked."""
    rewrite: int | None
    """How many times a failed reply may be rewritten: 0, the default, to 9."""
    instructions: str | None
    """The rewriting model's instructions."""
    fallback: str | None
    """The result's `text` when no reply passed. By default a line in the learner's language."""
    closing_question: bool | None
    """With `False`, the rewriting model is not told to end with a question."""
    record: bool | None
    """Keep the journal, for `replay_check`. It holds the learner's words and any answer key."""
    model: str | None
    reviewer_model: str | None


def check_reply(
    reply: str, *, overlap: bool = False, **options: Unpack[CheckOptions]
) -> CheckResult:
    """Have a second model review a reply. An unreachable reviewer gives `unverified`."""
    return check_result(finish(_check(reply, options), overlap))


async def check_reply_async(reply: str, **options: Unpack[CheckOptions]) -> CheckResult:
    """`check_reply`, to await."""
    return check_result(await finish_async(_check(reply, options)))


def _check(reply: str, options: CheckOptions) -> Job:
    check_options(options, CheckOptions)
    start: dict[str, object] = dict(options, job="check", reply=reply)
    start["reviewer"] = start.pop("reviewer_model", None)
    start.pop("services", None)
    return start_job(start, options.get("services"), bool(start.pop("record", None)))
