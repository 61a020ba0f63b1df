"""`hornbook prepare`: a turn's brief, for an app that calls its own model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.options import option
from hornbook._cli.printing import say, say_json
from hornbook._cli.safety import SafetyOptions
from hornbook._cli.turns import with_options
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook import PreparedTurn


@with_options(SafetyOptions)
def prepare(
    safety: SafetyOptions,
    message: Annotated[str, option("TEXT", "What the learner wrote.")],
    teaching: options.TeachingFile = None,
    section: options.Section = None,
    history: Annotated[
        str | None,
        option("FILE", "A JSON file with the earlier messages, each with a role and content."),
    ] = None,
    question: Annotated[str | None, option("TEXT", "The question that the learner is on.")] = None,
    answer_key: Annotated[
        str | None,
        typer.Option(
            "--answer-key",
            "--answer",
            metavar="TEXT",
            help="The question's answer. It is never sent to a model.",
        ),
    ] = None,
    tries: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help="How many times the learner has tried before. By default the history is counted.",
        ),
    ] = None,
    picker_model: Annotated[
        str | None,
        option(
            "NAME", "Have this model decide what the learner is doing, in place of fixed rules."
        ),
    ] = None,
    whole: Annotated[
        bool,
        typer.Option(
            "--whole", help="Give all the teaching settings, and not only those for this turn."
        ),
    ] = False,
    task: Annotated[Literal["tutoring"], typer.Option(help="What to prepare for.")] = "tutoring",
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Make the instructions for replying to one message, for an app that calls its own model.

    No model is called unless --picker-model or --screen-model names one.
    """
    settings = json_files.read_teaching(teaching)
    turn = hornbook.prepare_turn(
        message,
        teaching=settings,
        section=section,
        history=_read_history(history),
        question=question,
        answer_key=answer_key,
        tries=tries,
        picker_model=picker_model,
        whole=whole,
        timeout_seconds=timeout,
        **safety.safety_keywords(),
    )
    results.report_warnings(turn.warnings)
    results.report_unknown_section(settings, section)
    if as_json:
        say_json(turn.to_json())
    else:
        say("\n".join(_lines(turn)))


def _read_history(file: str | None) -> list[Any] | None:
    from hornbook._io.files import read_json

    if file is None:
        return None
    if not isinstance(content := read_json(file), list):
        raise bad_request(f"{file}: Must hold a JSON list of messages, each {{role, content}}.")
    return content


def _lines(turn: "PreparedTurn") -> Iterator[str]:
    yield results.brief_line(turn.to_json())
    yield from results.concern_lines(turn.concern)
    if turn.caring_line:
        yield from ("", "Show the learner this, and call no model:", turn.caring_line)
    else:
        yield from (
            "",
            turn.instructions
            or "There are no teaching settings, so there are no instructions for this turn.",
        )
