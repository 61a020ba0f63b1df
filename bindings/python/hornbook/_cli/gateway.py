"""`hornbook gateway`: an OpenAI-compatible endpoint that teaches, checks and keeps records."""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final, Literal

import typer

from hornbook._cli import options
from hornbook._cli.extras import require_extra, require_store
from hornbook._cli.notices import Notify, PublicUrl, describe_notices
from hornbook._cli.options import option
from hornbook._cli.printing import complain
from hornbook._cli.safety import SafetyOptions
from hornbook._cli.turns import with_options
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import MIB

if TYPE_CHECKING:
    from hornbook._gateway import Provider, Settings

_GRACE_SECONDS: Final = 10


@with_options(SafetyOptions)
def gateway(
    safety: SafetyOptions,
    upstream: Annotated[
        str, option("URL", "The base URL of the model endpoint, including its /v1.")
    ],
    teaching: Annotated[
        str | None, option("FILE", "A file with the activity or teaching settings for every call.")
    ] = None,
    activities: Annotated[
        str | None,
        option(
            "FOLDER",
            "A folder with a file for each activity. The X-Viable-Activity header chooses one.",
        ),
    ] = None,
    reviewer_model: Annotated[
        str | None,
        option("ID", "Hold each reply back until this model has reviewed and passed it."),
    ] = None,
    reviewer_url: Annotated[
        str | None,
        option("URL", "The base URL of the reviewer's endpoint, if it differs from --upstream."),
    ] = None,
    reviewer_key_env: Annotated[
        str | None,
        option("NAME", "The environment variable that holds the key for the reviewer's endpoint."),
    ] = None,
    rewrites: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=9, help="How many times a failed reply may be rewritten."
        ),
    ] = 2,
    on_unverified: Annotated[
        Literal["fallback", "pass"],
        typer.Option(
            help="What to deliver if no reply passes: the fallback line, or the reply itself."
        ),
    ] = "fallback",
    json_replies: Annotated[
        Literal["review", "relay", "refuse"],
        typer.Option(help="What to do when an app asks for a reply as JSON."),
    ] = "review",
    tool_calls: Annotated[
        Literal["review", "relay", "refuse"],
        typer.Option(help="What to do with the tool calls in a reply."),
    ] = "review",
    whole_settings: Annotated[
        bool,
        typer.Option(
            "--whole-settings",
            help="Send the model all the teaching settings, and not only those for this turn.",
        ),
    ] = False,
    picker_model: Annotated[
        str | None,
        option("ID", "Have this model decide what the learner is doing, in place of fixed rules."),
    ] = None,
    housekeeping_model: Annotated[
        str | None,
        option(
            "ID",
            "Keep no record of calls to this model, which an app uses for chores such as titles.",
        ),
    ] = None,
    data_dir: options.DataDir = None,
    database_url: options.DatabaseUrl = None,
    keep_text: Annotated[
        bool,
        typer.Option("--keep-text", help="Keep learners' messages and the replies in the records."),
    ] = False,
    keep_days: options.KeepDays = None,
    notify: Notify = None,
    public_url: PublicUrl = None,
    host: Annotated[
        str, option("ADDRESS", "The address to listen on. Serving other machines needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port to listen on. 0 picks a free one."
        ),
    ] = 8090,
    token_env: Annotated[
        str | None,
        option("NAME", "The environment variable that holds the token that callers must send."),
    ] = None,
    api_key_env: Annotated[
        str | None,
        option(
            "NAME",
            "The environment variable that holds the endpoint's key. By default OPENAI_API_KEY.",
        ),
    ] = None,
    cors: Annotated[
        str | None, option("ORIGIN", "The origin of one website whose pages may call the gateway.")
    ] = None,
    max_calls: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many calls may run at once.")
    ] = 500,
    max_wait: options.MaxWait = 30,
    max_body: Annotated[
        int,
        typer.Option(
            metavar="MIB", min=1, max=64, help="The size of the largest request that is accepted."
        ),
    ] = 20,
    timeout: options.Timeout = 300,
) -> None:
    """Add teaching settings and reviews between an app and its OpenAI-compatible endpoint.

    Each call is given the teacher's instructions. With --reviewer-model, a reply is held
    until it passes. With --data-dir, records are kept for `view`, `suggest` and /teacher.
    """
    require_extra("gateway")
    from hornbook._gateway import Settings, create_app
    from hornbook._gateway.activities import activities_in_file, activities_in_folder
    from hornbook._http.listening import base_url, bind, serve_until_stopped
    from hornbook._http.notifier import check_public_url
    from hornbook._store import Store
    from hornbook_kernel.gateway.activities import Activity
    from hornbook_kernel.gateway.policy import Policy
    from hornbook_kernel.values import adopt

    reviewer_model = (reviewer_model or "").strip() or None
    reviewer_apart = reviewer_url or reviewer_key_env
    if teaching and activities:
        raise bad_request("Give --teaching or --activities, not both.")
    safe = safety.safety_keywords()
    picker_model = (picker_model or "").strip() or None
    is_unused = reviewer_apart and not (safe["screen_model"] or picker_model)
    if not reviewer_model and (is_unused or "refuse" in (json_replies, tool_calls)):
        raise bad_request("These flags are for a reviewer, so add --reviewer-model.")
    if (keep_text or keep_days) and not (data_dir or database_url):
        raise bad_request(
            "--keep-text and --keep-days need a store. Add --data-dir or --database-url."
        )
    if notify and not (data_dir or database_url):
        raise bad_request(
            "--notify needs a store, because each notice links to a stored concern. Add "
            "--data-dir or --database-url."
        )
    check_public_url(public_url)
    if database_url:
        require_store(database_url)
    key = options.token_from(api_key_env) or os.environ.get("OPENAI_API_KEY", "").strip() or None
    provider = _provider("--upstream", upstream, key)
    reviewer = _provider(
        "--reviewer-url", reviewer_url or upstream, options.token_from(reviewer_key_env)
    )
    activity = activities_in_file(Path(teaching))[0][1] if teaching else Activity()
    choices = activities_in_folder(Path(activities)) if activities else {}
    token = options.token_from(token_env)
    with ExitStack() as held:
        listener = held.enter_context(bind(host, port, has_token=token is not None))
        store = None
        if data_dir or database_url:
            store = held.enter_context(closing(Store.open(data_dir, database_url)))
        settings = Settings(
            upstream=provider,
            reviewer=reviewer if reviewer_apart else None,
            policy=Policy(
                *(reviewer_model, rewrites, on_unverified, json_replies, tool_calls, keep_text),
                picker_model=picker_model,
                whole_settings=whole_settings,
                housekeeping_model=housekeeping_model,
                wording={**(safe["wording"] or {})},
                concern_phrases=adopt(safe["concern_phrases"]),
                screen_model=safe["screen_model"],
            ),
            activity=activity,
            activities=choices,
            store=store,
            keep_days=keep_days,
            notify=notify or (),
            public_url=public_url or base_url(listener),
            token=token,
            cors=cors,
            most_calls=max_calls,
            wait_seconds=max_wait,
            most_body_bytes=max_body * MIB,
            timeout_seconds=timeout or 300,
        )
        app = create_app(settings)
        complain(describe_notices(app.state.notifier.names if store else [], settings.public_url))
        complain("\n".join(_summary(settings, base_url(listener))))
        serve_until_stopped(app, listener, _GRACE_SECONDS, "upstream_error")


def _provider(flag: str, url: str, key: str | None) -> "Provider":
    from hornbook._gateway import Provider
    from hornbook.services.openai.address import Address

    if not url.strip():
        raise bad_request(f"{flag} needs a base URL.")
    try:
        Address(url, key or "")
    except HornbookError as error:
        raise bad_request(error.message.replace("OPENAI_BASE_URL", flag)) from None
    return Provider(url, key)


def _summary(settings: "Settings", origin: str) -> list[str]:
    from hornbook.services.openai.address import Address

    policy, store = settings.policy, settings.store
    key = "the gateway's key" if settings.upstream.key else "each caller's key"
    lines = [f"Upstream: {Address(settings.upstream.url, '').shown()}, with {key}."]
    if settings.activities:
        lines.append(f"Activities: {', '.join(settings.activities)}.")
    for name, activity in settings.activities.items():
        lines += (f"Warning: {name}: {text}" for text in activity.warnings)
    if policy.reviewer:
        lines.append(f"Review: by {policy.reviewer}; --on-unverified {policy.on_unverified}.")
        handling = {"--json-replies": policy.json_replies, "--tool-calls": policy.tool_calls}
        if relayed := [flag for flag, chosen in handling.items() if chosen == "relay"]:
            lines.append(
                f"Some replies are passed on with no review, because of {' and '.join(relayed)}."
            )
    else:
        lines.append(
            "Review: off, so no model reads the replies. Code still looks for an answer key in "
            "them, and reads each message for a concern. Turn review on with --reviewer-model."
        )
    if policy.screen_model:
        lines.append(
            f"Screen: {policy.screen_model} also reads each message for signs that the "
            "learner needs an adult."
        )
    if policy.picker_model:
        lines.append(
            f"Picker: {policy.picker_model} decides what the learner is doing in each message."
        )
    if store:
        password = "the token" if settings.token else settings.password
        lines.append(f"Records: {store.description}, with{'' if policy.keep_text else 'out'} text.")
        lines.append(f"Teacher's page: {origin}/teacher (password: {password})")
    return [*lines, f"Base URL for your app: {origin}/v1"]
