"""Fetching the resources that a command names, with progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hornbook._cli.printing import complain
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook.resources import Choices, FetchOptions, Used

Limit = Annotated[
    int | None,
    typer.Option("--limit", metavar="N", min=1, help="How many items to take from the resource."),
]
Standard = Annotated[
    str | None,
    typer.Option(
        "--standard",
        metavar="CODE",
        help="For MathCAMPS: the code of a standard, or the start of one.",
    ),
]
Dimension = Annotated[
    str | None,
    typer.Option(
        "--dimension",
        metavar="NAME",
        help="For MRBench: the quality that the replies were rated on.",
    ),
]
Evaluator = Annotated[
    str | None,
    typer.Option("--evaluator", metavar="NAME", help="For Learning Commons: which judge to use."),
]


@dataclass(frozen=True)
class Fetcher:
    folder: str | None
    accept_license: bool

    @contextmanager
    def options(self) -> Iterator["FetchOptions"]:
        """Each file is announced, above a bar that only a terminal shows."""
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
        bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        task = bar.add_task("", total=None)

        def on_progress(place: str, done: int, total: int | None) -> None:
            if not done:
                complain(f"Reading {place}")
                bar.reset(task)
            # With no total given, the bar would keep the last file's.
            bar.update(task, completed=done, total=total or done)
            if sys.stderr.isatty():
                bar.start()

        try:
            yield {
                "folder": self.folder,
                "accept_license": self.accept_license,
                "on_progress": on_progress,
            }
        finally:
            if bar.live.is_started:
                bar.stop()

    def use(self, serving: str, resource: str, choices: "Choices") -> "Used[Any]":
        from hornbook.resources.using import use_as

        with self.options() as options:
            return use_as(serving, resource, choices, options)

    def knowledge_folder(self, resource: str, may_fetch: bool) -> str:
        from hornbook.resources import Choices, find_copy

        if not (may_fetch or find_copy(resource, self.folder)):
            raise bad_request(
                f"`{resource}` has not been fetched. Run this first: hornbook resources get "
                f"{resource}"
            )
        used = self.use("knowledge-folder", resource, Choices())
        complain("\n".join(used.credit_lines()))
        return str(used.made.path)
