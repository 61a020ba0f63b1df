"""Branch: choose the next step by testing values."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Part
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, length, trim, truthy

_LONGEST_LABEL: Final = 60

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


STEP: Final = StepType(MANIFEST, check=check)
