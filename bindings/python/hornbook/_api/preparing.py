"""A turn's brief, for a host that calls its own model (docs/authors/brief.md)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import RunWarning, read_completed, warnings_of
from hornbook._driver import Job, finish, finish_async
from hornbook_kernel.errors import bad_request


class PrepareOptions(HostOptions, total=False):
    """These are the keywords of `prepare_turn`."""

    teaching: Mapping[str, Any] | None
    """A teacher's settings for how the AI helps."""
    section: str | None
    """The id of the learner's section (a group in a class), whose help level and note apply."""
    history: Sequence[Mapping[str, Any]] | None
    """The earlier messages, each `{role, content}`."""
    question: str | None
    """The question that the learner is working on."""
    answer_key: str | None
    """The answer to `question`. It is never sent to a model.

    Code uses it to recognise a right answer, and to work out the mistake behind a wrong one.
    """
    answer: str | None
    """Another name for `answer_key`, which the `brief` operation uses. Give only one of them."""
    locale: str | None
    """How the learner writes numbers, as a tag such as `de-DE`, where 1.250 means 1250."""
    tries: int | None
    """How many times the learner has tried this question before.

    By default the tries are counted from `history`.
    """
    reached: bool | None
    """Whether the learner has found the answer. By default code reads that from the message."""
    extra: Sequence[Mapping[str, Any]] | None
    """More misconceptions to choose from, each `{id, description}`."""
    picker_model: str | None
    """A model that decides what the learner is doing. By default fixed rules decide that."""
    whole: bool | None
    """Whether to give the model all the teacher's settings, and not only those for this turn."""


@dataclass(frozen=True)
class PreparedTurn:
    """The instructions to send to your own model for one learner's message.

    Apart from `caring_line`, nothing in it is meant for the learner.
    """

    messages: list[dict[str, Any]]
    """The messages of a whole chat request: the instructions, the history and the new message."""
    instructions: str
    """The instructions alone (the brief), to add to a system message of your own."""
    moment: Literal["attempt", "asks_answer", "stuck", "repeated", "other"]
    """What the learner is doing in this message, such as making an attempt."""
    tries: int
    """How many times the learner has tried this question before."""
    flag: Literal["struggling"] | None
    """`struggling` if the learner is still wrong after many tries, and otherwise `None`."""
    act: dict[str, Any] | None
    """The kind of reply to write, such as a hint, as `{act, tries}` and perhaps an `example`."""
    reached: bool | None
    """Whether the learner has found the answer, or `None` if code cannot tell."""
    diagnosis: dict[str, Any] | None
    """The mistake that probably led to a wrong answer, if code found one."""
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should read the learner's message, and otherwise `None`."""
    caring_line: str | None
    """What to tell a learner who may be in danger. If it is set, show it and call no model."""
    warnings: list[RunWarning]
    """Problems with the settings or the picker model that did not stop the call."""
    _json: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as JSON data, as `hornbook prepare --json` prints it."""
        return self._json


def prepare_turn(
    message: str, *, overlap: bool = False, **options: Unpack[PrepareOptions]
) -> PreparedTurn:
    """Turn a teacher's settings into instructions for replying to one learner's message.

    Use it when your own code calls the model. Hornbook calls none here, unless you name a
    `picker_model` or a `screen_model`.
    """
    return _prepared(finish(_job(message, options), overlap))


async def prepare_turn_async(message: str, **options: Unpack[PrepareOptions]) -> PreparedTurn:
    """Make the instructions for one reply, from async code. See `prepare_turn`."""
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
