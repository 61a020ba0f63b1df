import json

import pytest


def case(name, value):
    return {
        "id": name,
        "description": "Numbers add.",
        "rules": ["EXPR-1"],
        "input": {"expression": "1 + 2"},
        "expect": {"value": value},
    }


@pytest.fixture
def suite(save):
    def write(name, *cases):
        save(f"{name}.json", {"suite": name, "version": 1, "cases": cases})

    return write


def test_each_outcome_is_reported(hornbook, suite, tmp_path, snapshot):
    suite("expressions", case("right", 3), case("wrong", 4), case("known", 4), case("mended", 3))
    suite("astrology", case("stars", 3))
    listed = "\ufeff# Why.\r\nexpressions/known  # Too.\r\n\r\nexpressions/mended\r\n"
    (tmp_path / "known.txt").write_bytes(listed.encode())
    ended = hornbook("conformance", "--dir", ".", "--known-failures", "known.txt")
    assert (ended.status, ended.err) == (1, "")
    assert ended.out == snapshot


def test_one_suite_can_be_chosen(hornbook, suite):
    suite("expressions", case("right", 3))
    suite("graph", case("wrong", 4))
    ended = hornbook("conformance", "expressions", "--dir", ".", "--json")
    report = json.loads(ended.out)
    assert (ended.status, report["version"], report["passed"]) == (0, 1, True)
    assert report["counts"]["passed"] == 1
    assert report["cases"] == [
        {
            "suite": "expressions",
            "id": "right",
            "description": "Numbers add.",
            "rules": ["EXPR-1"],
            "outcome": "passed",
            "problems": [],
        }
    ]


def test_a_run_of_no_case_says_why_it_fails(hornbook, suite):
    empty = hornbook("conformance", "--dir", ".")
    suite("astrology", case("stars", 3))
    unsupported = hornbook("conformance", "--dir", ".")
    assert (empty.status, empty.err) == (1, "No case ran: none was found.\n")
    assert (unsupported.status, unsupported.err) == (
        1,
        "No case ran: every suite is unsupported.\n",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grahp", "--dir", "."], "There is no suite `grahp`. Found: graph."),
        (["--dir", "gone"], "gone: No such file or directory."),
        (["--dir", "graph.json"], "graph.json: Not a directory."),
        (["--known-failures", "gone.txt"], "gone.txt: No such file or directory."),
    ],
)
def test_a_wrong_name_is_one_message(hornbook, suite, arguments, message):
    suite("graph", case("any", 1))
    ended = hornbook("conformance", *arguments)
    assert (ended.status, ended.out) == (1, "")
    (line,) = ended.err.splitlines()
    assert line.endswith(message)
