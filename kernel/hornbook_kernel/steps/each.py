"""For each: walk a body of steps once for every item of a list."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Output, Setting, Templated, Whole
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_whole, in_key_order, to_string, truthy

_LONGEST_NAME: Final = 32
_MOST_ITEMS: Final = 25
_USUAL_ITEMS: Final = 10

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
        Whole(
            "max_items",
            "Item limit",
            "The rest are left out.",
            1,
            _MOST_ITEMS,
            default=_USUAL_ITEMS,
        ),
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


def run(step: Step, scope: Scope) -> Task[Outcome]:
    given = checks.listed(scope.value(step.setting("items")))
    items = given[: as_whole(step.setting("max_items", _USUAL_ITEMS))]
    scope.acted_on = {"items": len(items)}
    if len(given) > len(items):
        scope.acted_on["left_out"] = len(given) - len(items)
    results: list[Value] = []
    values: list[Value] = []
    for number, item in enumerate(items, 1):
        outputs, value = yield from _one_item(step, scope, item, number)
        results.append({"item": item, "number": number, "outputs": in_key_order(outputs)})
        values.append(value)
    output: Map = {"count": len(items), "items": items, "results": results, "values": values}
    return Outcome(output, step.branch("done"))


def _one_item(step: Step, scope: Scope, item: Value, number: int) -> Task[tuple[Map, Value]]:
    """The outputs of the steps that ran for the item, and the value that it gives."""
    name, outer, outputs = to_string(step.setting("as", "item")), scope.place, Map()
    place = replace(
        outer,
        label=f"each:{step.id}#{number}",
        stop=step.id,
        items=outer.items | {name: item, f"{name}_number": number},
        loop_visits=dict(outer.loop_visits),
        collectors=(*outer.collectors, outputs),
    )
    if truthy(body := step.branches.get("each")):
        yield from scope.run.walk(body, place)
    if (collect := step.setting("collect")) not in (None, ""):
        return outputs, Scope(scope.run, step.id, place).value(collect)
    return outputs, next(reversed(outputs.values()), None)


STEP: Final = StepType(MANIFEST, check=check, run=run)
