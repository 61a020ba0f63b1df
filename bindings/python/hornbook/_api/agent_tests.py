"""Agent tests: running them, drafting them, and holding their judge up against a person."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from hornbook._api.agents import AgentOptions, agent_start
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
    """The keywords of `judge_replies`. Name one judge: a model or a component."""

    judge_model: str | None
    """Called through the `judge` service, which is apart from the agent's `chat`."""
    judge_prompt: Mapping[str, Any] | None
    """That model's prompt in place of the standard one: `{id, system, user, form}`."""
    judge_component: Document | None
    """A manifest of the slot `judge`. You chose it, so it is trusted."""
    concurrency: int | None
    """How many cases run at once. By default 4."""
    on_result: Callable[[dict[str, Any], int], None] | None
    """Given each result as it comes, and the number of cases."""


class AgentTestOptions(AgentOptions, JudgeOptions, total=False):
    """The keywords of `run_agent_tests`. Name one judge: a model or a component."""

    system: str | None
    """With no document, the instructions of the bare `model` that is tested."""


@dataclass(frozen=True)
class AgentTestReport:
    """Each verdict is one judge's reading of one reply, and says nothing of learning."""

    passed: int
    failed: int
    errors: int
    warnings: list[RunWarning]
    results: list[dict[str, Any]] = field(repr=False)
    """`{name, reply, verdict, reason, tokens, review}` for each case, in the file's order."""
    cases: list[dict[str, Any]] = field(repr=False)
    """The cases as they were run, in the same order."""
    _json: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """The result, as `hornbook test --json` prints it and `calibrate_judge` takes it."""
        return self._json


def run_agent_tests(
    document: Document | None,
    cases: Listed,
    *,
    overlap: bool = False,
    **options: Unpack[AgentTestOptions],
) -> AgentTestReport:
    """Put each case to an agent, or with no document to a bare model, and have its reply judged."""
    written = _data(cases)
    job = _test_job(document, written, options)
    for event in drive(job, overlap):
        _notify(event, options)
    return _report(job, read_cases, written)


async def run_agent_tests_async(
    document: Document | None, cases: Listed, **options: Unpack[AgentTestOptions]
) -> AgentTestReport:
    """`run_agent_tests`, to await."""
    written = _data(cases)
    job = _test_job(document, written, options)
    async with aclosing(drive_async(job)) as events:
        async for event in events:
            _notify(event, options)
    return _report(job, read_cases, written)


def judge_replies(cases: Listed, **options: Unpack[JudgeOptions]) -> AgentTestReport:
    """Have the `reply` that each case comes with judged. No agent runs."""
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
    """Have a model draft `cases` from teaching settings. Read them before you run them."""
    check_options(options, HostOptions)
    start = dict(options, job="draft_tests", teaching=teaching, model=model, count=count)
    start.pop("services", None)
    job = finish(start_job(start | {"section": section}, options.get("services")), overlap=False)
    return read_completed(job.machine, job)


def cases_from_records(
    records: Listed, *, teaching: Mapping[str, Any] | None = None, count: int = 10
) -> dict[str, Any]:
    """`cases` made from a list of learners' records, with no model. They hold learners' words."""
    given = {"records": _data(records), "teaching": adopt(teaching), "count": adopt(count)}
    made: dict[str, Any] = export(from_records.cases_from_records(Fields(given), Wording()))
    return made


def calibrate_judge(results: Listed, labels: Document) -> dict[str, Any]:
    """Compare a test run's verdicts with a person's labels: agreement and Cohen's kappa."""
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
