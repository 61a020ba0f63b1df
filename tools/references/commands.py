"""The reference of commands, written from the same Typer application that answers `--help`."""

import inspect
import re
from collections.abc import Iterator
from typing import Any, Final

import typer

from hornbook._cli.application import make_application
from hornbook._cli.commands import COMMANDS
from tools.references.markdown import prose, table_row

_OPENING: Final = """\
# Commands

This page lists every command and flag, as `hornbook COMMAND --help` does.
[Using the command line](command-line.md) covers installing, exit statuses and everyday tasks.
"""


def commands_page() -> str:
    root = typer.main.get_command(make_application(list(COMMANDS)))
    lines = [_OPENING, "| Command | What it does |", "| --- | --- |"]
    for name, command in COMMANDS.items():
        lines.append(table_row(f"[`{name}`](#{name.replace(' ', '-')})", prose(command.summary)))
    for name in COMMANDS:
        found: Any = root
        for word in name.split():
            found = found.commands[word]
        lines += _section(name, found)
    return "\n".join(lines) + "\n"


def _section(name: str, command: Any) -> Iterator[str]:
    parameters = [each for each in command.params if not each.hidden]
    usage = [
        _name(each).split(", ")[-1] if each.required else f"[{_name(each)}]"
        for each in parameters
        if each.required or _is_argument(each)
    ]
    if any(not each.required and not _is_argument(each) for each in parameters):
        usage.append("[OPTIONS]")
    yield f"\n## {name}\n\n`{' '.join(['hornbook', name, *usage])}`\n"
    yield _code_flags(prose(inspect.cleandoc(command.help)))
    if parameters:
        yield "\n| Argument or flag | Meaning |\n| --- | --- |"
    for each in parameters:
        meaning = " ".join([_code_flags(prose(each.help or "")), *_notes(each)])
        yield table_row(f"`{_name(each)}`", meaning)


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _name(parameter: Any) -> str:
    """How the parameter is written on a command line, such as `--port N` or `FILES...`."""
    if _is_argument(parameter):
        word: str = (parameter.metavar or parameter.name).strip("[].").upper()
        return word + ("..." if parameter.nargs == -1 else "")
    spellings, _ = parameter.get_help_record(typer.Context(typer.core.TyperCommand("hornbook")))
    return str(spellings)


def _code_flags(text: str) -> str:
    """Set flags and environment variables as code."""
    return re.sub(
        r"`[^`]*`|(?<![\w-])(--[a-z-]+|[A-Z]+_[A-Z_*]+)",
        lambda m: f"`{m[1]}`" if m[1] else m[0],
        text,
    )


def _notes(parameter: Any) -> Iterator[str]:
    """The sentences for what `--help` shows in square brackets."""
    if parameter.required:
        yield "Required."
    least, most = parameter.min, parameter.max
    if least is not None:
        yield f"At least {least}." if most is None else f"From {least} to {most}."
    default = getattr(parameter.default, "value", parameter.default)
    if parameter.show_default and default not in (None, "", (), []) and default is not False:
        yield f"The default is `{default}`."
    if parameter.envvar:
        yield f"The variable `{parameter.envvar}` also sets it."
