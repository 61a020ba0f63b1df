"""`vetting`: one piece of a review that needs no model. The input's keys say which."""

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.safety import SAFETY_PREFIX
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.values import Fields, Map, to_text
from hornbook_kernel.vetting import read_settings
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.reviewer import reviewer_prompt
from hornbook_kernel.vetting.turn import Turn
from hornbook_kernel.vetting.verdicts import read_verdict
from hornbook_kernel.vetting.writer import writer_prompt
from hornbook_kernel.wording import Wording

_PROMPTS = {"generation": writer_prompt, "verification": reviewer_prompt}


def perform(fields: Fields) -> Map:
    if isinstance(review := fields.value("reviewer"), str):
        verdict = read_verdict(review)
        return {"passed": verdict.passed, "reason": verdict.feedback}
    if isinstance(reply := fields.value("reply"), str):
        # VET-18. Runs and checks read the marker in more spellings than this (SAFE-8).
        flagged = reply.startswith(SAFETY_PREFIX)
        return {"requires_attention": flagged, "content": reply.removeprefix(SAFETY_PREFIX)}
    if "answer" in fields:
        found = answer_reached(
            to_text(fields.value("answer")),
            fields.text("question", ""),
            fields.texts("said"),
            fields.text("locale", ""),
        )
        return {"reached": found.reached, "now": found.now, "checkable": found.checkable}
    return {"text": _prompt(fields)}


def _prompt(fields: Fields) -> str:
    prompt = _PROMPTS.get(fields.text("prompt"))
    if prompt is None:
        raise fields.fault("prompt", f"must be one of {', '.join(_PROMPTS)}")
    wording = Wording(fields.map("wording", None))
    teaching = resolve(fields.value("teaching"), fields.text("section", None), wording)
    dialogue = Dialogue.of(
        fields.items("history"), fields.value("message"), teaching, fields.text("locale", "")
    )
    settings = read_settings(fields.map("config", {}))
    return prompt(Turn(settings, dialogue, wording, fields.time("now", 0)))
