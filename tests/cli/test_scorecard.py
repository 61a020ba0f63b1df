import json

import pytest

from hornbook_kernel.scorecard import guarantees
from hornbook_kernel.scorecard.guarantees import Guarantee

CASE = {"id": "a", "problem": "52 - 28", "answer": "24", "said": "36", "split": "held_out"}
RIGHT = CASE | {"expect": ["smaller-digit-from-larger"]}


@pytest.fixture
def one_guarantee(monkeypatch):
    def holding(holds):
        rows = [Guarantee("sample", "It holds", lambda _: iter([("the first check", holds)]))]
        monkeypatch.setattr(guarantees, "GUARANTEES", rows)

    holding(True)
    return holding


@pytest.fixture
def sets(tmp_path):
    def write(*cases):
        (tmp_path / "sets").mkdir(exist_ok=True)
        (tmp_path / "sets/wrong-answers.json").write_text(json.dumps({"cases": cases}))
        return "--sets", "sets"

    return write


def test_every_guarantee_holds_on_our_own_sets(hornbook):
    done = hornbook("scorecard", "--json")

    card = json.loads(done.out)
    assert (done.status, done.err) == (0, "")
    assert all(each["checks"] and not each["failed"] for each in card["guarantees"])
    [diagnosis] = card["diagnosis"]
    # As docs/authors/diagnosis.md gives them.
    assert (diagnosis["right"]["right"], diagnosis["other"]["right"]) == (90, 0)


def test_a_figure_has_its_interval_and_says_whether_rules_were_made_on_it(
    hornbook, sets, one_guarantee
):
    done = hornbook("scorecard", *sets(RIGHT, RIGHT | {"split": "dev"}, RIGHT | {"split": None}))

    rows = [line for line in done.out.splitlines() if "the right procedure" in line]
    assert done.status == 0
    assert [row.split(" | ")[2:] for row in rows] == [
        ["20.7 to 100.0", f"{word} |"] for word in ("no", "not known", "yes")
    ]
    assert "has no learner-moments.json" in done.err


def test_a_guarantee_that_fails_is_named_and_fails_the_command(hornbook, sets, one_guarantee):
    one_guarantee(False)

    done = hornbook("scorecard", *sets(RIGHT))

    assert done.status == 1
    assert "The guarantee sample failed: the first check" in done.err


def test_a_measure_that_fell_fails_only_against_an_earlier_card(
    hornbook, sets, save, one_guarantee
):
    save("before.json", json.loads(hornbook("scorecard", *sets(RIGHT), "--json").out))
    assert hornbook("scorecard", *sets(RIGHT), "--against", "before.json").status == 0
    worse = sets(CASE | {"expect": "slip"})

    done = hornbook("scorecard", *worse, "--against", "before.json")

    assert (hornbook("scorecard", *worse).status, done.status) == (0, 1)
    assert "the right procedure (held_out) was 100.0%, and is 0.0%" in done.err


def test_a_bad_set_is_refused_with_its_place(hornbook, sets):
    assert "wrong-answers.json.cases[0].expect" in hornbook("scorecard", *sets(CASE)).err
    assert "not a folder that holds any of" in hornbook("scorecard", "--sets", "nowhere").err
