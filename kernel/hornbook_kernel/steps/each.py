"""For each: walk a body of steps once for every item of a list."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Output, Setting, Templated, Whole
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

_LONGEST_NAME: Final = 32

MANIFEST: Final = Manifest(
    "each",
    "For each",
    "logic",
    summary="Take a list through the same steps, an item at a time.",
    use="Lead `each` through the body and back here. Replies belong after `done`.",
    sentence=("Goes through a list", " ({items})", ", gathering {collect}"),
    flow=Flow("branches", ("each", "done")),
    cannot_run_alone="its work is done by the steps of its body",
    setup=(Templated("items", "Items", "A list. Anything else is one item.", widget="text"),),
    option=(
        Setting("as", "Item name", "What the body calls the current item.", default="item"),
        Whole("max_items", "Item limit", "The rest are left out.", 1, 25, default=10),
        Templated("collect", "Collect", "The value to gather after each item.", widget="text"),
    ),
    outputs=(
        Output("values", "list", "What was gathered"),
        Output("count", "number", "Items done"),
        Output("results", "list", "Each item with its steps' outputs"),
        Output("items", "list", "The items"),
    ),
    starter={"items": ""},
)


def check(config: Map) -> Iterator[str]:
    if config.get("items") in (None, ""):
        yield "`items` is required."
    yield from checks.declared(MANIFEST, config, "max_items")
    if config.get("as") is not None and not checks.is_identifier(config["as"], _LONGEST_NAME):
        yield checks.must("as", checks.identifier(_LONGEST_NAME))


STEP: Final = StepType(MANIFEST, check=check)
