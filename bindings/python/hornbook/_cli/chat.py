"""`hornbook chat`: a conversation with an agent in the terminal."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.printing import complain, say
from hornbook._cli.turns import TurnOptions, with_options
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook import AgentStream, RunResult, RunWarning


@with_options(TurnOptions)
def chat(
    turn: TurnOptions,
    context: options.ContextFile = None,
    kept: Annotated[
        str | None,
        typer.Option(
            "--conversation",
            metavar="FILE",
            help="Carry on the conversation in this file, and save each turn to it.",
        ),
    ] = None,
) -> None:
    """Talk with an agent in the terminal. Each line is a message, and /quit ends the chat.

    History, saved state and an Ask step's question carry from turn to turn. A turn that
    fails is reported and forgotten, and makes the exit status 1.
    """
    from hornbook._api.loaded_agent import Agent
    from hornbook._io.files import check_writable

    check_writable(kept)
    keywords = turn.keywords(context=json_files.read_object(context))
    # A bad file is reported before anyone types, and a package's knowledge serves every turn.
    agent = Agent(turn.file, {})
    if kept and Path(kept).exists():
        keywords["conversation"] = json_files.read_object(kept)
    failed = answered = False
    warned: list[RunWarning] = []
    for message in _messages():
        try:
            with agent.stream(message, **keywords) as stream:
                result = _show_reply(stream)
        except hornbook.RunError as error:
            if not error.steps:
                raise
            complain("\n".join([str(error), *results.concern_lines(error.concern)]))
            failed = True
            continue
        results.report_warnings(warning for warning in result.warnings if warning not in warned)
        warned += result.warnings
        if not answered:
            results.report_unknown_section(result.to_json()["teaching"], turn.section)
        answered = True
        keywords["conversation"] = result.conversation
        if kept:
            json_files.write_json(kept, result.conversation)
    if failed:
        raise typer.Exit(1)


def _messages() -> Iterator[str]:
    at_terminal = sys.stdin.isatty()
    if at_terminal:
        with suppress(ImportError):
            import readline  # noqa: F401  (importing it gives `input` line editing)
        say("Type a message, or /quit to leave.\n")
    elif isinstance(sys.stdin, io.TextIOWrapper) and hasattr(sys.stdin.buffer, "peek"):
        # A file of messages is read as any other is, whatever the locale.
        sys.stdin.reconfigure(encoding=json.detect_encoding(sys.stdin.buffer.peek(4)), newline=None)
    try:
        while (line := input("> " if at_terminal else "").strip()) != "/quit":
            if line:
                yield line
    except EOFError:
        return
    except UnicodeDecodeError as error:
        raise bad_request(f"The input is not {error.encoding.upper()} text.") from None


def _show_reply(stream: "AgentStream") -> "RunResult":
    shown = ""
    for event in stream:
        if isinstance(event, hornbook.ReplyPiece):
            say(event.text, end="")
            shown += event.text
        elif isinstance(event, hornbook.ReplyWithdrawn):
            say("\n(That was the model thinking. Its reply follows.)")
            shown = ""
    result = stream.result
    # The Reply step may have dropped white space that was streamed before a list of sources.
    if not shown.startswith(result.text):
        say(
            result.text[len(shown) :] if result.text.startswith(shown) else f"\n{result.text}",
            end="",
        )
    notes = (results.REVIEWS[result.review], *results.concern_lines(result.concern))
    say("\n".join(["", *results.enclosure_lines(result), f"({' '.join(notes)})", ""]))
    for step in result.steps:
        results.report_round_errors(results.rounds_of(step))
    return result
