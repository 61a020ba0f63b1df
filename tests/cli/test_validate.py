import json
import subprocess
import sys
from pathlib import Path


def agent(*steps):
    graph = {"entry": steps[0]["id"], "nodes": list(steps)}
    return {"format": "viable.agent", "format_version": 1, "name": "Tutor", "graph": graph}


def test_a_valid_file_is_one_line_with_its_kind(hornbook, save):
    ended = hornbook("validate", save("a.json", {}))
    assert vars(ended) == {"status": 0, "out": "a.json: valid teaching\n", "err": ""}


def test_every_file_is_checked_whatever_became_of_the_others(hornbook, save, tmp_path):
    (tmp_path / "cut.json").write_text('{"goal": ')
    files = ["gone.json", "cut.json", save("bad.json", {"colour\x1b[2J": 1}), save("ok.json", {})]
    ended = hornbook("validate", *files)
    assert (ended.status, ended.out) == (1, "ok.json: valid teaching\n")
    gone, cut, heading, error, *_ = ended.err.splitlines()
    assert gone == "gone.json: No such file or directory."
    assert cut.startswith("cut.json: This is not JSON")
    assert heading == "bad.json: not a valid teaching"
    assert error.startswith("  $.colour\\u001b[2J: ")


def test_a_warning_is_shown_and_does_not_fail(hornbook, save):
    document = agent({"id": "reply", "type": "output", "config": {"text": "{{ 1 + }}"}})
    ended = hornbook("validate", save("a.json", document))
    assert (ended.status, ended.out) == (0, "a.json: valid agent\n")
    assert ended.err.startswith("  warning: $.graph: Step `reply`")


def test_a_file_that_fails_as_teaching_by_default_is_told_so(hornbook, save):
    file = save("other.json", {"colour": "red"})
    assert "No other kind was recognised" in hornbook("validate", file).err
    assert "recognised" not in hornbook("validate", file, "--kind", "teaching").err


def test_a_given_kind_wins(hornbook, save):
    ended = hornbook("validate", save("a.json", {}), "--kind", "agent")
    assert ended.status == 1
    assert ended.err.startswith("a.json: not a valid agent\n")


def test_an_unknown_kind_is_said_once(hornbook, save):
    ended = hornbook("validate", save("a.json", {}), "a.json", "--kind", "lesson")
    assert (ended.status, ended.out) == (1, "")
    (message,) = ended.err.splitlines()
    assert "lesson" in message
    assert "course-package" in message


def test_json_has_an_entry_for_each_file(hornbook, save):
    ended = hornbook("validate", "--json", save("a.json", {}), save("b.json", {"x": 1}), "c.json")
    good, bad, gone = json.loads(ended.out)
    assert ended.status == 1
    assert good == {
        "file": "a.json",
        "kind": "teaching",
        "valid": True,
        "errors": [],
        "warnings": [],
    }
    assert [error["path"] for error in bad["errors"]] == ["$.x"]
    assert (gone["valid"], gone["error"]["code"]) == (False, "file_unreadable")


def test_the_test_cases_that_init_writes_are_valid(hornbook):
    hornbook("init")
    ended = hornbook("validate", "cases.json")
    assert vars(ended) == {"status": 0, "out": "cases.json: valid agent-tests\n", "err": ""}


def test_a_bad_test_case_is_named_by_its_number(hornbook, save):
    ended = hornbook("validate", save("a.json", {"cases": [{"name": "One", "message": "Hi"}]}))
    heading, error = ended.err.splitlines()
    assert (ended.status, heading) == (1, "a.json: not a valid agent-tests")
    assert error.startswith("  $.cases: Case 1: ")
    assert "rubric" in error


def test_files_alone_are_validated_without_the_parser_and_with_the_same_result(hornbook, save):
    files = [save("good.json", {"help": "hint"}), save("bad.json", {"help": "everything"})]
    script = "import sys, hornbook._cli as cli; print(cli.main(), 'typer' in sys.modules)"

    alone, parsed = (
        subprocess.run(
            [sys.executable, "-c", script, "validate", *words], capture_output=True, text=True
        )
        for words in (files, ["--", *files])
    )

    assert alone.stdout == "good.json: valid teaching\n1 False\n"
    assert parsed.stdout == "good.json: valid teaching\n1 True\n"
    assert alone.stderr == parsed.stderr
    assert alone.stderr.startswith("bad.json: not a valid teaching")


def test_validating_a_course_loads_no_reader_of_messages():
    course = Path(__file__).parents[2] / "examples" / "fractions-practice.json"
    script = "import sys, hornbook._cli as cli; cli.main(); print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script, "validate", course], text=True)

    assert "hornbook_kernel.steps.vetting" in loaded.split()
    assert {"hornbook_kernel.answers", "hornbook_kernel.teaching.moments"}.isdisjoint(
        loaded.split()
    )
