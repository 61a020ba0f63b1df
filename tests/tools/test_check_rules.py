import json
from pathlib import Path

from tools.check_rules import rule_faults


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
