"""pyBKT as a measure."""

import json
import sys
from importlib.util import find_spec

import pytest

import hornbook
from hornbook.resources import Choices, get_resource, use_resource
from tests.needs import missing
from tests.resources.makers import written


def record(user, *answers):
    events = [
        {"type": "questions.answer", "seq": seq, "data": {"skill": skill, "correct": correct}}
        for seq, (skill, correct) in enumerate(answers)
    ]
    return {"user": user, "events": events}


def measured(*answers):
    manifest = use_resource("pybkt").made.fields["manifest"]
    return {each["id"]: each["value"] for each in hornbook.measure(manifest, record("u", *answers))}


def save_parameters(**fitted):
    file = {"format": "hornbook.bkt-parameters", "version": 1, "skills": {"add": fitted}}
    written(get_resource("pybkt").folder, {"params.json": json.dumps(file)})


def test_mastery_is_traced_through_each_attempt_and_a_fit_outlives_a_refresh(makers):
    save_parameters(prior=0.2, learns=0.3, guesses=0.2, slips=0.1)
    get_resource("pybkt", refresh=True)

    assert measured(("add", True), ("add", False), ("other", True), ("add", True)) == {
        "bkt_mastery.add": 0.8466,
        "bkt_attempts.add": 3,
        "bkt_mastery.other": None,
        "bkt_attempts.other": 1,
    }
    assert makers.asked == []


def test_without_good_parameters_the_measure_says_what_is_wrong():
    with pytest.raises(hornbook.HornbookError, match="Fit it first"):
        measured(("add", True))

    save_parameters(prior=2, learns=0.3, guesses=0.2, slips=0.1)
    with pytest.raises(hornbook.HornbookError, match=r"add\.prior` must be a number from 0 to 1"):
        measured(("add", True))


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pyBKT")
def test_a_class_is_fitted_as_pybkt_fits_its_answers(tmp_path):
    if not find_spec("pyBKT"):
        missing("pyBKT is not installed")
    from pandas import DataFrame
    from pyBKT.models import Model

    marks = {"a": "00111", "b": "01011", "c": "10110", "d": "00001", "e": "11111"}
    learners = [record(u, *(("add (two", m == "1") for m in own)) for u, own in marks.items()]
    folder = written(tmp_path / "class", {"all.json": json.dumps(learners)})
    rows = [(n, u, "s", int(m)) for u, own in marks.items() for n, m in enumerate(own)]
    model = Model(seed=42, num_fits=5, parallel=False)
    model.fit(data=DataFrame(rows, columns=["order_id", "user_id", "skill_name", "correct"]))

    used = use_resource("pybkt", Choices(records=[str(folder)]))

    expected = {name: value.item() for name, value in model.coef_["s"].items()}
    assert json.loads((used.copy.folder / "params.json").read_bytes())["skills"] == {
        "add (two": pytest.approx(expected, abs=1e-3)
    }


@pytest.mark.parametrize(
    ("answers", "said"), [([], "no graded answer"), ([("add", True)], r"'\.\[bkt\]'")]
)
def test_fitting_needs_answers_and_the_extra(tmp_path, monkeypatch, answers, said):
    monkeypatch.setitem(sys.modules, "pandas", None)
    folder = written(tmp_path / "class", {"one.json": json.dumps(record("u", *answers))})

    with pytest.raises(hornbook.HornbookError, match=said):
        use_resource("pybkt", Choices(records=[str(folder)]))


def fit_as(monkeypatch, folder, *fits):
    """Fit one skill for each, named by its place, with pyBKT giving these in turn."""
    due = iter(fits)
    monkeypatch.setattr("hornbook.resources.bkt.fitting._fit_skill", lambda _: next(due))
    answers = [(f"s{place}", True) for place in range(len(fits))]
    written(folder, {"one.json": json.dumps(record("u", *answers))})
    return use_resource("pybkt", Choices(records=[str(folder)]))


def test_a_doubtful_fit_and_a_skill_with_none_are_named(tmp_path, monkeypatch, caplog):
    sound, doubtful = {"guesses": 0.2, "slips": 0.1}, {"guesses": 0.6, "slips": 0.1}

    lines = fit_as(monkeypatch, tmp_path, sound, doubtful, None).made.lines

    assert [line[:14] for line in lines[:3]] == [
        "s0: guesses 0.",
        "s1: guesses 0.",
        "  Do not rely ",
    ]
    assert caplog.messages == ["s2 has too few answers to fit."]


def test_a_fit_of_no_skill_keeps_the_earlier_parameters(tmp_path, monkeypatch):
    save_parameters(prior=0.2, learns=0.3, guesses=0.2, slips=0.1)

    with pytest.raises(hornbook.HornbookError, match="too few answers"):
        fit_as(monkeypatch, tmp_path, None)

    assert (
        "add" in json.loads((get_resource("pybkt").folder / "params.json").read_bytes())["skills"]
    )
