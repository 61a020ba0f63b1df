"""VETTING: write a reply, have a second model review it, and rewrite until it passes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Final

from hornbook_kernel.expressions import paths_read, placeholders
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    MODEL,
    Choice,
    Flow,
    Manifest,
    Output,
    Part,
    Setting,
    Switch,
    Templated,
    Whole,
    history_switch,
    message_setting,
    model_parameters,
)
from hornbook_kernel.step_protocol.prompts import history_for, page_note
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType, always
from hornbook_kernel.tasks import Task
from hornbook_kernel.trace_records import ACT_FIELDS
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    cut,
    to_list,
    to_number,
    to_text,
    trim,
    truthy,
)
from hornbook_kernel.vetting import DEFAULT_REVIEWER, read_settings
from hornbook_kernel.vetting.settings import (
    MISNAMED_KEYS,
    MOST_ATTEMPTS,
    ReviewSettings,
    misnamed_key,
)

if TYPE_CHECKING:
    from hornbook_kernel.vetting.dialogue import Dialogue
    from hornbook_kernel.vetting.outcome import Vetted

_FULL: Final[Map] = {"is": {"mode": "full"}}
_SIMPLE: Final[Map] = {"not": _FULL}

MANIFEST: Final = Manifest(
    "vetting",
    "VETTING",
    "safety",
    summary="Have a second model review a reply before the learner sees it.",
    use="Wire `unverified` and `attention`: with only `next`, the learner gets a fixed line.",
    sentence=("Reviews a reply", " drafted as {draft}", ", in up to {max_attempts} rounds"),
    flow=Flow("branches", ("passed", "unverified", "attention")),
    calls_model="always",
    setup=(
        Choice(
            "mode",
            "Mode",
            "Review by a guideline, or by a key.",
            ("simple", "full"),
            default="simple",
        ),
        Templated("guideline", "Guideline", "Rules for each reply.", widget="prompt", when=_SIMPLE),
        Templated("question", "Question", "The problem being worked on.", when=_FULL),
        Templated("answer_key", "Answer key", "Only the reviewer sees it.", when=_FULL),
        MODEL,
        Templated("draft", "Draft", "A reply from an earlier step, to review first."),
    ),
    option=(
        Templated("reference", "Reference", "Facts that only the reviewer sees.", when=_SIMPLE),
        Templated("key_concepts", "Concepts", "Separated by commas.", widget="text", when=_FULL),
        Templated("explanation", "Explanation", "How the answer is reached.", when=_FULL),
        Templated("chat_prompt", "Writer's prompt", "Replaces the usual one.", widget="prompt"),
        Setting(
            "verification_model",
            "Reviewer",
            "Judges each reply.",
            widget="model",
            default=DEFAULT_REVIEWER,
        ),
        Templated(
            "verification_prompt", "Review prompt", "For full mode.", widget="prompt", when=_FULL
        ),
        Switch(
            "require_closing_question", "Closing question", "Replies must end on one.", default=True
        ),
        message_setting("input"),
        history_switch(default=True),
    ),
    recovery=(Whole("max_attempts", "Rounds", "A draft counts.", 1, MOST_ATTEMPTS, default=3),),
    advanced=(
        *model_parameters("", "Writer", temperature=0.7),
        *model_parameters("verification_", "Reviewer", temperature=0.1),
    ),
    parts=(Part("@outcomes"),),
    outputs=(
        Output("content", "string", "The last reply, passed or not"),
        Output("passed", "boolean", "Whether a review passed it"),
        Output("outcome", "string", "passed, unverified or attention"),
        Output("requires_attention", "boolean", "Whether an adult should look"),
        Output("verification", "string", "The last verdict"),
        Output("attempts", "number", "Rounds that had a reply"),
        Output("stop_reason", "string", "Why the rounds ended"),
        Output("revised", "boolean", "Whether the draft was replaced", {"set": "draft"}),
        Output("attempt_details", "list", "Each round"),
        Output("act", "string", "The ladder's act: confirm, ask, hint or example"),
        Output("code_checks", "list", "The checks by code that a draft did not meet"),
        Output("stepped_down", "string", "The lower act that passed, if one did"),
    ),
    starter={"mode": "simple", "max_attempts": 3},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    yield from checks.declared(MANIFEST, config, "mode")
    has_key = truthy(config.get("question")) and truthy(config.get("answer_key"))
    if config.get("mode") == "full" and config.get("items") is None and not has_key:
        yield "Full mode needs both `question` and `answer_key`, or `items`."
    if config.get("answer_key") is None:
        yield from (misnamed_key(name) for name in MISNAMED_KEYS if name in config)
    if (attempts := config.get("max_attempts")) is not None:
        yield from checks.whole("max_attempts", to_number(attempts), 1, MOST_ATTEMPTS)
    yield from checks.declared(MANIFEST, config, "require_closing_question")
    for prefix in ("", "verification_"):
        numbers = ("max_tokens", "max_completion_tokens", "temperature", "top_p")
        yield from _check_word(config, prefix + "model")
        yield from checks.declared(MANIFEST, config, *(prefix + key for key in numbers))
        yield from _check_word(config, prefix + "reasoning_effort")
    yield from checks.declared(MANIFEST, config, "draft")


def _check_word(config: Map, key: str) -> Iterator[str]:
    if config.get(key) is not None and not trim(as_text(config[key])):
        yield checks.must(key, "text that is not blank")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    # Checking a graph loads this module too, and needs none of the readers of answers.
    from hornbook_kernel.step_protocol.dialogues import dialogue_of
    from hornbook_kernel.vetting.rounds import vet

    config, dialogue = _rendered(step, scope), _for_step(dialogue_of(scope.state), step, scope)
    mode = step.setting("mode", "simple")
    scope.acted_on = record = {"mode": mode, "message": dialogue.message}
    if draft := trim(as_text(config.get("draft"))):
        record["draft"] = cut(draft, 4000)
    settings = read_settings(config)
    record["mode"] = settings.mode
    dialogue = _with_own_problem(dialogue, settings, scope)
    vetted = yield from vet(settings, dialogue, scope, scope.state.concerns)
    _note_outcome(vetted, step, scope)
    return Outcome(vetted.to_json(), step.branch(vetted.outcome))


def _with_own_problem(dialogue: "Dialogue", settings: ReviewSettings, scope: Scope) -> "Dialogue":
    """Make the brief again if the step's templates give a problem that the run did not know."""
    held, items = scope.state.brief, settings.items or settings.unseen_keys
    if not held or len(items) != 1 or items[0].answer in dialogue.sealed_keys:
        return dialogue
    held.take_problem(items[0].question, items[0].answer)
    return replace(dialogue, brief=held.brief)


def _note_outcome(vetted: "Vetted", step: Step, scope: Scope) -> None:
    reviews, held_back = scope.state.reviews, vetted.held_back
    for text in held_back:
        reviews.withhold_draft(text)
    if vetted.settings.draft and held_back[0]:
        # A draft may be another step's text with the author's words around it.
        sources = placeholders(as_text(step.setting("draft")))
        reviews.withhold(to_text(scope.evaluate(source)) for source in sources)
    reviews.add(vetted.outcome, vetted.content)
    if vetted.outcome == "attention":
        reviews.cared = True
        reviews.caring.append(trim(vetted.content))
        others = (step.branch("passed"), step.branch("unverified"))
        reviews.attention_routed |= not scope.place.label and step.branch("attention") not in others


def templates_of(step: Step) -> list[str]:
    """The settings that are rendered in this step's mode."""
    mode, templates = step.setting("mode"), ["draft", "chat_prompt"]
    if mode != "full":
        templates += ["guideline", "reference"]
    if step.setting("items") is not None:
        templates += ["items"]
    elif mode == "full" or step.setting("answer_key") is not None:
        templates += ["question", "answer_key"]
        templates += [] if mode == "simple" else ["key_concepts", "explanation"]
    return templates if mode == "simple" else [*templates, "verification_prompt"]


def _rendered(step: Step, scope: Scope) -> Map:
    config = dict(step.config)
    if step.setting("items") is not None:
        config["items"] = to_list(scope.value(config["items"]))
    texts = [key for key in templates_of(step) if isinstance(config.get(key), str)]
    return config | {key: scope.text(config[key]) for key in texts}


def _for_step(dialogue: "Dialogue", step: Step, scope: Scope) -> "Dialogue":
    template = step.setting("input")
    return replace(
        dialogue,
        history=history_for(step, scope),
        page_note=page_note(scope),
        message=dialogue.message if template is None else scope.text(template),
        already_reached=dialogue.already_reached and _uses_context_key(step),
        answer_is_shown=dialogue.answer_is_shown and _uses_context_key(step),
    )


def _uses_context_key(step: Step) -> bool:
    """Say whether the step's key is the context's.

    The host's `answer_reached` is about that key and no other.
    """
    if step.setting("items") is not None:
        return False
    sources = placeholders(as_text(step.setting("answer_key")))
    return any("context.answer_key" in paths_read(source) for source in sources)


def shorten(output: Map, preview: Map) -> Map:
    """Shorten a long output for the record. Every round stays, with an equal share of the room."""
    rounds = [as_map(entry) for entry in as_list(output["attempt_details"])]
    share = 10_000 // len(rounds)
    room = {
        "verification": share // 5,
        "reply": min(1500, share // 2),
        "feedback": min(1000, share * 3 // 10),
    }
    details: list[Value] = [
        entry | {key: cut(as_text(entry[key]), room[key]) for key in room if entry[key]}
        for entry in rounds
    ]
    kept: tuple[str, ...] = ("outcome", "passed", "attempts", "stop_reason", *ACT_FIELDS)
    return preview | {
        "preview": cut(as_text(preview["preview"]), 2000),
        **{key: output[key] for key in kept if key in output},
        "attempt_details": details,
    }


STEP: Final = StepType(MANIFEST, check=check, run=run, may_start_late=always, shorten=shorten)
