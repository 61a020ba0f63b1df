"""State: set variables, for this run or for the whole conversation."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Templated
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, as_map

_MOST_ASSIGNMENTS: Final = 20
_LONGEST_NAME: Final = 64

MANIFEST: Final = Manifest(
    "state",
    "State",
    "knowledge",
    summary="Set variables that later steps or turns can read.",
    use="Count tries or keep a choice, then read it as `vars.<name>`.",
    sentence=("Sets variables", " that last for the {scope}"),
    setup=(
        Templated(
            "assignments", "Assignments", "Names and values, in order.", widget="assignments"
        ),
        Choice("scope", "Lifetime", "How long they last.", ("run", "conversation"), default="run"),
    ),
    starter={"scope": "conversation", "assignments": [{"name": "topic", "value": "{{input}}"}]},
)


def check(config: Map) -> Iterator[str]:
    assignments = config.get("assignments")
    if assignments is not None and not (
        isinstance(assignments, list)
        and len(assignments) <= _MOST_ASSIGNMENTS
        and all(checks.is_identifier(as_map(one).get("name"), _LONGEST_NAME) for one in assignments)
    ):
        named = f"each with a `name` of {checks.identifier(_LONGEST_NAME)}"
        yield checks.must("assignments", f"a list of at most {_MOST_ASSIGNMENTS}, {named}")
    yield from checks.declared(MANIFEST, config, "scope")


STEP: Final = StepType(MANIFEST, check=check)
