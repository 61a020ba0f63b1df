"""The fuzzer finds wrong ports, shrinks what it finds, and lets the kernel be."""

import json
import shlex
import sys
from dataclasses import replace
from functools import cache

import pytest

import hornbook_kernel
from hornbook._cli import main
from hornbook._conformance import program
from hornbook._conformance.cases import HOST_SUITES, read_folder
from hornbook._conformance.fuzzing.search import fuzz_port
from hornbook._conformance.runner import run_cases
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.operations.table import SUITES
from tests.ports import reworded
from tests.ports.wrong import MISTAKES, Mistake, command


@cache
def cases(suite=None):
    ports = [case for case in read_folder(None)[0] if case.suite not in HOST_SUITES]
    return [case for case in ports if suite in (None, case.suite)]


def test_a_sound_port_with_its_own_words_agrees_in_every_suite():
    with program.Program(reworded.COMMAND, timeout=60) as port:
        found = fuzz_port(cases(), port, 800, 1, lambda: None)

    assert [each.problems for each in found.findings] == []
    assert (found.compared.keys(), found.compared.total()) == ({*SUITES, "protocol"}, 800)


@pytest.mark.parametrize("suite", [*SUITES, "protocol"])
def test_no_suite_lets_an_empty_result_pass(suite):
    found = fuzz_port(cases(suite), lambda _: '{"result": {}}', 20, 1, lambda: None, 1)

    assert [each.case.suite for each in found.findings] == [suite]


def test_one_cause_is_told_once_with_only_the_field_that_differs():
    def overcounts(given, result):
        return result | {"metrics": result["metrics"] | {"turns": -1}}

    port = Mistake("measures", "", after=overcounts)

    [finding] = fuzz_port(cases("measures"), port, 40, 1, lambda: None).findings

    assert finding.inputs > 20
    assert finding.case.expect["metrics"].keys() == {"turns"}
    assert (finding.case.expect.keys(), len(finding.problems)) == ({"metrics"}, 1)


def test_two_causes_in_expressions_are_told_apart():
    def confused(line):
        return hornbook_kernel.call(line.replace("first(", "last(").replace("upper(", "lower("))

    found = fuzz_port(cases("expressions"), confused, 1000, 1, lambda: None).findings

    assert sorted(sorted(each.cause.operations) for each in found) == [["first"], ["upper"]]


@pytest.mark.parametrize("name", MISTAKES)
def test_a_wrong_port_is_caught_with_cases_that_the_kernel_passes(name):
    port = MISTAKES[name]

    findings = fuzz_port(cases(port.suite), port, 1500, 1, lambda: None, most_findings=1).findings
    found = [each.case for each in findings]

    assert {result.outcome for result in run_cases(found, port).cases} == {"failed"}
    assert run_cases(found, hornbook_kernel.call).passed


def test_a_disagreement_is_shrunk_to_its_cause():
    def rounds_nothing(line):
        return hornbook_kernel.call(line.replace("round(", "number("))

    found = fuzz_port(cases("expressions"), rounds_nothing, 1500, 1, lambda: None).findings

    assert min(len(json.dumps(each.case.input)) for each in found) <= len(
        '{"expression": "round(2.5)"}'
    )


def test_the_command_prints_cases_that_are_ready_and_the_same_for_a_seed(capsys, tmp_path):
    port = ["--impl", command("searches-for-pass")]
    line = ["conformance", *port, "--level", "verdicts", "--fuzz", "6", "--seed", "3"]

    assert main(line) == 1
    printed = capsys.readouterr().out
    assert (main(line), capsys.readouterr().out) == (1, printed)
    found = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    (tmp_path / "found.json").write_text(
        json.dumps({"suite": "vetting", "version": 1, "cases": found})
    )
    assert [main(["conformance", "--dir", str(tmp_path), *who]) for who in ([], port)] == [0, 1]


def crashing_on(word):
    """A port that exits on any request that has the word."""
    source = (
        "import sys, hornbook_kernel\n"
        f"for line in sys.stdin: print(sys.exit(3) if {word!r} in line"
        " else hornbook_kernel.call(line), flush=True)"
    )
    return shlex.join([sys.executable, "-c", source])


def test_a_port_that_is_given_up_on_is_blamed_only_for_what_it_was_asked(monkeypatch):
    monkeypatch.setattr(program, "_MOST_BREAKDOWNS", 4)

    with program.Program(crashing_on("round")) as port:
        found = fuzz_port(cases("expressions"), port, 1500, 1, lambda: None)

    assert found.abandoned == {"expressions"}
    assert {each.problems for each in found.findings} == {("The program exited with status 3.",)}
    assert all("round" in json.dumps(each.case.input) for each in found.findings)


def test_a_line_that_is_answered_twice_is_blamed_and_no_later_input_is():
    source = (
        "import sys, hornbook_kernel\n"
        "for line in sys.stdin:\n"
        "  for _ in range(2 - line.isascii()): print(hornbook_kernel.call(line), flush=True)"
    )

    with program.Program(shlex.join([sys.executable, "-c", source]), timeout=60) as port:
        found = fuzz_port(cases("protocol") + cases("judge"), port, 1500, 1, lambda: None).findings

    assert found
    assert not any(each.case.input.get("line", "").isascii() for each in found)


def test_cases_from_which_nothing_grows_are_refused():
    barren = replace(cases("graph")[0], suite="vetting", input={})

    with pytest.raises(HornbookError, match="an input that can be varied"):
        fuzz_port([barren], hornbook_kernel.call, 1, 1, lambda: None)


@pytest.mark.parametrize("flags", ["--require verdicts", "--html page.html", "--impl another"])
def test_a_flag_that_fuzzing_would_ignore_is_refused(capsys, flags):
    assert main(["conformance", "--impl", "port", "--fuzz", "1", *flags.split()]) == 1
    assert "It takes one --impl" in capsys.readouterr().err
