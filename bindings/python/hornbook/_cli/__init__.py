"""The `hornbook` command: it finds what was asked for in `commands`, and loads only that.

A command's own help loads its module, which therefore imports its heavy parts inside the function.
A command fails by raising `HornbookError`, or `typer.Exit(1)` once it has said why.
"""

import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated

import typer

from hornbook._cli.commands import COMMANDS, GROUPS
from hornbook._cli.printing import complain, say, use_utf8
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit status. Any failure is one message and status 1."""
    use_utf8()
    words = list(sys.argv[1:] if arguments is None else arguments)
    lacks_action = all(word.startswith("--") and word != "--help" for word in words[1:2])
    if lacks_action and " ".join([*words[:1], "list"]) in COMMANDS:
        # A group that can list what it has does so by default.
        arguments = words = [words[0], "list", *words[1:]]
    named = next((name for name in COMMANDS if name.split() == words[: name.count(" ") + 1]), None)
    try:
        # Typer itself ends quietly on Ctrl-C and on a closed pipe.
        only_listed = words in ([], ["--help"], ["-h"])
        application = _application([named] if named else list(COMMANDS), only_listed)
        status: int | None = application(arguments, prog_name="hornbook", standalone_mode=False)
        return status or 0
    except typer.TyperException as mistake:
        context = getattr(mistake, "ctx", None)
        command = context.command_path if context else "hornbook"
        why = f"{mistake.format_message()}\nSee `{command} --help`."
    except HornbookError as error:
        why = str(error)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        why = (
            f"Hornbook met an unexpected error ({type(error).__name__}). This is a bug, so "
            "please report it. Set PYTHONDEVMODE=1 to see where it happened."
        )
    # Scripts look for this opening in the loop's failures.
    opening = f"error: {words[1] if named else 'cli'} failed: " if words[:1] == ["loop"] else ""
    complain(opening + why)
    return 1


def _application(commands: list[str], only_listed: bool = False) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    application.callback(invoke_without_command=True)(_hornbook)
    groups = {"": application}
    for words in commands:
        group, _, name = words.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=GROUPS[group], rich_markup_mode=None)
            groups[group].callback(invoke_without_command=True)(_group)
            groups[group].command("help", hidden=True)(_help)
            application.add_typer(groups[group], name=group)
        home, summary = COMMANDS[words]
        command = _listed if only_listed else resolve_name(f"{__name__}.{home}")
        groups[group].command(name, short_help=summary)(command)
    return application


def _listed() -> None:
    """Stands for a command in a list, so that none has to be loaded."""


def _group(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        say(context.get_help())


def _help(context: typer.Context) -> None:
    say((context.parent or context).get_help())


def _hornbook(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Run and validate AI tutors whose replies are checked before a learner sees them."""
    if version or context.invoked_subcommand is None:
        say(f"hornbook {__version__}" if version else context.get_help())
        raise typer.Exit
