"""What an Image step's settings ask for, worked out before anything is drawn."""

import re
from dataclasses import dataclass, field, replace
from typing import Final, Literal

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.pictures import Picture
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    as_text,
    as_whole,
    is_nullish,
    is_whole,
    to_number,
    to_text,
    trim,
    truthy,
)

MOST_COPIES: Final = 4
MOST_ITEMS: Final = 6
USUAL_ITEMS: Final = 4
_MOST_PICTURES: Final = 8
_LAST_SLOT: Final = 999
_NUMBER: Final = re.compile("[0-9]{1,3}")

Operation = Literal["generate", "edit"]


@dataclass(frozen=True, slots=True)
class Order:
    """One prompt, for one picture or several copies."""

    scope: Scope
    """Where its fallback prompt is rendered."""
    picture: Picture
    operation: Operation
    copies: int
    params: Map = field(default_factory=dict)
    slot: int | None = None
    """The number that it is to fill."""
    fault: str | None = None
    """Why it cannot be tried at all."""


@dataclass(frozen=True, slots=True)
class _Source:
    url: str | None
    """None when the source is missing."""
    number: int | None = None


def single_order(step: Step, scope: Scope) -> Order:
    prompt = scope.text(step.setting("prompt", "{{input}}"))
    label, description = (trim(scope.text(step.setting(key))) for key in ("label", "description"))
    source = _source(scope.value(step.setting("source")), scope)
    operation = _operation(step, scope, "generate", source)
    copies = _copies(step.setting("n"))
    params = _params(step) | ({} if step.setting("n") is None else {"n": copies})
    if operation == "edit":
        params["images"] = _images(step, scope, source)
        if mask := trim(scope.text(step.setting("mask"))):
            params["mask"] = {"image_url": mask}
    picture = Picture(prompt, label, description or prompt, source=_named(source, operation))
    is_missing = (source and not source.url) or params.get("images") == []
    fault = "source_missing" if is_missing else None
    return Order(scope, picture, operation, copies, params, fault=fault)


def list_orders(step: Step, scope: Scope) -> list[Order]:
    most = as_whole(step.setting("max_items", USUAL_ITEMS))
    orders: list[Order] = []
    room = _MOST_PICTURES
    for number, item in enumerate(checks.listed(scope.value(step.setting("items")))[:most], 1):
        if room:
            names = scope.place.items | {"item": item, "item_number": number}
            inner = Scope(scope.run, step.id, replace(scope.place, items=names))
            orders.append(_item_order(step, inner, item, room))
            room -= orders[-1].copies
    return orders


def _item_order(step: Step, scope: Scope, item: Value, room: int) -> Order:
    fields = item if isinstance(item, dict) else {"prompt": item}

    def read(key: str, *other_names: str) -> Value:
        if _is_given(template := step.setting(key)):
            return scope.value(template)
        return next(filter(_is_given, map(fields.get, (key, *other_names))), None)

    prompt, label = trim(to_text(read("prompt"))), trim(to_text(read("label", "title")))
    description = trim(to_text(read("description", "scene"))) or prompt
    source = _source(read("source", "picture"), scope)
    operation = _operation(step, scope, "auto", source)
    copies = min(_copies(read("n", "count")), room)
    params = _params(step) | ({"n": copies} if copies > 1 else {})
    if source and operation == "edit":
        params["images"] = [{"image_url": source.url}]
    fault: str | None
    if source and not source.url:
        fault = "source_missing"
    elif operation == "edit" and not source:
        fault = "no_source"
    else:
        fault = None if prompt else "no_prompt"
    picture = Picture(prompt, label, description, source=_named(source, operation))
    return Order(scope, picture, operation, copies, params, _slot(fields.get("slot")), fault)


def _source(value: Value, scope: Scope) -> _Source | None:
    if isinstance(value, list):
        return _source(value[0], scope) if value else None
    if isinstance(value, dict):
        return _source(value.get("url") or value.get("number"), scope) or _Source(None)
    text = trim(to_text(value)) if truthy(value) else ""
    if text in ("", "0"):
        return None
    drawn = {number: one.url for number, one in scope.state.conversation.pictures.current}
    if _NUMBER.fullmatch(text):
        return _Source(drawn.get(int(text)), int(text) or None)
    number = next((number for number, url in drawn.items() if url == text), None)
    return _Source(text if number or text.startswith(("https://", "data:image/")) else None, number)


def _named(source: _Source | None, operation: Operation) -> int | str | None:
    """Name a picture's source.

    A missing number is always named, so that the failure does not replace the other pictures.
    """
    if source is None or (source.url and operation != "edit"):
        return None
    return source.number or source.url


def _operation(step: Step, scope: Scope, default: str, source: _Source | None) -> Operation:
    asked = trim(scope.text(step.setting("operation"))) or default
    return "edit" if asked == "edit" or (asked == "auto" and source) else "generate"


def _images(step: Step, scope: Scope, source: _Source | None) -> list[Value]:
    if source:
        return [{"image_url": source.url}]
    given = checks.listed(scope.value(step.setting("images"))) or [
        scope.text(step.setting("image"))
    ]
    addresses = [trim(as_text(as_map(image).get("image_url", image))) for image in given]
    return [{"image_url": address} for address in addresses if address]


def _params(step: Step) -> Map:
    keys = ("size", "quality", "aspect_ratio")
    return {key: step.config[key] for key in keys if _is_given(step.setting(key))}


def _copies(value: Value) -> int:
    return checks.whole_setting({"n": value}, "n", 1, MOST_COPIES, 1)


def _slot(value: Value) -> int | None:
    number = to_number(value)
    return int(number) if is_whole(number) and 1 <= number <= _LAST_SLOT else None


def _is_given(value: Value) -> bool:
    return not is_nullish(value) and value != ""
