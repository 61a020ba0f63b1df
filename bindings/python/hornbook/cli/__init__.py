"""The `hornbook` command. Adding a command is adding a module and a row to `COMMANDS`.

A command's module imports its heavy parts inside the function, so that `--help` is quick.
A command fails by raising `HornbookError`, or `typer.Exit(1)` once it has said why.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Final

import typer

from hornbook.cli import (
    calibrate,
    chat,
    check,
    components,
    conformance,
    demo,
    deploy,
    draft_tests,
    gateway,
    kernel,
    knowledge,
    mcp,
    measure,
    records,
    replay,
    run,
    serve,
    skills,
    suggest,
    test,
    tests_from_records,
    try_out,
    validate,
    verify,
    view,
    xapi,
)
from hornbook.cli.printing import complain, say, use_utf8
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError

COMMANDS: Final[dict[str, Callable[..., None]]] = {
    "demo": demo.demo,
    "try": try_out.try_out,
    "run": run.run,
    "chat": chat.chat,
    "replay": replay.replay,
    "check": check.check,
    "validate": validate.validate,
    "test": test.run_tests,
    "draft-tests": draft_tests.draft_tests,
    "tests-from-records": tests_from_records.make_tests,
    "calibrate": calibrate.calibrate,
    "measure": measure.measure,
    "xapi": xapi.xapi,
    "suggest": suggest.suggest,
    "view": view.view,
    "gateway": gateway.gateway,
    "components": components.components,
    "component": components.component,
    "mcp": mcp.mcp,
    "skills": skills.skills,
    "serve": serve.serve,
    "records export": records.export,
    "forget": records.forget,
    "inspect": deploy.inspect,
    "deploy": deploy.deploy,
    "verify": verify.verify,
    "knowledge refresh": knowledge.refresh,
    "conformance": conformance.conformance,
    "kernel": kernel.kernel,
}

# A command of two words is in the group that its first names.
_GROUPS: Final = {
    "records": "Take records out of a store.",
    "knowledge": "Keep a package's knowledge up to date.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit status. Any failure is one message and status 1."""
    use_utf8()
    try:
        # Typer itself ends quietly on Ctrl-C and on a closed pipe.
        status: int | None = _application()(arguments, prog_name="hornbook", standalone_mode=False)
        return status or 0
    except typer.TyperException as mistake:
        context = getattr(mistake, "ctx", None)
        command = context.command_path if context else "hornbook"
        complain(f"{mistake.format_message()}\nSee `{command} --help`.")
    except HornbookError as error:
        complain(str(error))
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        complain(
            f"A fault in Hornbook itself: {type(error).__name__}. "
            "Set PYTHONDEVMODE=1 to see where, and please report it."
        )
    return 1


def _application() -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    application.callback(invoke_without_command=True)(_hornbook)
    groups = {"": application}
    for words, command in COMMANDS.items():
        group, _, name = words.rpartition(" ")
        if group not in groups:
            groups[group] = typer.Typer(help=_GROUPS[group], rich_markup_mode=None)
            application.add_typer(groups[group], name=group)
        groups[group].command(name)(command)
    return application


def _hornbook(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Run and validate AI tutors whose replies are checked before a learner sees them."""
    if version or context.invoked_subcommand is None:
        say(f"hornbook {__version__}" if version else context.get_help())
        raise typer.Exit
