"""Holding any agent's reply to the teaching settings and the context's key (SAFE-18)."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.run.delivery import with_text
from hornbook_kernel.run.walk import Walker
from hornbook_kernel.step_protocol.dialogues import dialogue_of
from hornbook_kernel.step_protocol.state import WalkPosition
from hornbook_kernel.step_protocol.step import Reply, Step
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_map, as_text, trim
from hornbook_kernel.vetting import DEFAULT_REVIEWER, read_settings
from hornbook_kernel.vetting.code_checks import failed_check
from hornbook_kernel.vetting.turn import Turn

STEP_ID: Final = "review_all"

_ATTEMPTS: Final = 3
_WRITERS: Final = ("llm", "agent", "vetting")


def review_reply(walker: Walker, output: Map, reply: Reply) -> Task[tuple[Map, Reply]]:
    """Review the walk's reply in one more VETTING step, which the trace shows like any other."""
    state, text = walker.state, as_text(output["text"])
    if state.concerns.flagged or reply.withheld or not (reply.is_computed and trim(text)):
        return output, reply
    if reply.review == "passed" and not _fails_by_code(walker, text):
        return output, reply
    # A draft is a template, and the reply's own braces must stay as they are.
    state.outputs[STEP_ID] = {"draft": text}
    walker.budget.most_calls += 2 * _ATTEMPTS + 1  # With room to step down.
    vetted = as_map((yield from walker.visit(_step(walker), WalkPosition())).output)
    review = as_text(vetted["outcome"])
    if vetted["revised"]:
        output = with_text(output, as_text(vetted["content"]), state)
    return output, replace(reply, review=review, withheld=review == "unverified")


def _fails_by_code(walker: Walker, text: str) -> bool:
    """Whether the code checks fail a reply that a VETTING step has passed.

    A step that reviewed the reply by a guideline never saw the key, so could not look for it.
    """
    host, dialogue = walker.host, dialogue_of(walker.state)
    key: Map = {"answer_key": next(iter(dialogue.sealed_keys), "")}
    settings = read_settings(key | {"question": dialogue.open_question})
    return host.code_checks and bool(
        failed_check(Turn(settings, dialogue, host.wording, host.now), text)
    )


def _step(walker: Walker) -> Step:
    """Make the extra VETTING step.

    Any rewrite is written by the model of the last model step that ran, with its instructions.
    """
    ran = (walker.graph.steps.get(as_text(as_map(each)["nodeId"])) for each in walker.trace.records)
    writers = [step for step in ran if step and step.type in _WRITERS]
    own = writers[-1].config if writers else {}
    roles = walker.models.roles
    model = own.get("model") or roles.get("reply") or roles.get("reviewer") or DEFAULT_REVIEWER
    config: Map = {
        "draft": f"{{{{{STEP_ID}.draft}}}}",
        "question": "{{context.question}}",
        "answer_key": "{{context.answer_key}}",
        "guideline": walker.host.wording("vetting.review_all_guideline"),
        "chat_prompt": own.get("system") or own.get("chat_prompt"),
        "require_closing_question": False,
        "max_attempts": _ATTEMPTS,
        "model": model,
        "verification_model": roles.get("reviewer") or own.get("verification_model") or model,
    }
    return Step(STEP_ID, "vetting", config, None, {})
