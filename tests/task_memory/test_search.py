"""Evaluation and search on the bundled fixtures and on a user's, and using the winner."""

import json
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from hornbook._task_memory.benchmarks import bundled
from hornbook_kernel.task_memory.scalars import Route
from tests.task_memory.samples import DATA, REQUEST, TIME, artifact, memory, stored

RUN = {"runId": "r", "referenceTime": TIME}


def fixture(name, split, prompt="Repair the export", route="implement"):
    repo = {"id": "algebra", "maturity": "new"}
    return dict(id=name, title=name, prompt=prompt, route=route, split=split, repo=repo)  # noqa: C408


@pytest.fixture
def own(save):
    return "--fixtures", save("own.json", [fixture("t", "train"), fixture("h", "held-out")])


def test_the_bundled_fixtures_have_every_route_in_each_split_and_no_hints():
    fixtures = bundled("benchmarks")["fixtures"]
    assert Counter(each["split"] for each in fixtures) == {"train": 24, "held-out": 12}
    assert len({(each["split"], each["route"]) for each in fixtures}) == 2 * len(get_args(Route))
    assert len({each["prompt"] for each in fixtures}) == len(fixtures)
    assert not any(each["routeHints"] for each in fixtures)


def test_every_mutation_changes_some_packet_and_the_winner_holds_up(ask):
    result = ask("run-candidate-search", RUN, "--sample-history")
    candidates = result["search"]["candidates"]
    packets = {
        json.dumps([trace["packet"] | {"id": ""} for trace in candidate["fixtures"]])
        for candidate in candidates
    }
    assert len(packets) == len(candidates) == 16
    assert result["search"]["winner"]["candidateId"] == "combined"
    assert result["heldOut"]["comparison"]["scoreDelta"] > 0


def test_evaluation_is_repeatable_and_the_sample_history_keeps_its_age(ask):
    first, later = (
        ask("evaluate-packet", {"referenceTime": time}, "--sample-history")["evaluation"]["summary"]
        for time in (TIME, "2031-01-01T00:00Z")
    )
    assert first == later
    assert 0 < first["retrievalOn"]["routeHitRate"] < 1
    assert first["comparison"]["packetCompletenessDelta"] > 0


def test_our_fixtures_go_to_the_busiest_repo_unless_one_is_named(ask):
    ask("log-artifact", artifact("theirs", repoId="art"))
    ask("log-artifact", artifact("ours"))
    ask("promote-memory", memory())
    for flags, selected in ((), ["ours"]), (("--repo", "art"), ["theirs"]):
        first = ask("evaluate-packet", {}, *flags)["evaluation"]["benchmarks"][0]
        assert first["withRetrieval"]["packet"]["selectedArtifactIds"] == selected


@pytest.mark.parametrize(
    "file",
    ["policy.json", "selection.json", "candidates/routing-route-from-task-type/candidate.json"],
)
def test_the_winner_is_used_through_any_of_its_files(ask, own, file):
    ask("run-candidate-search", RUN, *own)
    policy = ("--policy", DATA / "candidate-runs/r" / file)
    assert ask("prepare-session", REQUEST)["packet"]["suggestedRoute"] == "explore"
    assert ask("prepare-session", REQUEST, *policy)["packet"]["suggestedRoute"] == "implement"
    evaluation = ask("evaluate-packet", {}, *own, *policy)["evaluation"]
    assert evaluation["summary"]["retrievalOn"]["routeHitRate"] == 1


def test_a_mistyped_policy_names_its_file_and_key(loop, save):
    ran = loop("prepare-session", REQUEST, "--policy", save("p.json", {"routing": {"mode": 1}}))
    assert ran.err.startswith("error: prepare-session failed: p.json: `routing.mode` is not one of")


def test_a_fixture_whose_id_cannot_name_a_file_is_refused(loop, save):
    file = save("f.json", [fixture("../../x", "train"), fixture("h", "held-out")])
    ran = loop("run-candidate-search", RUN, "--fixtures", file)
    assert "f.json: `fixtures[0].id` names a file" in ran.err
    assert not DATA.exists()


def test_a_run_of_the_same_id_leaves_nothing_of_the_last(loop, own, save):
    def held_out():
        return sorted(path.parent.name for path in DATA.rglob("held-out"))

    loop("run-candidate-search", RUN, *own)
    assert held_out() == ["baseline", "routing-route-from-task-type"]
    others = [fixture("t", "train", route="explore"), fixture("h", "held-out")]
    again = loop("run-candidate-search", RUN, "--fixtures", save("others.json", others))
    assert again.err == "warning: replaced store/data/candidate-runs/r\n"
    assert held_out() == ["baseline"]
    assert [path.name for path in (DATA / "candidate-runs").iterdir()] == ["r"]
    assert json.loads(stored()["candidate-runs/r/run.json"])["candidateCount"] == 15


def test_a_run_that_cannot_be_put_in_place_leaves_the_last(loop, own, monkeypatch):
    loop("run-candidate-search", RUN, *own)
    before, rename, renamed = stored(), Path.rename, []

    def fail_the_second(source, target):
        renamed.append(source)
        if len(renamed) == 2:
            raise OSError(5, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_the_second)
    assert loop("run-candidate-search", {"runId": "r"}, *own).status == 1
    assert stored() == before
