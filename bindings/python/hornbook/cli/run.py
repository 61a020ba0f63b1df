"""`hornbook run`: one turn of an agent."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hornbook
from hornbook.cli import options, results
from hornbook.cli.printing import complain, say, say_json
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook import RunError, RunResult


def run(
    file: Annotated[str, typer.Argument(help="A course package, an agent file or a graph.")],
    message: Annotated[
        str, typer.Option("--input", "-i", metavar="TEXT", help="The learner's message.")
    ],
    context: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="JSON for the agent to read, such as `question` and `answer_key`."
        ),
    ] = None,
    teaching: options.TeachingFile = None,
    no_teaching: Annotated[
        bool, typer.Option("--no-teaching", help="Run with no teaching settings at all.")
    ] = False,
    section: options.Section = None,
    agent: Annotated[
        str | None, typer.Option(metavar="REF", help="A package's agent. By default its first.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this chat model in every step.")
    ] = None,
    reviewer_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this model for VETTING's reviews.")
    ] = None,
    models: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON that names a model for each role. Flags win."),
    ] = None,
    renames: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="OLD=NEW", help="Replace one model by another. Repeatable."),
    ] = None,
    timeout: options.Timeout = None,
    context_window: options.ContextWindow = None,
    as_json: options.AsJson = False,
) -> None:
    """Run one turn of an agent.

    Models are called at OPENAI_BASE_URL with OPENAI_API_KEY. Exits with 0 if the run
    completes, whether or not its reply passed a review.
    """
    try:
        result = hornbook.run_agent(
            file,
            message,
            agent=agent,
            context=options.read_object(context),
            teaching=False if no_teaching else options.read_teaching(teaching),
            section=section,
            model=model,
            reviewer_model=reviewer_model,
            models=_model_plan(models, renames or []),
            timeout_seconds=timeout,
            context_window=context_window,
        )
    except hornbook.RunError as error:
        _report_failure(error)
        raise typer.Exit(1) from None
    results.report_warnings(result.warnings)
    results.report_unknown_section(result.to_json()["teaching"], section)
    for step in result.steps:
        results.report_round_errors(results.rounds_of(step))
    if as_json:
        say_json(result.to_json())
    else:
        say("\n".join(_lines(result)))


def _model_plan(file: str | None, renames: list[str]) -> dict[str, Any]:
    plan = options.read_object(file) or {}
    for rename in renames:
        old, _, new = map(str.strip, rename.partition("="))
        if not (old and new):
            raise bad_request(f"--map takes two model names, as in OLD=NEW, not `{rename}`.")
        # A `map` of another kind is left as it is, for the run to refuse.
        if isinstance(names := plan.get("map") or {}, dict):
            plan["map"] = names | {old: new}
    return plan


def _report_failure(error: "RunError") -> None:
    results.report_warnings(error.warnings)
    complain(str(error))
    if error.steps:
        complain("\n".join(["", "Steps so far:", *results.step_lines(error.steps, error.message)]))


def _lines(result: "RunResult") -> Iterator[str]:
    yield from (_heading(result.to_json()), "", result.text or "(The reply is empty.)", "")
    if result.citations:
        yield from ("Sources:", *map(_citation_line, result.citations), "")
    yield from (results.REVIEWS[result.review], "")
    yield from ("Steps:", *results.step_lines(result.steps), "")
    yield results.totals_line(result.model_calls, result.usage)


def _heading(result: dict[str, Any]) -> str:
    if result["activity"]:
        return f'{result["agent"]}, with the teaching settings of "{result["activity"]}"'
    return (
        f"{result['agent']}, with {'the given' if result['teaching'] else 'no'} teaching settings"
    )


def _citation_line(citation: dict[str, Any]) -> str:
    page = citation.get("page") and f"page {citation['page']}"
    facts = filter(None, (citation["title"], page, citation["link"]))
    return f"  [{citation['index']}] {', '.join(map(str, facts))}"
