"""`hornbook serve`: answer learners, teachers and apps over HTTP."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from hornbook._cli import options
from hornbook._cli.extras import require_extra
from hornbook._cli.notices import Notify, PublicUrl, describe_notices
from hornbook._cli.printing import complain
from hornbook._cli.turns import ServerOptions, with_options
from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook.server.app import Server

_SHORTEST_GOOD_TOKEN: Final = 16


def _count(metavar: str, meaning: str, least: int = 1, most: int | None = None) -> object:
    return typer.Option(metavar=metavar, min=least, max=most, help=meaning)


@with_options(ServerOptions)
def serve(
    shared: ServerOptions,
    paths: Annotated[
        list[str] | None,
        typer.Argument(help="The course packages or agent files to serve, or folders of them."),
    ] = None,
    port: Annotated[
        int, _count("N", "The port to listen on. 0 picks a free one.", 0, 65_535)
    ] = 8080,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="The address to listen on. Serving other machines needs a token.",
        ),
    ] = "127.0.0.1",
    token_env: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The environment variable that holds the token for teachers and apps.",
        ),
    ] = None,
    cors: Annotated[
        str | None,
        typer.Option(
            metavar="ORIGIN", help="The origin of one website whose pages may call the API."
        ),
    ] = None,
    trust_proxy: Annotated[
        bool,
        typer.Option(
            "--trust-proxy",
            help="Trust the X-Forwarded-For header for callers' addresses. Use it only behind a "
            "proxy.",
        ),
    ] = False,
    max_body: Annotated[
        int, _count("BYTES", "The size of the largest request that is accepted.")
    ] = 1024 * 1024,
    max_runs: Annotated[
        int | None, _count("N", "How many turns may run at once. By default 500.")
    ] = None,
    max_wait: options.MaxWait = 30,
    workers: Annotated[
        int,
        _count(
            "N", "How many processes to run, to use more cores. More than one needs a store.", 1, 64
        ),
    ] = 1,
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    keep_days: options.KeepDays = None,
    notify: Notify = None,
    public_url: PublicUrl = None,
    learner_header: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The header in which your sign-in proxy names the learner."
        ),
    ] = None,
    class_code_env: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The environment variable that holds the code for joining a course.",
        ),
    ] = None,
    panel: Annotated[
        bool, typer.Option("--panel", help="Let the teacher watch what the AI does in a turn.")
    ] = False,
    deployed: Annotated[
        bool,
        typer.Option(
            "--deployed", help="Also read settings from the VIABLE_ENGINE_* environment variables."
        ),
    ] = False,
) -> None:
    """Serve courses and chat pages to learners, and agents to apps with VIABLE's agent API.

    Models are called at OPENAI_BASE_URL with OPENAI_API_KEY. Conversations are kept only with
    --data-dir or --database-url. Standard output has a JSON line for each run.
    """
    given: dict[str, Any] = {
        "token": options.token_from(token_env),
        "cors": cors,
        "trust_proxy": trust_proxy or None,
        "timeout": shared.timeout,
        "max_runs": max_runs,
        "database_url": database_url,
        "keep_days": keep_days,
        "learner_header": learner_header,
        "class_code": options.token_from(class_code_env),
    }
    chosen = (_from_environment() if deployed else {}) | {k: v for k, v in given.items() if v}
    require_extra("postgres" if chosen.get("database_url") else "serve")
    has_store = data_dir or chosen.get("database_url")
    if deployed and not has_store:
        chosen.pop("keep_days", None)
    if workers > 1 and not has_store:
        raise bad_request(
            "--workers needs a store for the processes to share. Add --data-dir or --database-url."
        )
    from hornbook._http.workers import run_workers, sharing_metrics

    with ExitStack() as held:
        if workers > 1:
            held.enter_context(sharing_metrics())
        from hornbook._cli.server_settings import settings_of
        from hornbook._http.listening import base_url, bind, serve_until_stopped
        from hornbook.server.app import Server

        chosen |= {"max_body": max_body, "max_wait": max_wait, "panel": panel, "data_dir": data_dir}
        settings = settings_of(shared, **chosen)
        listener = held.enter_context(bind(host, port, has_token=settings.token is not None))
        public_url = public_url or base_url(listener)
        settings = replace(settings, notify=notify or (), public_url=public_url)
        server = Server(paths or [], settings, lambda warning: complain(f"warning: {warning}"))
        complain(describe_notices(server.notifier.names, public_url))
        _announce(server, base_url(listener), settings.token, settings.keeps_conversations)
        if workers == 1:
            serve_until_stopped(server.app, listener, settings.grace_seconds)
            return

        def work() -> None:
            own = Server(paths or [], settings, lambda _: None, secret=server.sign_in.secret)
            serve_until_stopped(own.app, listener, settings.grace_seconds)

        # No connection or thread survives a fork, so each worker opens the store for itself.
        server.store.close()
        run_workers(workers, work)


def _announce(server: "Server", url: str, token: str | None, keeps: bool) -> None:
    from hornbook.server.learner.site import site_of

    snapshot = server.library.snapshot
    complain(f"Serving at {url}")
    for slug in snapshot.agents:
        complain(f"  POST {url}/v1/agents/{slug}/runs")
    for address in site_of(snapshot).addresses():
        complain(f"  Learners: {url}{address}")
    secret = f" (sign in with {server.sign_in.secret})" if token is None else ""
    complain(f"  Teachers: {url}/console{secret}")
    if not snapshot.has_model:
        where = "set OPENAI_BASE_URL or OPENAI_API_KEY, or an endpoint in the console"
        complain(f"warning: No model can be called: {where}.")
    else:
        address = snapshot.endpoint.base_url or os.environ.get("OPENAI_BASE_URL") or ""
        complain(f"Model calls go to {_host(address)}.")
    if token is not None and len(token) < _SHORTEST_GOOD_TOKEN:
        complain(f"warning: The token should have at least {_SHORTEST_GOOD_TOKEN} characters.")
    complain(
        "Only this computer can connect."
        if token is None
        else "Apps and teachers must use the token."
    )
    kept = f"Conversations, runs and memory are kept in {server.store.description}."
    complain(
        kept
        if keeps
        else "Nothing is saved: all work is lost when the server stops. Add --data-dir to keep it."
    )


def _host(address: str) -> str:
    """With no path or password, which may be secret."""
    try:
        return read_url(address).origin if address else "OpenAI"
    except UrlError:
        return "an address that cannot be read"


def _positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError
    return number


def _from_environment() -> dict[str, Any]:
    readers: dict[str, Callable[[str], object]] = {
        **dict.fromkeys(("token", "cors", "database_url", "learner_header", "class_code"), str),
        **dict.fromkeys(("max_runs", "timeout", "keep_days"), _positive),
        "trust_proxy": lambda text: text == "1",
    }
    settings: dict[str, Any] = {"token": ""}
    for name, read in readers.items():
        variable = f"VIABLE_ENGINE_{name.upper()}"
        if text := os.environ.get(variable, "").strip():
            try:
                settings[name] = read(text)
            except ValueError:
                raise bad_request(
                    f"{variable} must be a whole number from 1, not `{text}`."
                ) from None
    return settings
