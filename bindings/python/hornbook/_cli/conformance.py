"""`hornbook conformance`: run the suites and say where the answers differ."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from hornbook._cli.fuzz import fuzz
from hornbook._cli.options import flag
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.progress import progress_bar

if TYPE_CHECKING:
    from hornbook._conformance.asking import Implementation
    from hornbook._conformance.selection import Selection
    from hornbook._conformance.writing import Reports

Several = list[str] | None


def conformance(
    suite: Annotated[
        str | None, typer.Argument(help="The suite to run. By default all are run.")
    ] = None,
    commands: Annotated[
        Several,
        flag(
            "--impl",
            "COMMAND",
            "The command that starts a port, to test in place of Hornbook. Repeatable.",
        ),
    ] = None,
    server: Annotated[
        str | None,
        flag(
            "--server",
            "URL",
            "The address of an agent server to test. Start it as spec/hosts.md says.",
        ),
    ] = None,
    gateway: Annotated[
        str | None,
        flag(
            "--gateway", "URL", "The address of a gateway to test. Start it as spec/hosts.md says."
        ),
    ] = None,
    model_port: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            max=65_535,
            help="The port on which the server or gateway calls the scripted model.",
        ),
    ] = 8399,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", min=0.01, max=86_400, help="How long to wait for each answer."
        ),
    ] = 10,
    folder: Annotated[
        str | None,
        flag(
            "--dir",
            "FOLDER",
            "Run the suite files in this folder, in place of Hornbook's. Subfolders are not read.",
        ),
    ] = None,
    only: Annotated[Several, flag("--only", "GLOB", "Choose cases by `suite/id` or suite.")] = None,
    tags: Annotated[Several, flag("--tag", "TAG", "Choose cases by tag.")] = None,
    rules: Annotated[Several, flag("--rule", "GLOB", "Choose cases by a rule's id.")] = None,
    levels: Annotated[
        Several, flag("--level", "LEVEL", "Choose the cases that a level requires.")
    ] = None,
    skip: Annotated[Several, flag("--skip", "GLOB", "Skip cases by `suite/id` or suite.")] = None,
    skip_tags: Annotated[Several, flag("--skip-tag", "TAG", "Skip cases by tag.")] = None,
    required: Annotated[
        Several,
        flag(
            "--require",
            "LEVEL",
            "Count a case that this level requires as failed if it is unsupported or skipped.",
        ),
    ] = None,
    known_failures: Annotated[
        str | None,
        flag(
            "--known-failures",
            "FILE",
            "A file of cases that are expected to fail, with one `suite/id` on each line.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every case's outcome as JSON.")
    ] = False,
    junit: Annotated[str | None, flag("--junit", "FILE", "Save JUnit XML.")] = None,
    html: Annotated[
        str | None, flag("--html", "FILE", "Save a page with a column for each program.")
    ] = None,
    claim: Annotated[
        str | None, flag("--claim", "FILE", "Save the levels reached as JSON.")
    ] = None,
    badge: Annotated[
        str | None, flag("--badge", "FILE", "Save the levels reached as an SVG badge.")
    ] = None,
    inputs: Annotated[
        int | None,
        typer.Option(
            "--fuzz",
            metavar="N",
            min=1,
            help="Compare the program with Hornbook on N made-up inputs.",
        ),
    ] = None,
    seed: Annotated[
        int, flag("--seed", "S", "The seed for --fuzz. The same seed makes the same inputs.")
    ] = 0,
    export: Annotated[
        str | None,
        flag(
            "--export",
            "FOLDER",
            "Write the suites, schemas and spec to this folder, and run nothing.",
        ),
    ] = None,
) -> None:
    """Run the conformance suites on Hornbook, a port or a host.

    Exits with 1 if a case fails, if a known failure passes, or if no case ran.
    """
    from hornbook._conformance.cases import read_case_names
    from hornbook._conformance.export import export_suites
    from hornbook._conformance.levels import level_named
    from hornbook._conformance.selection import Selection

    urls = {"agent_api": server, "gateway_api": gateway}
    hosts = {name: url for name, url in urls.items() if url is not None}
    if hosts and (len(hosts) > 1 or commands or inputs or export is not None):
        raise typer.BadParameter(
            "It tests one host, with no --impl, --fuzz or --export.",
            param_hint="--server, --gateway",
        )
    if export is not None:
        if suite or commands or folder:
            raise typer.BadParameter("It takes no suite, --impl or --dir.", param_hint="--export")
        say(export_suites(export))
        return
    selection = Selection(
        suite=suite,
        only=only or (),
        tags=tags or (),
        rules=rules or (),
        levels=[level_named(name) for name in levels or ()],
        skip=skip or (),
        skip_tags=skip_tags or (),
        required=[level_named(name) for name in required or ()],
        known_failures=() if known_failures is None else set(read_case_names(known_failures)),
        host_suite=next(iter(hosts), None),
    )
    if (claim or badge) and (len(commands or ()) > 1 or inputs):
        raise typer.BadParameter(
            "It takes one --impl at most, and no --fuzz.", param_hint="--claim, --badge"
        )
    if inputs is not None:
        if len(commands or ()) != 1 or junit or html or required or known_failures:
            raise typer.BadParameter(
                "It takes one --impl, and no --junit, --html, --require or --known-failures.",
                param_hint="--fuzz",
            )
        _fuzz(
            folder,
            selection,
            commands,
            timeout,
            partial(fuzz, count=inputs, seed=seed, as_json=as_json),
        )
        return
    tested = _host(server or gateway or "", model_port, timeout) if hosts else None
    reports = _run(folder, selection, tested or _implementations(commands, timeout))
    _deliver(reports, as_json, junit, html)
    _save_claim(reports, claim, badge)
    if not all(report.passed for report in reports.values()):
        raise typer.Exit(1)


@contextmanager
def _implementations(commands: Several, timeout: float) -> Iterator["dict[str, Implementation]"]:
    """By name. All start at once, so that a mistyped command is told before any case runs."""
    from hornbook._conformance.program import Program
    from hornbook_kernel import __version__
    from hornbook_kernel.operations.door import Door

    if not commands:
        yield {f"hornbook {__version__}": Door().call}
        return
    with ExitStack() as running:
        # A program has a session of its own, so a signal that ends this one must unwind to end it.
        for stop in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            before = signal.signal(stop, lambda number, _: sys.exit(128 + number))
            running.callback(signal.signal, stop, before)
        yield {
            command: running.enter_context(Program(command, timeout))
            for command in dict.fromkeys(commands)
        }


@contextmanager
def _host(url: str, model_port: int, timeout: float) -> Iterator["dict[str, Implementation]"]:
    from hornbook._conformance.hosts.driver import connect

    with connect(url, model_port, timeout) as host:
        yield {url: host}
    if not host.model.was_called:
        complain(f"warning: the host never called the scripted model, at {host.model.url}.")


def _run(
    folder: str | None,
    selection: "Selection",
    tested: "AbstractContextManager[dict[str, Implementation]]",
) -> "Reports":
    from hornbook._conformance.cases import read_folder
    from hornbook._conformance.runner import case_results, report_on

    cases, edition = read_folder(folder)
    selection.check(cases, edition)
    for tag in selection.unknown_skip_tags(cases):
        complain(f"warning: no case has the tag `{tag}`, so it skips nothing.")
    reports = {}
    with tested as implementations, progress_bar("Cases") as advance:
        total = len(implementations) * sum(map(selection.chooses, cases))
        for name, implementation in implementations.items():
            results = []
            for result in case_results(cases, implementation, selection):
                results.append(result)
                advance(total)
            reports[name] = report_on(results, cases, edition)
    return reports


def _fuzz(
    folder: str | None,
    selection: "Selection",
    commands: Several,
    timeout: float,
    hunt: Callable[..., bool],
) -> None:
    from hornbook._conformance.cases import read_folder

    cases, edition = read_folder(folder)
    selection.check(cases, edition)
    chosen = [case for case in cases if selection.chooses(case) and not selection.skips(case)]
    with _implementations(commands, timeout) as implementations:
        if not hunt(chosen, *implementations.values()):
            raise typer.Exit(1)


def _deliver(reports: "Reports", as_json: bool, junit: str | None, html: str | None) -> None:
    from hornbook._conformance import writing
    from hornbook._io.files import write_atomically

    if as_json:
        say_json(writing.as_json(reports))
    else:
        for passage in writing.as_text(reports):
            say(passage)
    for name, report in reports.items():
        if not report.ran:
            whose = f" on `{name}`" if len(reports) > 1 else ""
            complain(f"No case ran{whose}: {writing.explain_empty_run(report)}.")
    if junit is not None:
        write_atomically(junit, writing.as_junit(reports))
    if html is not None:
        from hornbook._conformance.comparison import as_html

        write_atomically(html, as_html(reports))


def _save_claim(reports: "Reports", claim: str | None, badge: str | None) -> None:
    if claim is None and badge is None:
        return
    from hornbook._conformance.claims import claim_badge, claim_json
    from hornbook._io.files import write_atomically

    [(name, report)] = reports.items()
    if claim is not None:
        write_atomically(claim, claim_json(name, report))
    if badge is not None:
        write_atomically(badge, claim_badge(report))
