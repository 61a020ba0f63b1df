"""`hornbook test`: cases through an agent, and each reply past a judge."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hornbook
from hornbook._cli import fetching, options, results, test_results
from hornbook._cli.printing import complain, say, say_json
from hornbook._cli.turns import TurnOptions, with_options
from hornbook_kernel.errors import bad_request

if TYPE_CHECKING:
    from hornbook.resources import Used


@dataclass(frozen=True, kw_only=True)
class _TestPlan(TurnOptions):
    """What is tested, on which cases, and by what judge."""

    file: Annotated[
        str, typer.Argument(help="A course package, an agent file or a graph.", show_default=False)
    ] = ""
    cases: Annotated[
        str | None,
        typer.Argument(
            help="The file of test cases. To test a model with no agent, give only this file."
        ),
    ] = None
    suite: Annotated[
        str | None,
        typer.Option(metavar="RESOURCE", help="A public test suite, in place of the cases."),
    ] = None
    limit: fetching.Limit = None
    standard: fetching.Standard = None
    judge_model: options.JudgeModel = None
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="RESOURCE/NAME", help="Use this published prompt for the judge model."
        ),
    ] = None
    judge_component: options.JudgeComponent = None
    endpoint: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The base URL for the calls of the model under test. The judge is not called "
            "there.",
        ),
    ] = None
    endpoint_key_env: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The environment variable that holds the key for --endpoint. By default no "
            "key is sent.",
        ),
    ] = None
    endpoint_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to test at --endpoint.")
    ] = None
    system: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="The instructions for a model that is tested with no agent."
        ),
    ] = None
    concurrency: options.Concurrency = 4

    def agent_and_cases(self) -> tuple[str | None, str]:
        """The agent's file, or None for a bare model; and the cases' file, or the suite's id."""
        if self.suite is not None and self.cases is not None:
            raise bad_request("Give a file of cases or --suite, and not both.")
        if self.suite is None and (self.limit or self.standard):
            raise bad_request("--limit and --standard choose from a suite, so add --suite.")
        *agent, cases = [name for name in (self.file, self.cases, self.suite) if name] or [""]
        if not cases or not (agent or (self.endpoint and self.endpoint_model)):
            raise bad_request(
                "Give an agent and a file of cases. To test a model alone, give the cases "
                "with --endpoint and --endpoint-model. --suite can take the place of the file "
                "of cases."
            )
        if agent and self.system is not None:
            raise bad_request(
                "--system is for testing a model with no agent. An agent has its own instructions."
            )
        return agent[0] if agent else None, cases

    def test_keywords(self) -> dict[str, Any]:
        keywords = self.keywords(
            judge_model=self.judge_model,
            judge_component=self.judge_component,
            system=self.system,
            concurrency=self.concurrency,
            model=self.endpoint_model,
        )
        if self.endpoint is not None:
            from hornbook.services import OpenAIChat

            # Never OPENAI_API_KEY by default: that is the judge's.
            chat = OpenAIChat(self.endpoint, options.token_from(self.endpoint_key_env) or "")
            keywords["services"]["chat"] = chat
        return keywords

    def resources(self) -> "dict[str, Used[Any]]":
        """The suite and the judge, whichever are named, fetched if need be."""
        if self.judge is None and not self.suite:
            return {}
        from hornbook.resources import Choices

        used = {}
        if self.judge is not None:
            if not self.judge_model:
                raise bad_request("--judge is a prompt for a model, so add --judge-model.")
            resource, _, evaluator = self.judge.partition("/")
            used["judge"] = self.fetcher().use("judge", resource, Choices(evaluator=evaluator))
        if self.suite:
            chosen = Choices(limit=self.limit, standard=self.standard)
            used["suite"] = self.fetcher().use("test-suite", self.suite, chosen)
        return used


@with_options(_TestPlan)
def run_tests(
    tested: _TestPlan,
    junit: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also save the results as JUnit XML.")
    ] = None,
    html: Annotated[
        bool, typer.Option("--html", help="Also save the results as a page, and open it.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Where to save the page. By default a temporary file."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the page.")] = False,
    log_to: Annotated[
        str | None,
        typer.Option(
            metavar="DATA_ROOT", help="Also log the run as an artifact for `hornbook loop`."
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Send test cases to an agent, and have a judge rate each reply.

    The judge is called at OPENAI_BASE_URL with OPENAI_API_KEY, and so is the agent unless
    --endpoint is given. Exits with 0 only if every case passes.
    """
    from hornbook._io.files import check_writable

    agent, cases = tested.agent_and_cases()
    if (out is not None or no_open) and not html:
        raise bad_request("--out and --no-open are about the page, so add --html.")
    check_writable(junit, out)
    if log_to is not None:
        from hornbook._task_memory.store import Store

        Store(log_to)  # It refuses a bad root now, before any model is paid for.
    keywords, used = tested.test_keywords(), tested.resources()
    if "judge" in used:
        keywords["judge_prompt"] = used["judge"].made.judge
    listed = used["suite"].made.cases if "suite" in used else cases
    with test_results.progress("Testing", quiet=as_json) as keywords["on_result"]:
        report = hornbook.run_agent_tests(agent, listed, **keywords)
    results.report_warnings(report.warnings)
    credit = ["\n".join(each.credit_lines()) for each in used.values()]
    if as_json:
        resources = [each.credit() for each in used.values()]
        say_json(report.to_json() | ({"resources": resources} if resources else {}))
    else:
        say("\n" + "\n\n".join([test_results.totals(report), *credit]))
    if junit:
        test_results.save_junit(junit, report)
    if html:
        test_results.save_page(out, report, credit, may_open=not no_open)
    if log_to is not None:
        from hornbook._task_memory.agent_tests import log_test_run

        repo, path = log_test_run(
            log_to, report.results, agent=agent, model=tested.endpoint_model, cases=cases
        )
        complain(f"Logged the run for the repo {repo} as {path}.")
    if report.failed or report.errors:
        raise typer.Exit(1)
