"""A turn's brief, for a host that calls its own model (docs/authors/brief.md)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import RunWarning, read_completed, warnings_of
from hornbook._driver import Job, finish, finish_async
from hornbook_kernel.errors import bad_request


class PrepareOptions(HostOptions, total=False):
    """The keywords of `prepare_turn`."""

    teaching: Mapping[str, Any] | None
    section: str | None
    history: Sequence[Mapping[str, Any]] | None
    question: str | None
    answer_key: str | None
    """Code uses it to see a right answer and to diagnose a wrong one. No model is sent it."""
    answer: str | None
    """The same, under the name that the `brief` operation gives it."""
    locale: str | None
    """A tag such as `de-DE`, which settles whether 1.250 has a decimal mark."""
    tries: int | None
    """Your own count of earlier tries at this question, in place of the history's."""
    reached: bool | None
    """Your own verdict on this turn, in place of what the message shows."""
    extra: Sequence[Mapping[str, Any]] | None
    """Misconceptions of your own to choose from, each `{id, description}`."""
    picker_model: str | None
    """A model that reads the moment in place of the rules."""
    whole: bool | None
    """Whether the teacher's settings are given whole, in place of a brief."""


@dataclass(frozen=True)
class PreparedTurn:
    """What to send to your model for one message. None of it is for the learner."""

    messages: list[dict[str, Any]]
    """A whole chat request's messages: the instructions, the history and the message."""
    instructions: str
    """The brief alone, to add to a system message of your own."""
    moment: Literal["attempt", "asks_answer", "stuck", "repeated", "other"]
    tries: int
    flag: Literal["struggling"] | None
    act: dict[str, Any] | None
    """`{act, tries, example?}`: what the reply must be."""
    reached: bool | None
    """Whether the learner has the answer. None when code cannot tell."""
    diagnosis: dict[str, Any] | None
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should see the message."""
    caring_line: str | None
    """If it is set, show it to the learner and call no model."""
    warnings: list[RunWarning]
    _json: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """The whole result, as `hornbook prepare --json` prints it."""
        return self._json


def prepare_turn(
    message: str, *, overlap: bool = False, **options: Unpack[PrepareOptions]
) -> PreparedTurn:
    """Decide how to help with one message. No model is called unless a picker is named."""
    return _prepared(finish(_job(message, options), overlap))


async def prepare_turn_async(message: str, **options: Unpack[PrepareOptions]) -> PreparedTurn:
    """`prepare_turn`, to await."""
    return _prepared(await finish_async(_job(message, options)))


def _job(message: str, options: PrepareOptions) -> Job:
    check_options(options, PrepareOptions)
    start: dict[str, object] = dict(options, job="prepare", message=message)
    if (key := start.pop("answer_key", None)) is not None:
        if options.get("answer") is not None:
            raise bad_request("Give `answer_key` or `answer`, not both.")
        start["answer"] = key
    start.pop("services", None)
    return start_job(start, options.get("services"))


def _prepared(job: Job) -> PreparedTurn:
    result = read_completed(job.machine, job)
    always = ("messages", "instructions", "moment", "tries", "flag", "concern", "caring_line")
    return PreparedTurn(
        **{name: result[name] for name in always},
        act=result.get("act"),
        reached=result.get("reached"),
        diagnosis=result.get("diagnosis"),
        warnings=warnings_of(result),
        _json=result,
    )
