"""The chance that a learner knows a skill, after each of their attempts in turn."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final

from hornbook._io.files import read_json
from hornbook.resources.bkt import PARAMETERS_FORMAT, TOOL
from hornbook_kernel.errors import bad_request
from hornbook_kernel.evidence.attempts import attempts, skills
from hornbook_kernel.evidence.records import number, read_record
from hornbook_kernel.values import Fields, Map, Value

_PLACES: Final = 4


def measures(record: Value, parameters: Path) -> Map:
    """A measure component's answer (COMP-10). A skill that was not fitted has no mastery."""
    if not parameters.exists():
        raise bad_request("Fit it first: hornbook resources use pybkt --records FOLDER")
    file = Fields(read_json(parameters), parameters.name)
    file.expect_format(PARAMETERS_FORMAT, 1)
    fitted = file.inner("skills")
    listed: list[Value] = []
    for skill in sorted(skills(attempts(read_record(record))), key=lambda skill: skill.name):
        marks = (attempt.correct for attempt in skill.attempts)
        known = _mastery(fitted.inner(skill.name), marks) if skill.name in fitted else None
        listed.append({"id": f"{TOOL}.{skill.name}", "value": known})
        listed.append({"id": f"bkt_attempts.{skill.name}", "value": len(skill.attempts)})
    return {"measures": listed}


def _mastery(parameters: Fields, marks: Iterable[bool]) -> float:
    known, learns, guesses, slips, forgets = (
        _chance(parameters, name) for name in ("prior", "learns", "guesses", "slips", "forgets")
    )
    for correct in marks:
        knowing = known * (1 - slips if correct else slips)
        not_knowing = (1 - known) * (guesses if correct else 1 - guesses)
        # An answer that the parameters call impossible says nothing either way.
        if knowing + not_knowing:
            known = knowing / (knowing + not_knowing)
        known = known * (1 - forgets) + (1 - known) * learns
    return round(known, _PLACES)


def _chance(parameters: Fields, name: str) -> float:
    chance = 0 if name == "forgets" and name not in parameters else number(parameters.value(name))
    if chance is None or not 0 <= chance <= 1:
        raise parameters.fault(name, "must be a number from 0 to 1")
    return chance
