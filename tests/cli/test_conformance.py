import json
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from hornbook._conformance import export
from hornbook._conformance.cases import read_folder
from hornbook._conformance.levels import all_levels
from tests.ports import reworded, unruly, wrong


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


def test_a_tag_that_skips_no_case_is_named(hornbook):
    warned = hornbook("conformance", "--rule", "VET-16", "--skip-tag", "wordng")
    assert (warned.status, "no case has the tag `wordng`" in warned.err) == (0, True)
    assert hornbook("conformance", "--rule", "VET-16", "--skip-tag", "wording").err == ""


def test_a_run_of_no_case_says_why_it_fails(hornbook, suite):
    empty = hornbook("conformance", "--dir", ".")
    suite("astrology", case("stars", 3))
    unsupported = hornbook("conformance", "--dir", ".")
    assert (empty.status, empty.err) == (
        1,
        "No case ran: none was found. Suite files must be in the folder itself, "
        "and a name, rule or tag must match in its capitals too.\n",
    )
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
        (["--impl", "./gone"], "Cannot start `./gone`: No such file or directory."),
        (["--impl", "port 'a"], "Cannot read the command `port 'a`: No closing quotation."),
        (["--impl", " "], "The command to test is empty."),
        (["--require", "most"], f"The levels: {', '.join(all_levels())}."),
        (["--dir", ".", "--require", "verdicts"], "own suites, and this folder differs."),
        (["--export", "."], ".: The folder must be new or empty."),
        (["--export", "graph.json"], "graph.json: Not a directory."),
    ],
)
def test_a_wrong_name_is_one_message(hornbook, suite, arguments, message):
    suite("graph", case("any", 1))
    ended = hornbook("conformance", *arguments)
    assert (ended.status, ended.out) == (1, "")
    (line,) = ended.err.splitlines()
    assert line.endswith(message)


def outcomes(ended):
    return {f"{c['suite']}/{c['id']}": c["outcome"] for c in json.loads(ended.out)["cases"]}


@pytest.fixture
def mixed(suite):
    """Two cases that the level `expressions` requires, and two that it does not."""
    tagged = case("worded", 3) | {"tags": ["wording"], "rules": ["TPL-1"]}
    suite("expressions", case("add-one", 3), case("add-two", 3), tagged)
    suite("astrology", case("stars", 3))


@pytest.mark.parametrize(
    ("flags", "status", "expected"),
    [
        ("--only */add-*", 0, "passed passed - -"),
        ("--only astrology --only */worded", 0, "- - passed unsupported"),
        ("--only expressions --skip *-two", 0, "passed skipped passed -"),
        ("--tag wording", 0, "- - passed -"),
        ("--rule TPL-*", 0, "- - passed -"),
        ("--level expressions", 0, "passed passed - -"),
        ("--only nothing", 1, "- - - -"),
        ("--skip *", 1, "skipped skipped skipped skipped"),
    ],
)
def test_cases_are_chosen_skipped_and_required(hornbook, mixed, flags, status, expected):
    ended = hornbook("conformance", "--dir", ".", "--json", *flags.split())
    names = ["expressions/add-one", "expressions/add-two", "expressions/worded", "astrology/stars"]
    assert (ended.status, " ".join(outcomes(ended).get(n, "-") for n in names)) == (
        status,
        expected,
    )


def test_a_level_is_reached_only_by_running_all_of_it(hornbook):
    def level(*flags):
        return json.loads(hornbook("conformance", "protocol", "--json", *flags).out)["levels"][0]

    whole = level()
    assert whole == {"name": "protocol", "reached": True} | dict.fromkeys(
        ("passed", "required"), whole["required"]
    )
    assert level("--only", "*/describe") == whole | {"passed": 1, "reached": False}


def test_other_cases_than_ours_reach_no_level(hornbook, mixed, tmp_path):
    (tmp_path / "VERSION").write_text(read_folder(None)[1].version)

    ended = hornbook("conformance", "--dir", ".", "--json", "--claim", "claim.out")

    assert json.loads(ended.out)["levels"] == []
    assert (ended.status, ended.err) == (1, "No level was reached, so there is nothing to claim.\n")
    assert not (tmp_path / "claim.out").exists()


UNSUPPORTING = """for _ in open(0): print('{"error": {"code": "unknown_operation"}}', flush=True)"""


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--impl", shlex.join([sys.executable, "-c", UNSUPPORTING])], "is unsupported"),
        (["--impl", "false", "--known-failures", "known.txt"], "is a known failure"),
        (["--skip", "*/describe"], "was skipped"),
        (["--only", "*/id-*"], "was skipped"),
    ],
)
def test_a_required_case_has_no_excuse(hornbook, tmp_path, flags, reason):
    (tmp_path / "known.txt").write_text("protocol/describe")

    ended = hornbook("conformance", "--level", "protocol", "--require", "protocol", *flags)

    assert ended.status == 1
    assert f"The level `protocol` requires this case, and it {reason}." in ended.out


def test_an_optional_case_fails_the_run_only_when_its_tag_is_chosen(hornbook, suite):
    suite("expressions", case("right", 3), case("worded", 4) | {"tags": ["wording"]})

    plain = hornbook("conformance", "--dir", ".")
    chosen = hornbook("conformance", "--dir", ".", "--tag", "wording")

    assert (plain.status, "FAIL" in plain.out) == (0, False)
    assert "1 that no level requires: 1 failed but optional" in plain.out
    assert (chosen.status, "FAIL expressions/worded" in chosen.out) == (1, True)


def test_a_claim_and_its_badge_give_the_highest_levels_and_the_edition(hornbook, tmp_path):
    flags = ["--level", "verdicts", "--level", "teaching", "--claim", "c.json", "--badge", "b.svg"]

    assert hornbook("conformance", *flags).status == 0

    claim, edition = json.loads((tmp_path / "c.json").read_bytes()), read_folder(None)[1]
    assert claim["levels"] == ["verdicts", "teaching"]
    assert claim["suites"] == {"version": edition.version, "hash": edition.hash}
    badge = ElementTree.parse(tmp_path / "b.svg").getroot()
    assert badge.get("aria-label") == f"hornbook: verdicts, teaching {edition}"


def test_every_case_passes_through_the_kernel_command(hornbook, program):
    command = shlex.join([*program, "kernel"])
    ended = hornbook("conformance", "--impl", command, "--require", "full", "--timeout", 120)
    assert ended.status == 0, ended.out
    of_ports = [name for name in all_levels() if name not in ("server", "gateway")]
    assert f"Levels reached: {', '.join(of_ports)}\n" in ended.out


def test_a_sound_port_in_other_words_reaches_every_level(hornbook):
    ended = hornbook(
        "conformance", "--impl", reworded.COMMAND, "--require", "full", "--timeout", 120
    )

    assert ended.status == 0, ended.out
    assert "failed but optional" in ended.out


def test_every_report_sets_two_ports_side_by_side(hornbook, program, tmp_path):
    right, mistaken = shlex.join([*program, "kernel"]), wrong.command("searches-for-pass")
    flags = ["--level", "verdicts", "--json", "--junit", "out.xml", "--html", "out.html"]
    ended = hornbook("conformance", "--impl", right, "--impl", mistaken, *flags)
    reports = json.loads(ended.out)["reports"]
    assert ended.status == 1
    assert [(r["implementation"], r["passed"]) for r in reports] == [
        (right, True),
        (mistaken, False),
    ]
    failed = [case for case in reports[1]["cases"] if case["outcome"] == "failed"]
    assert all("reviewer" in case["input"] for case in failed)
    rule, edition = reports[1]["rules"]["VET-16"], read_folder(None)[1]
    assert reports[1]["suites"] == {"version": edition.version, "hash": edition.hash}

    junit = ElementTree.parse(tmp_path / "out.xml")
    assert [part.get("failures") for part in junit.iter("testsuite")] == [
        "0",
        "0",
        "0",
        str(len(failed)),
    ]
    assert junit.find(".//property").get("value") == str(edition)
    assert rule.splitlines()[0] in junit.find(".//failure").text

    page = BeautifulSoup((tmp_path / "out.html").read_bytes(), "lxml")
    assert [head.text for head in page.select("#cases thead th")] == ["Case", right, mistaken]
    assert len(page.select("#cases tbody")) == len(failed)
    assert page.select_one("#VET-16 pre").text == rule
    assert edition.hash in page.text


def test_a_ports_words_stay_text_on_the_page(hornbook, suite, tmp_path):
    suite("expressions", case("<script>", "<script>\ud800"))
    assert hornbook("conformance", "--dir", ".", "--html", "out.html").status == 1
    page = BeautifulSoup((tmp_path / "out.html").read_bytes(), "lxml")
    assert (page.find("script"), page.text.count("<script>")) == (None, 2)


def test_the_run_goes_on_after_a_port_exits(hornbook, suite):
    suite("run", case("first", 3) | {"input": {"do": "exit"}}, case("second", 3))
    ended = hornbook("conformance", "--dir", ".", "--impl", unruly.command(), "--json")
    assert outcomes(ended) == {"run/first": "failed", "run/second": "passed"}


def test_cases_that_were_never_asked_are_told_as_one(hornbook, suite):
    suite("run", *(case(f"c{number}", 3) for number in range(9)))
    ended = hornbook("conformance", "--dir", ".", "--impl", "false")
    assert ended.out.count("The program exited with status 1.") == 5
    assert "FAIL run/c5 and 3 more\n  This case was not run" in ended.out


def test_an_export_is_the_same_edition_with_its_spec_and_schemas(hornbook, tmp_path):
    assert hornbook("conformance", "--export", "kit").status == 0
    edition = read_folder(tmp_path / "kit/conformance")[1]
    readme = (tmp_path / "kit/README.md").read_text()
    assert edition == read_folder(None)[1]
    assert edition.hash in readme
    kit = hornbook("conformance", "--dir", "kit/conformance", "--level", "protocol")
    assert "Levels reached: protocol" in kit.out
    for name in [*re.findall(r"\]\((.+?)\)", readme), "schemas/suite.schema.json"]:
        assert (tmp_path / "kit" / name).is_file()
    assert {path.suffix for path in (tmp_path / "kit/wording").iterdir()} == {".json"}


def test_every_link_in_an_export_leads_to_a_file_of_it(hornbook, tmp_path):
    hornbook("conformance", "--export", "kit")
    links = [
        page.parent / link
        for page in (tmp_path / "kit").rglob("*.md")
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    ]
    assert len(links) > 100
    assert [link for link in links if not link.exists()] == []


def test_a_changed_fixture_of_a_host_is_another_edition(hornbook, tmp_path):
    hornbook("conformance", "--export", "kit")
    fixture = tmp_path / "kit/spec/hosts/activities/product.json"
    activity = json.loads(fixture.read_text("utf-8"))

    fixture.write_text(json.dumps(activity))
    assert read_folder(tmp_path / "kit/conformance")[1] == read_folder(None)[1]
    fixture.write_text(json.dumps(activity | {"answer_key": "0"}))
    assert read_folder(tmp_path / "kit/conformance")[1] != read_folder(None)[1]


def test_an_export_that_fails_leaves_nothing_in_the_way(hornbook, tmp_path, monkeypatch):
    monkeypatch.setitem(export._FOLDERS, "spec", tmp_path / "gone")
    assert hornbook("conformance", "--export", "kit").status == 1
    assert list(tmp_path.glob("*kit*")) == list(tmp_path.glob(".*")) == []
