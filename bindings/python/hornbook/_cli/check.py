"""`hornbook check`: VETTING on one reply that was written elsewhere."""

from typing import Annotated

import typer

import hornbook
from hornbook._cli import json_files, options, results
from hornbook._cli.printing import complain
from hornbook._cli.safety import SafetyOptions
from hornbook._cli.turns import with_options


@with_options(SafetyOptions)
def check(
    safety: SafetyOptions,
    reply: Annotated[str, typer.Option(metavar="TEXT", help="The reply to review.")],
    message: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the learner wrote.")
    ] = None,
    guideline: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The rules that the reply must follow.")
    ] = None,
    question: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The question that the learner is on.")
    ] = None,
    answer_key: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="The question's answer. The reply is then checked for giving it away.",
        ),
    ] = None,
    key_concepts: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Ideas not to give away either, separated by commas."),
    ] = None,
    locale: Annotated[
        str | None,
        typer.Option(metavar="TAG", help="How numbers are written, such as de-DE or es-MX."),
    ] = None,
    teaching: options.TeachingFile = None,
    section: options.Section = None,
    rewrite: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=9, help="Have a failed reply rewritten up to N times."
        ),
    ] = 0,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The model that rewrites. It also reviews, unless you name a reviewer.",
        ),
    ] = None,
    reviewer: Annotated[
        str | None,
        typer.Option(
            "--reviewer", "--reviewer-model", metavar="NAME", help="The model that reviews."
        ),
    ] = None,
    no_closing_question: Annotated[
        bool, typer.Option("--no-closing-question", help="Let a rewrite end without a question.")
    ] = False,
    no_code_checks: options.NoCodeChecks = False,
    timeout: options.Timeout = None,
    context_window: options.ContextWindow = None,
    record: options.Record = None,
    as_json: options.AsJson = False,
) -> None:
    """Review one reply that was written elsewhere.

    Models are called at OPENAI_BASE_URL with OPENAI_API_KEY. Exits with 0 only if the reply,
    or a rewrite of it, passes.
    """
    from hornbook._io.files import check_writable

    check_writable(record)
    settings = json_files.read_teaching(teaching)
    result = hornbook.check_reply(
        reply,
        message=message,
        guideline=guideline,
        question=question,
        answer_key=answer_key,
        key_concepts=key_concepts,
        locale=locale,
        teaching=settings,
        section=section,
        rewrite=rewrite,
        closing_question=not no_closing_question,
        model=model,
        reviewer_model=reviewer,
        code_checks=not no_code_checks,
        timeout_seconds=timeout,
        context_window=context_window,
        record=bool(record),
        **safety.safety_keywords(),
    )
    if (question or key_concepts) and not (answer_key or "").strip():
        complain("warning: With no --answer-key, the reply was reviewed against a guideline only.")
    results.report_unknown_section(settings, section)
    results.show_check(result, as_json)
    if record:
        json_files.write_json(record, result.journal)
    if not result.passed:
        raise typer.Exit(1)
