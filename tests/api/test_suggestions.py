import pytest

import hornbook


def stuck(skill, group):
    tries = [{"assessment": {"skill": skill, "correct": False}}] * 10
    return [{"learner_group": group, "turns": tries}] * 3


def test_suggestions_made_together_can_be_applied_in_turn():
    given = {"help": "hint"}
    records = stuck("urn:adding", "sec_a") + stuck("urn:halving", "sec_b")

    teaching = given
    for suggestion in hornbook.suggest_changes(teaching=given, records=records):
        teaching = hornbook.apply_suggestion(teaching, suggestion)

    levels = {section: own["help"] for section, own in teaching["sections"].items()}
    assert levels == {"sec_a": "step_up", "sec_b": "step_up"}
    assert given == {"help": "hint"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("runs", 0),
        ("learners", 2.5),
        ("stuck", 40),
        ("give_away", 0),
        ("unverified", True),
        ("x", 1),
    ],
)
def test_a_threshold_that_makes_no_sense_is_refused_by_name(name, value):
    with pytest.raises(hornbook.HornbookError, match=f"thresholds.{name}`"):
        hornbook.suggest_changes(thresholds={name: value})
