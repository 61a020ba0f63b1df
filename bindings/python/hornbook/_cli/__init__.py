"""The `hornbook` command: it finds what was asked for in `commands`, and loads only that.

A command's own help loads its module, which therefore imports its heavy parts inside the function.
A command fails by raising `HornbookError`, or `typer.Exit(1)` once it has said why.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import Final

from hornbook._cli.commands import COMMANDS
from hornbook._cli.printing import complain, use_utf8
from hornbook._io.collector import collector_paused
from hornbook_kernel.errors import HornbookError

_INTERRUPTED: Final = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and give its exit status. Any failure is one message and status 1."""
    use_utf8()
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # The process ends with the command, so a last search for garbage would only delay it.
        atexit.register(gc.freeze)
    lacks_action = all(word.startswith("--") and word != "--help" for word in words[1:2])
    if lacks_action and " ".join([*words[:1], "list"]) in COMMANDS:
        # A group that can list what it has does so by default.
        arguments = words = [words[0], "list", *words[1:]]
    named = next((name for name in COMMANDS if name.split() == words[: name.count(" ") + 1]), None)
    try:
        if named == "validate" and _are_only_files(words[1:]):
            return _validate(words[1:])
        from hornbook._cli.application import run_command

        return run_command(named, words, arguments)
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


def _are_only_files(words: list[str]) -> bool:
    return bool(words) and all(word[:1] != "-" and os.path.isfile(word) for word in words)  # noqa: PTH113


def _validate(files: list[str]) -> int:
    """Validate files without Typer, which has nothing to parse and takes a third of the time.

    Editors and commit hooks run this on every save. It ends quietly, as Typer does, on Ctrl-C and
    on a closed pipe.
    """
    try:
        with collector_paused():
            from hornbook._cli.validating import validate_files

        return 0 if validate_files(files) else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
