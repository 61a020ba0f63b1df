"""State: set variables, for this run or for the whole conversation."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType, always
from hornbook_kernel.step_protocol.trace_form import REDACTED, excerpt, names_a_secret
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    in_key_order,
    json_text,
    size_of,
    to_string,
    utf8_length,
)

_MOST_ASSIGNMENTS: Final = 20
_LONGEST_NAME: Final = 64
_MOST_SAVED_BYTES: Final = 16_384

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


def run(step: Step, scope: Scope) -> Outcome:
    state = scope.state
    assigned: Map = {}
    shown: list[Value] = []
    scope.acted_on = {"assignments": shown}
    for assignment in map(as_map, as_list(step.setting("assignments"))):
        name, template = to_string(assignment["name"]), assignment.get("value")
        value = assigned[name] = scope.value("" if template is None else template)
        scope.assign(name, value)
        shown.append(
            {"name": name, "value": REDACTED if names_a_secret(name) else excerpt(value, 1000)}
        )
    if assigned and step.setting("scope") == "conversation":
        saved = in_key_order(state.conversation.state | assigned)
        _check_size(step, saved)
        state.conversation = replace(state.conversation, state=saved)
    return Outcome(assigned, step.next)


def _check_size(step: Step, saved: Map) -> None:
    size_of(saved)
    if (size := utf8_length(json_text(saved))) > _MOST_SAVED_BYTES:
        raise HornbookError(
            "agent_state_too_large",
            f'Step "{step.id}" would save {size:,} bytes with the conversation; '
            f"the limit is {_MOST_SAVED_BYTES:,}.",
        )


STEP: Final = StepType(MANIFEST, check=check, run=run, may_start_late=always)
