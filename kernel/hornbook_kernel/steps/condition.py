"""Branch: choose the next step by testing values."""

from collections.abc import Callable, Iterator
from typing import Final

from hornbook_kernel.expressions import paths_read
from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Part
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType, always
from hornbook_kernel.step_protocol.trace_form import REDACTED, bounded, excerpt, names_a_secret
from hornbook_kernel.values import (
    MISSING,
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    is_nullish,
    length,
    loosely_equal,
    size_of,
    to_number,
    to_string,
    trim,
    truthy,
)

_LONGEST_LABEL: Final = 60
_MOST_PATHS_SHOWN: Final = 20

MANIFEST: Final = Manifest(
    "condition",
    "Branch",
    "logic",
    summary="Choose the next step by a test, with no model.",
    use="Give `expr` or `field` for a yes or no, or `cases` for the first of several that holds.",
    sentence=("Chooses a branch", " by {expr}", " by {field}"),
    flow=Flow("branches", ("true", "false")),
    parts=(Part("@cases"),),
)


def check(config: Map) -> Iterator[str]:
    cases = config.get("cases")
    if not (truthy(config.get("field")) or truthy(config.get("expr")) or isinstance(cases, list)):
        yield "`field`, `expr` or a list of `cases` is required."
    labels = [as_map(case).get("label") for case in as_list(cases)]
    if not all(label is None or _is_label(label) for label in labels):
        yield f"Each `label` in `cases` must be text of 1 to {_LONGEST_LABEL} characters."


def _is_label(label: Value) -> bool:
    return 1 <= length(trim(as_text(label))) <= _LONGEST_LABEL


def run(step: Step, scope: Scope) -> Outcome:
    if isinstance(cases := step.setting("cases"), list):
        return _first_case(step, scope, cases)
    output = _compare(step, scope) if truthy(step.setting("field")) else _test(step, scope)
    return Outcome(output, step.branch("true" if output["result"] else "false"))


def _first_case(step: Step, scope: Scope, cases: list[Value]) -> Outcome:
    tried: list[Map] = []
    outcome = Outcome({"matched": None}, step.setting("default", step.next))
    for number, case in enumerate(map(as_map, cases), 1):
        when, label = case.get("when"), trim(as_text(case.get("label")))
        labelled: Map = {"label": label} if label else {}
        matched = truthy(scope.evaluate(when))
        tried.append({"when": when, "matched": matched, **labelled})
        if matched:
            outcome = Outcome({"matched": when, "case_number": number, **labelled}, case.get("to"))
            break
    _record(scope, tried)
    return outcome


def _compare(step: Step, scope: Scope) -> Map:
    field, op = step.setting("field"), step.setting("op")
    op = op if truthy(op) else "=="
    left, right = scope.evaluate(field), step.config.get("value", MISSING)
    scope.host.work.spend(size_of(left))
    scope.acted_on = {
        "field": field,
        "op": op,
        "value": _shown(as_text(field), right),
        "left": _shown(as_text(field), left),
    }
    return {
        "result": _COMPARISONS.get(as_text(op), loosely_equal)(left, right),
        "field": field,
        "op": op,
        "left": None if left is MISSING else bounded(left, 2000),
        "right": step.setting("value"),
    }


def _test(step: Step, scope: Scope) -> Map:
    expression = step.setting("expr")
    result = truthy(scope.evaluate(expression))
    _record(scope, [{"when": expression, "matched": result}])
    return {"result": result, "expr": expression}


def _record(scope: Scope, tried: list[Map]) -> None:
    """What was tried, and the values that it read, so that a trace shows why."""
    sources = (as_text(test["when"]) for test in tried)
    paths = dict.fromkeys(path for source in sources if source for path in paths_read(source))
    values = {path: _shown(path, scope.evaluate(path)) for path in list(paths)[:_MOST_PATHS_SHOWN]}
    scope.acted_on = {"evaluated": list(tried), "values": values}


def _shown(path: str, value: Value) -> Value:
    return REDACTED if names_a_secret(path.rpartition(".")[2]) else excerpt(value, 500)


def _plain(value: Value) -> str:
    return "" if is_nullish(value) else to_string(value)


_COMPARISONS: Final[dict[str, Callable[[Value, Value], bool]]] = {
    "==": loosely_equal,
    "!=": lambda left, right: not loosely_equal(left, right),
    ">": lambda left, right: to_number(left) > to_number(right),
    "<": lambda left, right: to_number(left) < to_number(right),
    ">=": lambda left, right: to_number(left) >= to_number(right),
    "<=": lambda left, right: to_number(left) <= to_number(right),
    "contains": lambda left, right: _plain(right) in _plain(left),
    "truthy": lambda left, _: truthy(left),
    "falsy": lambda left, _: not truthy(left),
}


STEP: Final = StepType(MANIFEST, check=check, run=run, may_start_late=always)
