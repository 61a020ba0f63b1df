"""An LLM step's named outputs: how they are asked for, and how the answer is made to fit."""

import math
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.step_protocol.checks import listed
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_whole,
    in_key_order,
    is_nullish,
    to_number,
    to_text,
    trim,
)
from hornbook_kernel.wording import Wording

_USUAL_ITEMS: Final = 5
_WHEN_ABSENT: Final[Map] = {"number": 0, "boolean": False}


@dataclass(frozen=True, slots=True)
class NamedOutput:
    name: str
    type: str
    description: str
    most_items: int
    fields: "list[NamedOutput]"


def named_outputs(step: Step) -> list[NamedOutput]:
    return _read(step.setting("outputs"))


def describe(outputs: list[NamedOutput], wording: Wording) -> str:
    """The instruction that asks for them."""

    def kind(output: NamedOutput) -> str:
        if output.type != "list":
            return output.type
        if not output.fields:
            return wording("steps.json_list_of_text", most=output.most_items)
        fields = "; ".join(line(field) for field in output.fields)
        return wording("steps.json_list_of_objects", most=output.most_items, fields=fields)

    def line(output: NamedOutput) -> str:
        return f"{output.name} ({kind(output)}){output.description and ': '}{output.description}"

    return wording("steps.json_fields", fields="\n".join(f"- {line(one)}" for one in outputs))


def coerce_outputs(answer: Value, outputs: list[NamedOutput]) -> Value:
    """The answer with its numbers, booleans and lists in the kinds declared."""
    if not isinstance(answer, dict):
        return answer
    fitted = dict(answer)
    for output in outputs:
        if output.type == "list":
            items = listed(fitted.get(output.name))[: output.most_items]
            fitted[output.name] = [_item(item, output.fields) for item in items]
        elif output.name in fitted:
            fitted[output.name] = _scalar(fitted[output.name], output.type)
    return in_key_order(fitted)


def _read(declared: Value) -> list[NamedOutput]:
    return [
        NamedOutput(
            name=name,
            type=to_text(entry.get("type")) or "string",
            description=trim(to_text(entry.get("description"))),
            most_items=as_whole(entry.get("max_items")) or _USUAL_ITEMS,
            fields=_read(entry.get("fields")),
        )
        for entry in map(as_map, as_list(declared))
        if (name := trim(to_text(entry.get("name"))))
    ]


def _item(item: Value, fields: list[NamedOutput]) -> Value:
    if not fields:
        return to_text(item)
    given = item if isinstance(item, dict) else {fields[0].name: item}
    return {
        field.name: _WHEN_ABSENT.get(field.type, "")
        if is_nullish(given.get(field.name))
        else _scalar(given[field.name], field.type)
        for field in fields
    }


def _scalar(value: Value, kind: str) -> Value:
    word = trim(value) if isinstance(value, str) else ""
    if kind == "number" and word and math.isfinite(to_number(word)):
        return to_number(word)
    if kind == "boolean" and word.lower() in ("true", "false"):
        return word.lower() == "true"
    return value
