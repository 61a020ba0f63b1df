import json
from pathlib import Path

import pytest

from hornbook import to_statements
from tests.xapi_record import HOME, full_record

CLASS = Path(__file__).parents[2] / "examples" / "class"


def record(user, *panels):
    return {"user": user, "events": [{"type": "panel.view", "panel": panel} for panel in panels]}


@pytest.fixture
def xapi(hornbook):
    return lambda *arguments: hornbook("xapi", *arguments, "--home-page", HOME)


def test_a_folder_gives_one_list_of_its_records_statements(xapi):
    done = xapi(CLASS)
    learners = sorted(CLASS.glob("learner-*.json"))

    assert (done.status, done.err) == (0, "")
    assert json.loads(done.out) == [s for f in learners for s in to_statements(f, home_page=HOME)]
    assert learners


def test_text_is_sent_only_with_the_flag(xapi, save):
    file = save("wren.json", full_record())

    assert "is it 3/7?" not in xapi(file).out
    assert "is it 3/7?" in xapi(file, "--include-text").out


def test_activities_start_at_the_base(xapi, save):
    [made] = json.loads(xapi(save("a.json", record("a", "p")), "--activity-base", "app://x").out)
    assert made["object"]["id"] == "app://x/panels/p"


def test_records_that_overlap_give_each_statement_once(xapi, save):
    tuesday = record("wren", "p1", "p2")
    files = save("mon.json", record("wren", "p1")), save("tue.json", [tuesday, tuesday])

    assert json.loads(xapi(*files).out) == to_statements(tuesday, home_page=HOME)


def test_a_learner_who_did_nothing_gives_an_empty_list(xapi, save):
    assert xapi(save("a.json", record("wren"))).out == "[]\n"


def test_a_folder_with_no_record_is_an_error_that_follows_its_warnings(xapi, save):
    save("notes.json", {"room": 4})
    done = xapi(".")

    assert (done.status, done.out) == (1, "")
    assert "Skipped notes.json" in done.err
    assert "no learner's record" in done.err


def test_a_refused_record_in_a_list_is_named_by_its_place(xapi, save):
    done = xapi(save("all.json", [record("wren"), record("kim@example.edu")]))

    assert done.status == 1
    assert done.err.startswith("all.json[1]: ")


def test_a_bad_home_page_is_refused_before_any_file_is_read(hornbook):
    done = hornbook("xapi", "absent.json", "--home-page", "portal:3000")

    assert (done.status, done.out) == (1, "")
    assert "home page" in done.err


def test_out_holds_what_would_be_printed(xapi):
    assert xapi(CLASS, "--out", "new/all.json").out == ""
    assert Path("new/all.json").read_text("utf-8") == xapi(CLASS).out


def test_a_late_failure_leaves_the_old_file_and_no_other(xapi, save, tmp_path):
    files = [save(f"{name}.json", record(name, "p")) for name in ("a", "b", " ")]
    save("old.json", "old")

    assert xapi(*files, "--out", "old.json").status == 1
    assert Path("old.json").read_text() == '"old"'
    assert len(list(tmp_path.iterdir())) == 4


def test_out_never_replaces_a_record(xapi, save):
    file = save("a.json", record("wren", "p"))

    assert xapi(".", "--out", file).status == 1
    assert json.loads(Path(file).read_bytes()) == record("wren", "p")
