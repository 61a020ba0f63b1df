"""Image: draw or edit one picture, or a list of them."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    MODEL,
    Choice,
    Manifest,
    Output,
    Part,
    Setting,
    Switch,
    Templated,
    Whole,
)
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, as_text

_LIST: Final[Map] = {"present": "items"}
_SINGLE: Final[Map] = {"absent": "items"}
_EDITS: Final[Map] = {"not": {"is": {"operation": ["generate", None]}}}
_SINGLE_EDIT: Final[Map] = {"all": [_SINGLE, _EDITS]}
_TAKES_SOURCE: Final[Map] = {"any": [_LIST, _EDITS]}
_TAKES_IMAGE: Final[Map] = {"all": [_SINGLE_EDIT, {"absent": "source"}]}

MANIFEST: Final = Manifest(
    "image",
    "Image",
    "ai",
    summary="Draw pictures, or edit earlier ones.",
    use="Attach `urls` to a Reply. With `items`, a picture that fails never stops the run.",
    sentence=("Draws", " {prompt}", " for each of {items}"),
    calls_model="always",
    setup=(
        MODEL,
        Templated("items", "Items", "A list with an entry per picture.", widget="text", when=_LIST),
        Templated("prompt", "Prompt", "What to draw."),
    ),
    option=(
        Choice(
            "operation",
            "Operation",
            "`auto` edits when there is a source.",
            ("auto", "generate", "edit"),
            templated=True,
            default="generate",
            default_when=(_LIST, "auto"),
        ),
        Templated("source", "Source", "A number or an address.", widget="text", when=_TAKES_SOURCE),
        Templated("image", "Image", "What to edit, by address.", widget="text", when=_TAKES_IMAGE),
        Templated("label", "Label", "A short title.", widget="text"),
        Templated("description", "Description", "How later turns know it.", widget="text"),
        Whole("n", "Copies", "Pictures from each prompt.", 1, 4, default=1),
        Whole("max_items", "Item limit", "The rest are left out.", 1, 6, default=4, when=_LIST),
        Switch("remember", "Remember", "Let later turns name a picture by number.", default=True),
    ),
    recovery=(
        Templated("fallback_prompt", "Fallback prompt", "Tried once if the first is refused."),
        Whole(
            "max_attempts", "Tries", "For a busy service.", 1, 2, default=1, default_when=(_LIST, 2)
        ),
        Choice(
            "on_error",
            "On failure",
            "Whether the run goes on.",
            ("stop", "continue"),
            default="stop",
            when=_SINGLE,
        ),
    ),
    advanced=(
        Setting("size", "Size", "Width and height, as the model spells them."),
        Setting("quality", "Quality", "A level that the model knows."),
        Setting("aspect_ratio", "Shape", "Width to height, such as 4:3."),
        Templated("images", "Images", "Several to edit at once.", widget="json", when=_SINGLE_EDIT),
        Templated("mask", "Mask", "Marks the part to edit.", widget="text", when=_SINGLE_EDIT),
    ),
    parts=(Part("@pictures", after="model"),),
    outputs=(
        Output("summary", "string", "How it went, for the learner", _LIST),
        Output("urls", "list", "Every address"),
        Output("url", "string", "The first address"),
        Output("pictures", "list", "Each picture asked for", _LIST),
        Output("ready_numbers", "list", "Which were drawn", _LIST),
        Output("blocked_numbers", "list", "Which were refused", _LIST),
        Output("failed_numbers", "list", "Which failed", _LIST),
        Output("fallback_numbers", "list", "Which used the fallback prompt", _LIST),
        Output("ready_count", "number", "Pictures drawn", _LIST),
        Output("requested_count", "number", "Pictures wanted", _LIST),
        Output("blocked_count", "number", "Pictures refused", _LIST),
        Output("failed_count", "number", "Pictures that failed", _LIST),
        Output("partial", "boolean", "Whether only some were drawn", _LIST),
        Output("unfinished", "list", "What is still to draw", _LIST),
        Output("status", "string", "completed, partial, failed or skipped"),
        Output("operation", "string", "generate or edit", _SINGLE),
        Output("attempts", "number", "Tries made", _SINGLE),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    yield from checks.declared(MANIFEST, config, "on_error", "max_attempts")
    operation = as_text(config.get("operation"))
    if operation and "{{" not in operation:
        yield from checks.declared(MANIFEST, config, "operation")
    if not isinstance(config.get("items"), str | list | None):
        yield checks.must("items", "a list, or a template that gives one")
    yield from checks.declared(MANIFEST, config, "max_items", "remember", "fallback_prompt")


STEP: Final = StepType(MANIFEST, check=check)
