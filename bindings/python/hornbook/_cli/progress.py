"""A progress bar on standard error, for a person at a terminal and nobody else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int | None], None]]:
    """Gives a function to call as each item is done, with the number of items if that is known."""
    if not sys.stderr.isatty():
        yield lambda total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # Lines printed meanwhile go above the bar, unless they are on their way to a file.
    shown = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    )
    with shown:
        task = shown.add_task(label, total=None)
        yield lambda total: shown.update(task, total=total, advance=1)


@contextmanager
def bar_if_several(label: str) -> Iterator[Callable[[int], None]]:
    """Act as `progress_bar` does, but show nothing until there is more than one item."""
    with ExitStack() as stack:
        advance = cache(lambda: stack.enter_context(progress_bar(label)))
        yield lambda total: advance()(total) if total > 1 else None
