"""LLM: one call to a chat model, for text or for named fields."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.content import as_content, media_of, text_part, with_media
from hornbook_kernel.step_protocol.json_replies import ask_for_json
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
from hornbook_kernel.step_protocol.prompts import (
    chat_request,
    history_for,
    includes_context,
    model_record,
    tutor_messages,
)
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.step_protocol.streaming import stream_chat
from hornbook_kernel.steps.llm_outputs import coerce_outputs, describe, named_outputs
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    is_nullish,
    to_string,
    to_text,
    truthy,
)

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


def run(step: Step, scope: Scope) -> Task[Outcome]:
    request = _request(step, scope)
    scope.acted_on = model_record(request, history_for(step, scope), includes_context(step, scope))
    parsed: Value = None
    if _wants_json(step):
        parsed, completion = yield from ask_for_json(scope, request)
    else:
        completion = yield from stream_chat(scope, request)
    output: Map = {
        "content": completion.content,
        "json": coerce_outputs(parsed, named_outputs(step)),
        "model": completion.model or request.model,
        "provider": None,
        "usage": completion.usage.to_json(),
        "cost": 0,
        "finishReason": completion.finish_reason,
    }
    return Outcome(output, step.next)


def _wants_json(step: Step) -> bool:
    return (
        bool(named_outputs(step))
        or truthy(step.setting("json"))
        or truthy(step.setting("output_schema"))
        or as_map(step.setting("response_format")).get("type") == "json_object"
    )


def _request(step: Step, scope: Scope) -> ChatRequest:
    if outputs := named_outputs(step):
        rules = describe(outputs, scope.wording)
    else:
        rules = scope.wording("steps.json_only") if _wants_json(step) else ""
    role = scope.text(step.setting("system"))
    request = chat_request(step, tutor_messages(step, scope, role, rules, _content(step, scope)))
    if truthy(wanted := step.setting("response_format")):
        return replace(request, params=request.params | {"response_format": wanted})
    return request


def _content(step: Step, scope: Scope) -> Value:
    content = scope.state.content
    if (template := step.setting("user")) is not None:
        media = [] if step.setting("includeInputMedia") is False else media_of(content)
        content = with_media(as_content(scope.value(template)), media)
    content = with_media(content, _images(step, scope))
    if step.setting("pictures") is not True:
        return content
    pictures = scope.state.conversation.pictures.for_models(scope.wording)
    if isinstance(content, list):
        return [text_part(pictures), *content]
    return f"{pictures}\n\n{content}" if content else pictures


def _images(step: Step, scope: Scope) -> list[Value]:
    images = scope.value(step.setting("images"))
    if is_nullish(images):
        return []
    addresses = [as_text(as_map(image).get("image_url")) for image in as_list(images)]
    if not isinstance(images, list) or not all(addresses):
        message = f'Step "{step.id}": `images` must give a list of objects with an `image_url`.'
        raise HornbookError("invalid_image_source", message, 400)
    return [{"type": "image_url", "image_url": {"url": address}} for address in addresses]


STEP: Final = StepType(MANIFEST, check=check, run=run)
