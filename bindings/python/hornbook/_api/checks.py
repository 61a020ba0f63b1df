"""VETTING on one reply that was written elsewhere."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import CheckResult, check_result
from hornbook._driver import Job, finish, finish_async


class CheckOptions(HostOptions, total=False):
    """These are the keywords of `check_reply`.

    Name `model`, `reviewer_model` or both. If you name only one, it does both jobs.
    """

    message: str | None
    """What the learner wrote. Without it, nothing can notice that the learner needs an adult."""
    history: Sequence[Mapping[str, Any]] | None
    """The earlier messages, each `{role, content}`."""
    guideline: str | None
    """The rules that the reply must follow, in plain words."""
    reference: str | None
    """Facts that only the reviewer sees. They go with a `guideline`."""
    question: str | None
    """The question that the learner is working on."""
    answer_key: str | None
    """The answer to `question`. The reply is then reviewed against it, and not a guideline."""
    key_concepts: str | Sequence[str] | None
    """Ideas that the reply must not give away either."""
    explanation: str | None
    """How the answer is reached, for the reviewer to read."""
    locale: str | None
    """How the learner writes numbers, as a tag such as `de-DE`, where 1.250 means 1250."""
    teaching: Mapping[str, Any] | None
    """A teacher's settings, which the reply must keep to."""
    section: str | None
    """The id of the learner's section (a group in a class), whose help level and note apply."""
    tries: int | None
    """How many times the learner has tried this question before, if you count that yourself.

    It is used only with `teaching` and `message`.
    """
    reached: bool | None
    """Whether the learner has found the answer, if you mark that yourself.

    It is used only with `teaching` and `message`.
    """
    picker_answer: Any
    """What the picker model answered when this reply's brief was made, if one was asked."""
    rewrite: int | None
    """How many times a failed reply may be rewritten, from 0 to 9. By default 0."""
    instructions: str | None
    """The instructions for the model that rewrites."""
    fallback: str | None
    """What to show the learner if no reply passes. By default a line in the learner's language."""
    closing_question: bool | None
    """Whether the model that rewrites is told to end with a question. By default it is."""
    record: bool | None
    """Whether to keep a journal for `replay_check`. It holds the learner's words and any key."""
    model: str | None
    """The model that rewrites a failed reply."""
    reviewer_model: str | None
    """The model that reviews."""


def check_reply(
    reply: str, *, overlap: bool = False, **options: Unpack[CheckOptions]
) -> CheckResult:
    """Have a second model review a reply that your own code wrote, before a learner sees it.

    Show the learner the result's `text`. If the reviewer cannot be reached, nothing is raised: the
    result's `review` is `unverified`, and its `text` is the fallback line.
    """
    return check_result(finish(_check(reply, options), overlap))


async def check_reply_async(reply: str, **options: Unpack[CheckOptions]) -> CheckResult:
    """Have a second model review a reply, from async code. See `check_reply`."""
    return check_result(await finish_async(_check(reply, options)))


def _check(reply: str, options: CheckOptions) -> Job:
    check_options(options, CheckOptions)
    start: dict[str, object] = dict(options, job="check", reply=reply)
    start["reviewer"] = start.pop("reviewer_model", None)
    start.pop("services", None)
    return start_job(start, options.get("services"), bool(start.pop("record", None)))
