"""Loop: go round a number of times, or while a test holds."""

from typing import Final

from hornbook_kernel.step_protocol.budget import budget_exceeded
from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Output, Part, Setting, Whole
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.values import Map, to_number, to_string, to_text, trim, truthy

_MOST_VISITS: Final = 25

MANIFEST: Final = Manifest(
    "loop",
    "Loop",
    "logic",
    summary="Repeat some steps by count or by test.",
    use="Lead `continue` through the steps and back here, and `done` onward.",
    sentence=("Goes round", " {count} times", " while {while}"),
    flow=Flow("branches", ("continue", "done")),
    cannot_run_alone="it only counts passes through other steps",
    setup=(
        Whole("count", "Passes", "A plain number. It wins over the test.", 1, 24),
        Setting("while", "Test", "Checked before a pass.", widget="expr", when={"unset": "count"}),
    ),
    option=(Setting("var", "Counter", "The variable that holds the pass number."),),
    parts=(Part("@loop"),),
    outputs=(Output("iteration", "number", "Visits so far"),),
    starter={"count": 3},
)


def run(step: Step, scope: Scope) -> Outcome:
    visits = scope.place.loop_visits
    visit = visits[step.id] = visits.get(step.id, 0) + 1
    if visit > _MOST_VISITS:
        raise budget_exceeded(f'all {_MOST_VISITS} of its visits to the Loop "{step.id}"')
    name = to_string(step.setting("var")) if truthy(step.setting("var")) else f"{step.id}_iteration"
    scope.assign(name, visit)
    again, test = _decide(step, scope, visit)
    output: Map = {"iteration": visit, "continue": again, "var": name, **test}
    return Outcome(output, step.branch("continue" if again else "done"))


def _decide(step: Step, scope: Scope, visit: int) -> tuple[bool, Map]:
    """Whether to go round again, and the setting that decided."""
    count, test = step.setting("count"), step.setting("while")
    if trim(to_text(count)):
        return visit <= to_number(count), {"count": to_number(count)}
    if truthy(test):
        return truthy(scope.evaluate(test)), {"while": test}
    return False, {}


STEP: Final = StepType(MANIFEST, run=run)
