"""The fuzzer finds wrong ports, shrinks what it finds, and lets the kernel be."""

import json
from functools import cache

import pytest

import hornbook_kernel
from hornbook.cli import main
from hornbook.conformance.cases import read_folder
from hornbook.conformance.runner import run_cases
from hornbook.fuzzing.hunt import hunt
from hornbook.fuzzing.meaning import MEANING
from tests.ports.wrong import MISTAKES, command


@cache
def cases(suite=None):
    return [case for case in read_folder(None)[0] if suite in (None, case.suite)]


def test_the_kernel_agrees_with_itself_in_every_suite():
    found = hunt(cases(), hornbook_kernel.call, 400, 1, lambda: None)

    assert (found.findings, dict(found.compared)) == ({}, dict.fromkeys(MEANING, 50))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_wrong_port_is_caught_with_cases_that_the_kernel_passes(name):
    port = MISTAKES[name]

    findings = hunt(cases(port.suite), port, 1500, 1, lambda: None, most_findings=2).findings
    found = [each.case for each in findings.values()]

    assert {result.outcome for result in run_cases(found, port).cases} == {"failed"}
    assert run_cases(found, hornbook_kernel.call).passed


def test_a_disagreement_is_shrunk_to_its_cause():
    def rounds_nothing(line):
        return hornbook_kernel.call(line.replace("round(", "number("))

    found = hunt(cases("expressions"), rounds_nothing, 1500, 1, lambda: None).findings.values()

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
