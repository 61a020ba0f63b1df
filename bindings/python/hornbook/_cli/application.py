"""The Typer application, built for only the command that was asked for."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated

import typer

from hornbook._cli.commands import COMMANDS, GROUPS
from hornbook._cli.printing import say
from hornbook_kernel import __version__
from hornbook_kernel.errors import bad_request


def run_command(named: str | None, words: list[str], arguments: Sequence[str] | None) -> int:
    """Parse the command line and run it. With `arguments` of None, Typer reads `sys.argv`."""
    only_listed = words in ([], ["--help"], ["-h"])
    application = make_application([named] if named else list(COMMANDS), only_listed)
    try:
        # Typer itself ends quietly on Ctrl-C and on a closed pipe.
        status: int | None = application(arguments, prog_name="hornbook", standalone_mode=False)
    except typer.TyperException as mistake:
        context = getattr(mistake, "ctx", None)
        command = context.command_path if context else "hornbook"
        raise bad_request(f"{mistake.format_message()}\nSee `{command} --help`.") from None
    return status or 0


def make_application(commands: list[str], only_listed: bool = False) -> typer.Typer:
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
        command = _listed if only_listed else resolve_name(f"{__package__}.{home}")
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
