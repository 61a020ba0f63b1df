"""Reply: what the learner receives. It ends the run."""

from typing import Final

from hornbook_kernel.step_protocol.citations import Numbering, with_plain_markers
from hornbook_kernel.step_protocol.content import is_audio_address
from hornbook_kernel.step_protocol.manifest import Choice, Flow, Manifest, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType, always
from hornbook_kernel.values import Map, Value, as_text, cut, is_nullish, to_list, truthy

MANIFEST: Final = Manifest(
    "output",
    "Reply",
    "start",
    summary="Answer the learner and end the run.",
    use="Every graph needs one that the entry can reach.",
    sentence=("Answers the learner", " with {text}", ", attaching {attachments}"),
    flow=Flow("terminal"),
    setup=(Templated("text", "Text", "What the learner reads."),),
    option=(
        Templated("attachments", "Attachments", "Addresses of pictures or audio.", widget="text"),
        Templated("data", "Data", "A value for the host, beside the text.", widget="json"),
    ),
    advanced=(
        Choice(
            "sources",
            "Source list",
            "How a plain chat client is shown the sources cited.",
            ("none", "markdown", "text"),
            default="none",
        ),
    ),
)


def run(step: Step, scope: Scope) -> Outcome:
    sources, template = scope.state.sources, step.setting("text")
    numbering = Numbering(sources)
    # A sub-agent's markers keep the run's numbers, for its caller's Reply to renumber.
    renumber = with_plain_markers if scope.run.prefix else numbering.renumber
    text = renumber(sources.without_source_list(scope.text(template)))
    attached = to_list(scope.value(step.setting("attachments")))
    output: Map = {
        "text": text,
        "attachments": [_attachment(one) for one in attached if truthy(one)],
    }
    if numbering.citations:
        output["citations"] = numbering.citations
    # `data` is for the host, so a draft in it does not cost the learner the reply.
    reply = scope.reply_of(template, _source_style(step))
    if not is_nullish(data := scope.value(step.setting("data"))):
        output["data"] = data
    return Outcome(output, reply=reply)


def _attachment(attached: Value) -> Value:
    if not isinstance(attached, str):
        return attached
    return {"type": "audio" if is_audio_address(attached) else "image", "url": attached}


def _source_style(step: Step) -> str:
    style = step.setting("sources")
    return "text" if style is True else as_text(style) if style in ("markdown", "text") else "none"


def shorten(output: Map, preview: Map) -> Map:
    return preview | output | {"text": cut(as_text(output["text"]), 4000)}


STEP: Final = StepType(MANIFEST, run=run, may_start_late=always, shorten=shorten)
