"""How far a judge's verdicts agree with a person's: the share, and Cohen's kappa."""

from typing import Final

from hornbook_kernel.agent_tests.cases import invalid_test
from hornbook_kernel.values import Map, Value, as_map, as_text, round_half_up, trim

_VERDICTS: Final = ("pass", "fail")
_FEWEST_PAIRS: Final = 10


def calibrate(report: Value, labels: Value) -> Map:
    """Compare a judge's verdicts with a person's labels (TEST-20 to TEST-22).

    `report` is a test run's result or its `results`. `labels` maps names of cases to verdicts.
    """
    judged = {name: r for name, r in _by_name(report).items() if r.get("verdict") in _VERDICTS}
    people = _labels(labels)
    pairs = [(name, label, judged[name]) for name, label in people.items() if name in judged]
    counts = {
        (person, judge): sum(1 for _, label, r in pairs if (label, r["verdict"]) == (person, judge))
        for person in _VERDICTS
        for judge in _VERDICTS
    }
    return {
        "judge_model": as_text(as_map(report).get("judge_model")) or None,
        "labelled": len(pairs),
        "unlabelled": len(judged) - len(pairs),
        "unjudged": [name for name in people if name not in judged],
        "confusion": {
            f"person_{person}": {f"judge_{judge}": counts[person, judge] for judge in _VERDICTS}
            for person in _VERDICTS
        },
        "disagreements": [
            {"name": name, "person": label, "judge": r["verdict"], "reason": r.get("reason")}
            for name, label, r in pairs
            if label != r["verdict"]
        ],
        **_figures(counts, len(pairs)),
    }


def _figures(counts: dict[tuple[str, str], int], pairs: int) -> Map:
    if pairs < _FEWEST_PAIRS:
        note = f"Label at least {_FEWEST_PAIRS} judged cases to get an agreement and a kappa."
        return {"agreement": None, "kappa": None, "note": note}
    agreement = (counts["pass", "pass"] + counts["fail", "fail"]) / pairs
    person = (counts["pass", "pass"] + counts["pass", "fail"]) / pairs
    judge = (counts["pass", "pass"] + counts["fail", "pass"]) / pairs
    chance = person * judge + (1 - person) * (1 - judge)
    if chance == 1:
        kappa, note = None, "Kappa is undefined, as both gave every case one and the same verdict."
    else:
        kappa = _rounded((agreement - chance) / (1 - chance))
        note = "These figures describe these labels on these cases, and nothing wider."
    return {
        "agreement": _rounded(agreement),
        "kappa": kappa,
        "chance": _rounded(chance),
        "note": note,
    }


def _rounded(share: float) -> float:
    return round_half_up(share * 1000) / 1000


def _by_name(report: Value) -> dict[str, Map]:
    results = report.get("results") if isinstance(report, dict) else report
    if not isinstance(results, list):
        raise invalid_test(
            "The results must be what `test --json` printed, or its list of `results`."
        )
    named: dict[str, Map] = {}
    for number, result in enumerate(map(as_map, results), 1):
        if not (name := as_text(result.get("name"))):
            raise invalid_test(f"Result {number} has no `name`.")
        if name in named:
            raise invalid_test(f'Two results are named "{name}", so a label cannot tell which.')
        named[name] = result
    return named


def _labels(labels: Value) -> dict[str, str]:
    if not isinstance(labels, dict):
        raise invalid_test("The labels must be an object that maps names to `pass` or `fail`.")
    read = {name: trim(as_text(label)).lower() for name, label in labels.items()}
    for name, label in read.items():
        if label not in _VERDICTS:
            raise invalid_test(f'The label of "{name}" must be `pass` or `fail`.')
    return read
