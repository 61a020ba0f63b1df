"""Reviewing one reply that was written elsewhere, with no agent around it (VET-32 to VET-34)."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.chat.caller import Caller
from hornbook_kernel.chat.recent import RECENT_MESSAGES, recent_messages
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.safety import ConcernWatch, fallback_line, with_caring_line
from hornbook_kernel.tasks import Task
from hornbook_kernel.teaching import teaching_warnings
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Fields, Map, Value, as_text, is_number, is_whole, to_text, trim
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.rounds import vet
from hornbook_kernel.vetting.settings import (
    MISNAMED_KEYS,
    MOST_ATTEMPTS,
    misnamed_key,
    read_settings,
)

_MOST_REWRITES: Final = MOST_ATTEMPTS - 1


def check(
    fields: Fields, caller: Caller, watch: ConcernWatch, max_history: int = RECENT_MESSAGES
) -> Task[Map]:
    """Review one reply. A reviewer that cannot be reached gives `unverified`, not an error."""
    settings = read_settings(_config(fields))
    dialogue = _dialogue(fields, caller, watch)
    dialogue = replace(dialogue, history=recent_messages(dialogue.history, max_history))
    fallback = trim(fields.text("fallback", ""))
    vetted = yield from vet(settings, dialogue, caller, watch)
    reply = vetted.content
    if vetted.outcome == "attention":
        reply = with_caring_line(reply, caller.wording, watch.language)
    is_withheld = vetted.outcome == "unverified"
    return {
        "outcome": vetted.outcome,
        "passed": vetted.outcome == "passed",
        "text": (fallback or fallback_line(caller.wording, watch.language))
        if is_withheld
        else reply,
        "feedback": vetted.for_writer if is_withheld else None,
        "reply": reply,
        "revised": reply != settings.draft,
        "stop_reason": vetted.stop_reason,
        "rounds": [each.to_json() for each in vetted.rounds],
        "reviewer": settings.reviewer.name,
        "usage": vetted.usage.to_json(),
        "model_calls": vetted.model_calls,
        **({"answer_reached": True} if vetted.answer_reached else {}),
        **vetted.act_fields(),
        **({"brief": dialogue.brief.to_record()} if dialogue.brief else {}),
    }


def _config(fields: Fields) -> Map:
    """Turn the check's input into the settings of a VETTING step."""
    reply = trim(as_text(fields.value("reply")))
    if not reply:
        raise _invalid("`reply` must be the text to check, and not blank.")
    for name in filter(fields.__contains__, MISNAMED_KEYS):
        raise _invalid(misnamed_key(name))
    key, question = _answer_key(fields), trim(fields.text("question", ""))
    if key and not question:
        raise _invalid("An answer key needs its `question`.")
    rewrites = 0 if fields.value("rewrite") is None else fields.value("rewrite")
    if not is_whole(rewrites) or not 0 <= rewrites <= _MOST_REWRITES:
        raise _invalid(f"`rewrite` must be a whole number from 0 to {_MOST_REWRITES}.")
    model, reviewer = trim(fields.text("model", "")), trim(fields.text("reviewer", ""))
    if not model and not reviewer:
        raise _invalid("Name the model that reviews, as `reviewer` or `model`.")
    return {
        "mode": "full" if key else "simple",
        "draft": reply,
        "max_attempts": 1 + rewrites,
        "model": model or reviewer,
        "verification_model": reviewer or model,
        "chat_prompt": fields.text("instructions", ""),
        "require_closing_question": fields.flag("closing_question", default=True),
        "guideline": fields.text("guideline", ""),
        "reference": fields.text("reference", ""),
        "question": question,
        "answer_key": key,
        "key_concepts": _text_or_list(fields, "key_concepts"),
        "explanation": fields.text("explanation", ""),
    }


def _dialogue(fields: Fields, caller: Caller, watch: ConcernWatch) -> Dialogue:
    history: list[Value] = [message.entries for message in fields.each("history")]
    settings = fields.value("teaching")
    for _, advice in teaching_warnings(settings):
        caller.warn("teaching_settings", advice)
    teaching = resolve(settings, fields.text("section", None), caller.wording)
    dialogue = Dialogue.of(
        history, _text_or_list(fields, "message"), teaching, fields.text("locale", "")
    )
    if not teaching or not dialogue.message:
        return dialogue
    # BRIEF-20: the brief that the reply's writer had, made again from the same facts.
    situation = Situation.from_json(Fields(fields.entries | {"answer": _answer_key(fields)}))
    briefing = Briefing(teaching, replace(situation, concern=watch.concern), caller.wording)
    picked = fields.value("picker_answer")
    brief = briefing.by_rules() if picked is None else briefing.by_picker(picked)
    return replace(dialogue, brief=brief, already_reached=situation.reached is True)


def _answer_key(fields: Fields) -> str:
    key = fields.value("answer_key")
    return to_text(key) if is_number(key) else trim(fields.text("answer_key", ""))


def _text_or_list(fields: Fields, key: str) -> Value:
    value = fields.value(key)
    return value if isinstance(value, list) else fields.text(key, "")


def _invalid(message: str) -> HornbookError:
    return HornbookError("invalid_check", message, 400)
