"""A progress bar on standard error, for a person at a terminal and nobody else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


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


def with_progress(files: list[Path]) -> Iterator[Path]:
    """Each file in turn, under a bar if there are several."""
    if len(files) < 2:
        yield from files
        return
    with progress_bar("Reading") as advance:
        for file in files:
            yield file
            advance(len(files))
