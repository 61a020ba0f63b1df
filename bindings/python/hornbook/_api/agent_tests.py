"""Agent tests: running them, drafting them, and holding their judge up against a person."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from hornbook._api.agents import AgentOptions, agent_start
from hornbook._api.arguments import refuse_path
from hornbook._api.documents import load
from hornbook._api.jobs import HostOptions, check_options, start_job
from hornbook._api.results import RunWarning, read_completed, warnings_of
from hornbook._driver import Job, drive, drive_async, finish
from hornbook._io.files import read_json
from hornbook._io.packages import Document
from hornbook.services import ComponentRequest, Components, Services
from hornbook_kernel.agent_tests import from_records
from hornbook_kernel.agent_tests.calibration import calibrate
from hornbook_kernel.agent_tests.cases import Case, read_cases, read_replies
from hornbook_kernel.events import CaseJudged, Event
from hornbook_kernel.values import Fields, Value, adopt, export
from hornbook_kernel.wording import Wording

Listed: TypeAlias = Document | Sequence[Mapping[str, Any]]
"""JSON data that may be a bare list, or the path of its file."""


class JudgeOptions(HostOptions, total=False):
    """These are the keywords of `judge_replies`. Name one judge: a model or a component."""

    judge_model: str | None
    """The model that rates each reply. It is called through the `judge` service, not `chat`."""
    judge_prompt: Mapping[str, Any] | None
    """A prompt for that model, as `{id, system, user, form}`, in place of the standard one."""
    judge_component: Document | None
    """The manifest of a component that rates each reply. Its slot must be `judge`.

    Because you chose it, it may start a program or call a private address.
    """
    concurrency: int | None
    """How many cases run at once. By default 4."""
    on_result: Callable[[dict[str, Any], int], None] | None
    """A function that is called as each case ends, with its result and the number of cases."""


class AgentTestOptions(AgentOptions, JudgeOptions, total=False):
    """These are the keywords of `run_agent_tests`. Name one judge: a model or a component."""

    system: str | None
    """The instructions for `model`, when you test a model alone and give no document."""


@dataclass(frozen=True)
class AgentTestReport:
    """The results of a run of agent tests.

    Each verdict is one judge's reading of one reply. It does not show what learners learn.
    """

    passed: int
    """How many cases passed."""
    failed: int
    """How many cases failed."""
    errors: int
    """How many cases have no verdict, because the agent or the judge failed."""
    warnings: list[RunWarning]
    """The problems that did not stop the tests."""
    results: list[dict[str, Any]] = field(repr=False)
    """Each case's `{name, reply, verdict, reason, tokens, review}`, in the order of the file."""
    cases: list[dict[str, Any]] = field(repr=False)
    """The cases as they were run, in the same order."""
    _json: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """Return the report as `hornbook test --json` prints it. `calibrate_judge` takes this."""
        return self._json


def run_agent_tests(
    document: Document | None,
    cases: Listed,
    *,
    overlap: bool = False,
    **options: Unpack[AgentTestOptions],
) -> AgentTestReport:
    """Send each test case to an agent, and have a judge rate the reply.

    `cases` is JSON data or the path of its file. To test a model with no agent around it, pass
    `None` as the document and name a `model`.
    """
    written = _data(cases)
    job = _test_job(document, written, options)
    for event in drive(job, overlap):
        _notify(event, options)
    return _report(job, read_cases, written)


async def run_agent_tests_async(
    document: Document | None, cases: Listed, **options: Unpack[AgentTestOptions]
) -> AgentTestReport:
    """Run agent tests from async code. See `run_agent_tests`."""
    written = _data(cases)
    job = _test_job(document, written, options)
    async with aclosing(drive_async(job)) as events:
        async for event in events:
            _notify(event, options)
    return _report(job, read_cases, written)


def judge_replies(cases: Listed, **options: Unpack[JudgeOptions]) -> AgentTestReport:
    """Have a judge rate replies that are already written. Each case brings its own `reply`."""
    check_options(options, JudgeOptions)
    written = _data(cases)
    host = {key: options.get(key) for key in HostOptions.__annotations__ if key != "services"}
    start = host | {"cases": written, "stored": True}
    job = _judged_job(start, options.get("services") or {}, options)
    for event in drive(job, overlap=False):
        _notify(event, options)
    return _report(job, read_replies, written)


def draft_tests(
    teaching: Mapping[str, Any],
    *,
    model: str,
    count: int = 8,
    section: str | None = None,
    **options: Unpack[HostOptions],
) -> dict[str, Any]:
    """Have a model draft test cases from teaching settings.

    The drafts are in the result's `cases`. Read them before you run them.
    """
    check_options(options, HostOptions)
    refuse_path("teaching", teaching)
    start = dict(options, job="draft_tests", teaching=teaching, model=model, count=count)
    start.pop("services", None)
    job = finish(start_job(start | {"section": section}, options.get("services")), overlap=False)
    return read_completed(job.machine, job)


def cases_from_records(
    records: Listed, *, teaching: Mapping[str, Any] | None = None, count: int = 10
) -> dict[str, Any]:
    """Make test cases from a list of learners' records. No model is called.

    The cases are in the result's `cases`. They hold learners' own words, so use them only as the
    learners' consent allows.
    """
    refuse_path("teaching", teaching)
    given = {"records": _data(records), "teaching": adopt(teaching), "count": adopt(count)}
    made: dict[str, Any] = export(from_records.cases_from_records(Fields(given), Wording()))
    return made


def calibrate_judge(results: Listed, labels: Document) -> dict[str, Any]:
    """Compare a judge's verdicts with a person's, and return their agreement and Cohen's kappa.

    `results` is what `AgentTestReport.to_json` returns. `labels` maps each case's name to `pass` or
    `fail`.
    """
    calibration: dict[str, Any] = export(calibrate(_data(results), _data(labels)))
    return calibration


def _data(given: Listed) -> Value:
    return read_json(given) if isinstance(given, str | os.PathLike) else adopt(given)


def _test_job(document: Document | None, cases: Value, options: AgentTestOptions) -> Job:
    check_options(options, AgentTestOptions)
    turn, host, services = agent_start(document, options)
    start = host | {"cases": cases, "turn": turn}
    if document is None:
        start["endpoint"] = {"model": options.get("model"), "system": options.get("system")}
    return _judged_job(start, services, options)


def _judged_job(start: dict[str, object], services: Services, options: JudgeOptions) -> Job:
    start = start | {key: options.get(key) for key in ("judge_model", "judge_prompt")}
    start |= {"job": "test", "concurrency": options.get("concurrency")}
    if (manifest := options.get("judge_component")) is not None:
        start["judge_component"] = load(manifest)
        services = services | {"component": _allow_judge_component(manifest, services)}
    return start_job(start, services)


def _allow_judge_component(
    manifest: Document, services: Services
) -> Callable[[ComponentRequest], Any]:
    """No step can hold a judge, so the agent's own components gain nothing from this."""
    for_steps = services.get("component") or Components()
    folder = Path(manifest).parent if isinstance(manifest, str | os.PathLike) else None

    def component(request: ComponentRequest) -> Any:
        is_judge = request.manifest["slot"] == "judge"
        return (Components(allow=[request.pin], folder=folder) if is_judge else for_steps)(request)

    return component


def _notify(event: Event, options: JudgeOptions) -> None:
    if isinstance(event, CaseJudged) and (on_result := options.get("on_result")):
        on_result(export(event.result), event.total)


def _report(job: Job, read: Callable[[Value], list[Case]], cases: Value) -> AgentTestReport:
    result = read_completed(job.machine, job)
    return AgentTestReport(
        **{key: result[key] for key in ("passed", "failed", "errors", "results")},
        warnings=warnings_of(result),
        cases=[export(case.to_json()) for case in read(cases)],
        _json=result,
    )
