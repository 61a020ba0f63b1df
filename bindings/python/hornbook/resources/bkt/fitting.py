"""Each skill's parameters, fitted by pyBKT to learners' attempts (MEAS-20)."""

import logging
from collections.abc import Sequence
from typing import Any, Final

from hornbook._evidence import evidence_files, only_records
from hornbook.resources.bkt import PARAMETERS_FORMAT
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.evidence.attempts import attempts
from hornbook_kernel.evidence.records import merged, read_record

_FITTED: Final = ("prior", "learns", "guesses", "slips", "forgets")


def fit(paths: Sequence[str]) -> dict[str, Any]:
    """What `params.json` holds. It has nothing of any one learner."""
    warn = logging.getLogger("hornbook").warning
    files = only_records(evidence_files(paths, warn), paths)
    by_skill: dict[str, list[tuple[int, int]]] = {}
    for number, learner in enumerate(merged(read_record(file.data) for file in files)):
        for attempt in attempts(learner):
            by_skill.setdefault(attempt.skill, []).append((number, int(attempt.correct)))
    if not by_skill:
        raise bad_request(f"There is no graded answer in {', '.join(paths)} to fit to.")
    skills = {skill: _fit_skill(by_skill[skill]) for skill in sorted(by_skill)}
    fitted = {skill: own for skill, own in skills.items() if own is not None}
    if not fitted:
        raise bad_request(f"There are too few answers in {', '.join(paths)} to fit any skill.")
    for skill in sorted(skills.keys() - fitted.keys()):
        warn("%s has too few answers to fit.", skill)
    return {"format": PARAMETERS_FORMAT, "version": 1, "skills": fitted}


def _fit_skill(answers: list[tuple[int, int]]) -> dict[str, float] | None:
    """One at a time and under no name of its own, since pyBKT reads a name as a pattern."""
    try:
        from pandas import DataFrame
        from pyBKT.models import Model
    except Exception as error:  # With newer libraries than its own, it fails in other ways too.
        message = (
            f"Fitting needs pyBKT, which could not be loaded: {error}. It is Hornbook's `bkt` "
            "extra, for Python 3.11 or 3.12. In its folder: pip install '.[bkt]'"
        )
        raise HornbookError("extra_missing", message, 400) from None
    rows = [(order, learner, "skill", correct) for order, (learner, correct) in enumerate(answers)]
    model = Model(seed=42, num_fits=5, parallel=False)
    model.fit(data=DataFrame(rows, columns=["order_id", "user_id", "skill_name", "correct"]))
    values = model.params()["value"]
    fitted = {name: float(values["skill", name, "default"]) for name in _FITTED}
    # Too few answers leave a parameter undefined.
    return fitted if all(0 <= value <= 1 for value in fitted.values()) else None
