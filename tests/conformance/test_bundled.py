"""The suites that Hornbook ships: their levels, their edition, and the mistakes they catch."""

import json
import re

import pytest

from hornbook._conformance.cases import BUNDLED_SUITES, read_folder
from hornbook._conformance.levels import all_levels
from hornbook._conformance.rules import BUNDLED_SPEC, read_rules
from hornbook._conformance.runner import run_cases
from tests.ports.wrong import MISTAKES

VIABLE_SUITES = ("formats", "graph", "expressions", "teaching", "vetting", "measures", "xapi")


@pytest.fixture(scope="module")
def cases():
    return read_folder(None)[0]


@pytest.mark.parametrize("name", MISTAKES)
def test_a_wrong_port_fails_a_required_case_of_the_rule_that_it_breaks(cases, name):
    mistake, full = MISTAKES[name], all_levels()["full"]
    chosen = [case for case in cases if mistake.rule in case.rules and full.requires(case)]
    report = run_cases(chosen, mistake)
    problems = [problem for case in report.cases for problem in case.problems]
    assert any(": expected " in problem for problem in problems)


def test_every_case_is_in_a_level_and_every_level_has_cases(cases):
    highest = [all_levels()[name] for name in ("full", "server", "gateway")]
    assert [case.name for case in cases if sum(lv.covers(case) for lv in highest) != 1] == []
    assert all(any(map(level.requires, cases)) for level in all_levels().values())


def test_every_tag_is_optional_and_no_level_requires_a_tagged_case(cases):
    tagged = [case for case in cases if case.tags]
    assert tagged
    assert [c.name for c in tagged if any(lv.requires(c) for lv in all_levels().values())] == []


def test_the_small_levels_ask_for_no_more_than_they_say(cases):
    def inputs(level):
        return [case.input for case in cases if all_levels()[level].requires(case)]

    assert all("reviewer" in given or "reply" in given for given in inputs("verdicts") if given)
    assert not any("graph" in given or "document" in given for given in inputs("vetting"))


def test_the_chapter_on_levels_has_the_levels_of_the_data():
    chapter = (BUNDLED_SPEC / "levels.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|[^|\n]+\|([^|\n]+)\|[^|\n]+\|$", chapter, re.MULTILINE)
    assert [(name, re.findall(r"\w+", lower)) for name, lower in rows] == [
        (level.name, [lower.name for lower in level.includes]) for level in all_levels().values()
    ]


def test_viables_runner_can_read_the_suites_that_it_knows(cases):
    """It needs version 1, leaves out cases by `only`, and searches no text but the result's."""
    for path in BUNDLED_SUITES.glob("*.json"):
        file = json.loads(path.read_bytes().decode("utf-8"))
        assert (file["version"], set(file)) == (1, {"suite", "version", "cases"}), path.name
        assert not any("only" in case for case in file["cases"]), path.name
    known = [case for case in cases if case.suite in VIABLE_SUITES]
    assert {case.suite for case in known} == set(VIABLE_SUITES)
    assert [case.name for case in known if case.expect.keys() & {"requests", "turns"}] == []


A = {"id": "a", "input": {"x": 1, "y": 2}, "expect": {"p": 1, "q": 2}}
B = {"id": "b"}


@pytest.fixture
def hash_of(tmp_path_factory):
    def hashed(*files, **layout):
        folder = tmp_path_factory.mktemp("suites")
        for number, held in enumerate(files):
            text = json.dumps({"suite": "run", "version": 1, "cases": held}, **layout)
            (folder / f"{number}.json").write_text(text, newline="\r\n")
        return read_folder(folder)[1].hash

    return hashed


def test_the_hash_ignores_how_cases_are_laid_out(hash_of):
    reordered = {"expect": {"q": 2, "p": 1}, "input": A["input"], "id": "a"}
    assert hash_of([A, B]) == hash_of([B], [reordered], indent=4)


@pytest.mark.parametrize(
    "change",
    [
        {"id": "c"},
        {"description": "So."},
        {"rules": ["A-1"]},
        {"tags": ["wording"]},
        {"input": {"y": 2, "x": 1}},
        {"input": {"x": 1.0, "y": 2}},
        {"expect": {"p": 1}},
        {"present": [["p"]]},
        {"compare": [{"at": ["p"], "same": [{"x": 2}]}]},
        {"session": [{"line": "", "expect": {}}]},
        {"expect": A["expect"] | {"excludes": ["key"]}},
    ],
)
def test_the_hash_changes_with_a_case(hash_of, change):
    assert hash_of([A]) != hash_of([A | change])


def test_a_rule_runs_to_the_next_rule_or_heading(tmp_path):
    first = "One, unlike **A-9**.\n\n| a |\n\n```sh\n# Not a heading\n```"
    (tmp_path / "a.md").write_text(f"# A\n\n**A-1** {first}\n\n**A-2** Two.\n\n## B\n\nProse.")
    assert list(read_rules(tmp_path)) == [("A-1", first), ("A-2", "Two.")]


def test_each_promise_is_claimed_by_the_level_that_the_chapter_names():
    chapter = (BUNDLED_SPEC / "levels.md").read_text("utf-8")
    rows = re.findall(r"^\| [A-Z][^|]+ \| `(\w+)` \| ([A-Z\d, -]+) \|$", chapter, re.MULTILINE)
    promised = [(level, rule) for level, rules in rows for rule in rules.split(", ")]

    assert {rule for _, rule in promised} <= dict(read_rules(BUNDLED_SPEC)).keys()
    assert len(rows) > 10
    assert [(lv, rule) for lv, rule in promised if not all_levels()[lv].claims_rule(rule)] == []
