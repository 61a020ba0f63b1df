"""LLM: one call to a chat model, for text or for named fields."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    CONTEXT,
    MODEL,
    Manifest,
    Output,
    Part,
    Switch,
    Templated,
    history_switch,
    message_setting,
    model_parameters,
)
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, as_list, as_map, to_string, to_text

_MOST_OUTPUTS: Final = 20
_MOST_ITEMS: Final = 10
_MOST_FIELDS: Final = 10
_LONGEST_NAME: Final = 64
_FIELD_TYPES: Final = ("string", "number", "boolean")

MANIFEST: Final = Manifest(
    "llm",
    "LLM",
    "ai",
    summary="Ask a chat model for text, or for named fields.",
    use="Nothing reviews what it writes. Pass a reply for a learner through a VETTING step.",
    sentence=("Asks a model", " ({model})", " about {user}"),
    calls_model="always",
    setup=(
        MODEL,
        Templated("system", "Instructions", "The model's part and its rules.", widget="prompt"),
        message_setting("user"),
    ),
    option=(
        history_switch(default=True),
        CONTEXT,
        Switch("pictures", "Picture list", "Tell the model what has been drawn.", default=False),
    ),
    advanced=(
        Templated("images", "Images", "A list of objects with an `image_url`.", widget="json"),
        *model_parameters(),
    ),
    parts=(Part("@outputs", "option", after="user"),),
    outputs=(Output("content", "string", "What the model wrote", {"unset": "outputs"}),),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    outputs = config.get("outputs")
    if outputs is not None and not (isinstance(outputs, list) and len(outputs) <= _MOST_OUTPUTS):
        yield checks.must("outputs", f"a list of at most {_MOST_OUTPUTS}")
    for output in map(as_map, as_list(outputs)):
        if output.get("type") == "list":
            for fault in _check_list_output(output):
                yield f'In `outputs`, the list "{to_text(output.get("name"))}": {fault}'


def _check_list_output(output: Map) -> Iterator[str]:
    yield from checks.whole("max_items", output.get("max_items"), 1, _MOST_ITEMS)
    fields = output.get("fields")
    if fields is None:
        return
    if not isinstance(fields, list) or len(fields) > _MOST_FIELDS:
        yield checks.must("fields", f"a list of at most {_MOST_FIELDS}")
        return
    names = [as_map(field).get("name") for field in fields]
    if not all(checks.is_identifier(name, _LONGEST_NAME) for name in names):
        yield f"each of `fields` needs a `name` of {checks.identifier(_LONGEST_NAME)}."
    elif len(set(map(to_string, names))) < len(names):
        yield "two of `fields` have the same `name`."
    if any(as_map(field).get("type") not in (None, *_FIELD_TYPES) for field in fields):
        yield f"each `type` in `fields` must be one of {', '.join(_FIELD_TYPES)}."


STEP: Final = StepType(MANIFEST, check=check)
