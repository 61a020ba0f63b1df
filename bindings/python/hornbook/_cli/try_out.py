"""`hornbook try`: the real pages on this computer, or a demo for any static web server."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from hornbook._cli.extras import require_extra
from hornbook._cli.printing import complain, say
from hornbook._cli.turns import ServerOptions, with_options
from hornbook_kernel.errors import HornbookError, bad_request

if TYPE_CHECKING:
    import socket

_HOST: Final = "127.0.0.1"
_USUAL_PORT: Final = 5730
_SECONDS_TO_STOP: Final = 2


@with_options(ServerOptions)
def try_out(
    shared: ServerOptions,
    packages: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PACKAGE]...",
            help="The course packages or agent files to try. By default the six examples.",
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65_535,
            help="The port to listen on. By default 5730, or a free one if that is taken.",
        ),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    demo: Annotated[
        bool, typer.Option("--demo", help="Use the scripted model, even if a real one is set.")
    ] = False,
    tour: Annotated[
        bool,
        typer.Option(
            "--tour", help="Play one turn with captions that explain it. It needs --demo."
        ),
    ] = False,
    export: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER", help="Write a static demo site to this folder, and start no server."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="/PATH",
            help="The path at which the demo site will be served. By default it works at any path.",
        ),
    ] = None,
    pyodide: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            help="The folder of npm's pyodide package, to copy into the site. By default the "
            "one in ./node_modules, or the one that `make wasm` installed.",
        ),
    ] = None,
    publish_answers: Annotated[
        bool,
        typer.Option(
            "--publish-answers",
            help="Accept that visitors to the site can read the packages' answer keys, "
            "instructions and knowledge.",
        ),
    ] = False,
) -> None:
    """Open the learners' pages on this computer, with what the AI did beside them.

    The model is the one at OPENAI_BASE_URL with OPENAI_API_KEY, or a scripted one if neither is
    set. Nothing is kept. With --export it writes a static site that runs tutors in the visitor's
    browser, which starts faster if PYODIDE_PYTHON, or PATH, has a Python of Pyodide's version
    with pyodide-build installed.
    """
    if export is not None:
        if port is not None or tour or shared != ServerOptions():
            raise bad_request("--export starts no server, so it takes no port, tour or models.")
        _export(packages or [], export, base, pyodide, publish_answers)
    elif base is not None or pyodide is not None or publish_answers:
        raise bad_request("--base, --pyodide and --publish-answers go with --export FOLDER.")
    elif tour and not demo:
        raise bad_request("The tour runs on the scripted model. Use --demo --tour.")
    else:
        has_model = any(os.environ.get(name) for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"))
        _serve(packages or [], shared, port, demo or not has_model, tour, not no_open)


def _serve(
    paths: list[str],
    shared: ServerOptions,
    port: int | None,
    is_scripted: bool,
    has_tour: bool,
    opens_browser: bool,
) -> None:
    require_extra("serve")
    import threading
    import webbrowser

    from hornbook._cli.server_settings import settings_of
    from hornbook._http.listening import base_url, serve_until_stopped
    from hornbook.server.tryout.app import TryOut

    with _listener(port) as listener:
        app = TryOut(
            paths,
            settings_of(shared),
            is_scripted=is_scripted,
            has_tour=has_tour,
            warn=lambda warning: complain(f"warning: {warning}"),
        )
        url = base_url(listener) + ("/?tour=1" if has_tour else "/")
        say(f"Hornbook is at {url}\n{app.model}. Nothing is kept. Press Ctrl-C to stop.")
        if opens_browser:
            # A browser in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        serve_until_stopped(app, listener, _SECONDS_TO_STOP)


def _listener(port: int | None) -> "socket.socket":
    from hornbook._http.listening import bind

    if port is None:
        with suppress(HornbookError):
            return bind(_HOST, _USUAL_PORT, has_token=False)
    return bind(_HOST, port or 0, has_token=False)


def _export(
    packages: list[str], export: str, base: str | None, pyodide: str | None, publish_answers: bool
) -> None:
    if not export:
        raise bad_request("--export needs a folder.")
    from hornbook._scripted.lessons import read_lessons
    from hornbook._wasm.site import find_pyodide, write_site

    lessons = read_lessons(packages, publish_answers=publish_answers)
    python = os.environ.get("PYODIDE_PYTHON")
    runtime = Path(pyodide) if pyodide else find_pyodide()
    note = write_site(Path(export), lessons, base, runtime, python)
    say(f"Wrote the demo in {export}. {note}")
    if base is None:
        say(f"To see it: python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(export)}")
