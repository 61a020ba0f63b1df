"""`evaluate-packet`, `run-candidate-search` and `build-fixture-artifacts`: work on fixtures."""

from collections.abc import Mapping
from typing import Annotated

import typer

from hornbook._cli.loop import options
from hornbook._cli.options import AsJson

_Fixtures = Annotated[
    str | None,
    typer.Option(
        "--fixtures",
        metavar="FILE",
        help="Your own fixtures (sample tasks), in place of Hornbook's.",
    ),
]
_Repo = Annotated[
    str | None,
    typer.Option(
        "--repo",
        metavar="ID",
        help="Run every fixture against this repo. By default Hornbook's use the one with most "
        "records.",
    ),
]
_SampleHistory = Annotated[
    bool,
    typer.Option(
        "--sample-history", help="Also rank the sample records that come with Hornbook's fixtures."
    ),
]


def evaluate_packet(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    policy: options.PolicyFile = None,
    fixtures: _Fixtures = None,
    repo: _Repo = None,
    sample_history: _SampleHistory = False,
    as_json: AsJson = False,
) -> None:
    """Compare the packets that are made with the stored records and without them.

    The input is optional, and may give referenceTime, maxMemories and maxArtifacts.
    """
    from hornbook._task_memory import benchmarks, store
    from hornbook_kernel.task_memory.evaluation import Conditions, evaluate
    from hornbook_kernel.task_memory.shapes import read

    given = {} if text is None and file is None else options.read_input(text, file)
    conditions, opened = read(Conditions, _timed(given)), store.Store(data_root)
    sample_at = conditions["referenceTime"] if sample_history else None
    chosen, history = benchmarks.gather(opened, fixtures, repo, sample_at)
    evaluation = evaluate(chosen, history, options.read_policy(policy), conditions)
    options.report(
        as_json,
        {"evaluation": evaluation, "warnings": opened.warnings},
        [f"Evaluated {len(chosen)} benchmark packet(s)", options.one_line(evaluation)],
        opened.warnings,
    )


def run_candidate_search(
    data_root: options.DataRoot,
    text: options.Input = None,
    file: options.InputFile = None,
    fixtures: _Fixtures = None,
    repo: _Repo = None,
    sample_history: _SampleHistory = False,
    as_json: AsJson = False,
) -> None:
    """Search for the best policy for ranking records, and test it on held-out fixtures."""
    from hornbook._task_memory import benchmarks, search_runs, store
    from hornbook_kernel.task_memory import layout, search, shapes

    request = shapes.read(search.SearchRequest, _timed(options.read_input(text, file)))
    place, opened = layout.run_place(request), store.Store(data_root)
    sample_at = request["referenceTime"] if sample_history else None
    found, held_out = search.search(request, *benchmarks.gather(opened, fixtures, repo, sample_at))
    options.report_replaced(search_runs.file_run(opened, place, found, held_out))
    paths = {
        "selection": opened.path((*place, search_runs.SELECTION)),
        "policy": opened.path((*place, search_runs.POLICY)),
    }
    winner, versus = found["winner"], held_out["comparison"]
    options.report(
        as_json,
        {"search": found, "heldOut": held_out, "warnings": opened.warnings, "paths": paths},
        [
            f"Candidate search run {found['runId']}",
            f"Winner: {winner['candidateId']} (score {winner['summary']['score']:g})",
            f"Train fixtures: {found['trainFixtureCount']}",
            f"Held-out fixtures: {found['heldOutFixtureCount']}",
            f"Held-out score: {held_out['summary']['score']:g}",
            f"Selection: {paths['selection']}",
            f"Baseline held-out score: {held_out['baseline']['summary']['score']:g} (the winner "
            f"is better on {versus['better']}, worse on {versus['worse']})",
            f"Policy: {paths['policy']}",
        ],
        opened.warnings,
    )


def build_fixture_artifacts(
    out: Annotated[
        str, typer.Option(metavar="FOLDER", help="The folder to write.")
    ] = "docs/generated",
    as_json: AsJson = False,
) -> None:
    """Write Hornbook's sample tasks (fixtures) and their schemas to a folder."""
    from hornbook._io.folders import write_folder
    from hornbook._task_memory.generated import generated_files

    files = dict(generated_files())
    write_folder(out, files)
    options.report(as_json, {"files": [*files]}, ["Wrote files:", *(f"- {name}" for name in files)])


def _timed(given: Mapping[str, object]) -> Mapping[str, object]:
    from hornbook._io.clock import now
    from hornbook_kernel.values import iso_time

    return {"referenceTime": iso_time(now()), **given}
