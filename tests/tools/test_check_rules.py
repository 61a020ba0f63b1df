import json
from pathlib import Path

from hornbook._conformance.levels import all_levels
from tools.check_rules import case_faults, level_faults, rule_faults


def test_the_spec_and_the_cases_cover_each_other():
    assert list(rule_faults(Path(__file__).parents[2])) == []


def test_each_kind_of_gap_is_found(tmp_path):
    def suite(*cases):
        return json.dumps({"suite": "run", "version": 1, "cases": cases})

    files = {
        "spec/a.md": "**A-1** Shown, unlike **A-9**.\n\n**A-2** Not shown.\n",
        "spec/b.md": "**A-1** Again.\n",
        "conformance/a.json": suite({"id": "x", "rules": ["A-1"]}, {"id": "bare"}),
        "conformance/b.json": suite({"id": "x", "rules": ["A-1", "A-9"]}),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(rule_faults(tmp_path)) == [
        "Rule A-1 is stated 2 times.",
        "Rule A-2 has no case.",
        "Case run/x appears 2 times.",
        "Case run/bare names no rule.",
        "Case run/x names A-9, which is not a rule.",
    ]


def test_each_level_requires_what_it_claims_and_each_case_is_whole():
    project = Path(__file__).parents[2]

    assert list(level_faults(project, all_levels().values())) == []
    assert list(case_faults(project)) == []


def project_with(folder, *cases):
    (folder / "spec").mkdir()
    (folder / "spec/a.md").write_text("**EXPR-1** One.\n\n**EXPR-2** Two.\n")
    (folder / "conformance").mkdir()
    suite = {"suite": "expressions", "version": 1, "cases": cases}
    (folder / "conformance/a.json").write_text(json.dumps(suite))
    return folder


def test_a_rule_with_only_optional_cases_is_found(tmp_path):
    project = project_with(
        tmp_path,
        {"id": "a", "rules": ["EXPR-1"]},
        {"id": "b", "rules": ["EXPR-2"], "tags": ["wording"]},
    )

    assert list(level_faults(project, [all_levels()["expressions"]])) == [
        "The level expressions claims EXPR-2, and requires no case of it."
    ]


def test_each_kind_of_weak_case_is_found(tmp_path):
    def case(name, **changes):
        sound = {"id": name, "description": name, "origin": "spec", "expect": {"value": 1}}
        return sound | changes

    project = project_with(
        tmp_path,
        *(case(f"sum-{number}") for number in (1, 2, 3)),
        case("twin", description="sum-3"),
        case("unsourced", origin=None),
        case("any-error", expect={"error": True}),
        case("nothing", expect={"value": None, "excludes": ["key"]}),
    )

    assert [fault.split()[1] for fault in case_faults(project)] == [
        f"expressions/{name}"
        for name in ("sum-1", "sum-3", "twin", "unsourced", "any-error", "nothing")
    ]
