"""The messages that the writer is sent. They never hold an answer key or the reference."""

from hornbook_kernel.answers import without_key
from hornbook_kernel.safety import SAFETY_PREFIX
from hornbook_kernel.values import Value, cut, iso_time
from hornbook_kernel.vetting.turn import Turn, paragraphs
from hornbook_kernel.vetting.verdicts import SHORT_REASON_LENGTH


def writer_prompt(turn: Turn) -> str:
    """Write the writer's system prompt (VET-7, VET-8)."""
    moment = iso_time(turn.now)
    safety = turn.say("safety", prefix=SAFETY_PREFIX)
    clock = turn.say("clock", date=moment[:10], time=moment[11:16])
    # The one question of an `ask` is the closing question.
    act = turn.dialogue.act
    wants_closing = turn.settings.closing_question and not (act and act.name == "ask")
    closing = turn.say("closing_question") if wants_closing else ""
    if turn.settings.mode == "full":
        rules = [_questions(turn), clock, closing, safety, _reached_notice(turn)]
    else:
        rules = [safety, clock, closing]
    return paragraphs([turn.writer_instructions, *rules, turn.teaching_note])


def opening_messages(turn: Turn) -> list[Value]:
    """Make the messages of the writer's first request (VET-19)."""
    dialogue = turn.dialogue
    messages: list[Value] = [{"role": "system", "content": writer_prompt(turn)}]
    messages += dialogue.history
    if dialogue.page_note:
        messages.append({"role": "user", "content": dialogue.page_note})
    return [*messages, {"role": "user", "content": dialogue.message or turn.say("no_message")}]


def feedback_text(turn: Turn, reason: str) -> str:
    """The request to write a failed reply again, with no key in it (VET-23, VET-24)."""
    told = cut(_without_keys(turn, reason), SHORT_REASON_LENGTH[turn.settings.mode])
    feedback = [turn.say("feedback", reason=told), *_reminders(turn), turn.say("feedback_request")]
    return paragraphs(feedback)


def feedback_messages(reply: str, feedback: str) -> list[Value]:
    """Make the two messages that follow a failed reply.

    The feedback is a `user` message, because some providers move system messages to the front.

    The model would then carry on from the failed reply.
    """
    return [{"role": "assistant", "content": reply}, {"role": "user", "content": feedback}]


def _questions(turn: Turn) -> str:
    lines = []
    for number, item in enumerate(turn.settings.items, 1):
        lines.append(turn.say("question", number=number, text=item.question))
        lines += [turn.say(f"question_{name}", text=text) for name, text in item.details.items()]
    return turn.say("writer_questions", questions="\n".join(lines))


def _reached_notice(turn: Turn) -> str:
    """Tell the writer that the answer was reached or is shown.

    It is never told "not found", which would tell it that the learner's answer is wrong.
    """
    if not turn.progress.reached:
        return turn.say("writer_answer_shown") if turn.dialogue.answer_is_shown else ""
    part = "writer_reached_now" if turn.progress.now else "writer_reached_earlier"
    return turn.say(part, which=turn.which_reached)


def _reminders(turn: Turn) -> list[str]:
    if turn.settings.mode == "simple":
        return [turn.say("feedback_guideline", guideline=turn.guideline)]
    guide = turn.say("feedback_guide")
    if turn.progress.reached:
        return [guide, turn.say("feedback_reached", which=turn.which_reached)]
    if turn.dialogue.answer_is_shown:
        return [turn.say("writer_answer_shown")]
    return [guide] if turn.progress.not_found else [guide, turn.say("feedback_cannot_tell")]


def _without_keys(turn: Turn, reason: str) -> str:
    """Remove the keys from a reviewer's reason (VET-24).

    This comes before the reason is cut, so that no half of a key is left.
    """
    locale = turn.dialogue.locale
    if turn.settings.mode == "simple":
        for key in (*turn.dialogue.sealed_keys, *(item.answer for item in turn.keys_to_guard)):
            reason = without_key(reason, key, "", "", locale)
    for number, item in enumerate(turn.settings.items, 1):
        if number not in turn.progress.reached:
            reason = without_key(reason, item.answer, item.explanation, item.question, locale)
            for concept in item.concepts:
                reason = without_key(reason, concept, "", item.question, locale)
    return reason
