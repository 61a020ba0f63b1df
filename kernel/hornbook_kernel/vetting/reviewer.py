"""What the reviewer is sent, and when its answer counts as a review."""

from typing import Final

from hornbook_kernel.chat.caller import Caller
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.quoting import quote
from hornbook_kernel.chat.tokens import estimate_tokens
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, cut, to_text
from hornbook_kernel.vetting.settings import Item
from hornbook_kernel.vetting.turn import Turn, paragraphs
from hornbook_kernel.vetting.verdicts import PASS, Verdict, read_verdict

_MESSAGE_LENGTH: Final = 4000
_LONG_PROMPT_TOKENS: Final = 2000


def reviewer_prompt(turn: Turn) -> str:
    """Write the reviewer's system prompt (VET-9 to VET-12)."""
    limits = turn.teaching_limits
    return paragraphs(
        [
            *(_against_keys(turn) if turn.settings.mode == "full" else _against_guideline(turn)),
            turn.say("reviewer_reads_message") if _learner_message(turn) else "",
            limits and turn.say("reviewer_teaching", note=limits),
        ]
    )


def review_messages(turn: Turn, reply: str) -> list[Value]:
    """Make the two messages that ask for a review of this reply (VET-20)."""
    message = _learner_message(turn)
    quoted = paragraphs([message and quote("student_message", message), quote("response", reply)])
    return [
        {"role": "system", "content": reviewer_prompt(turn)},
        {"role": "user", "content": turn.say("review_request", quoted=quoted, word=PASS)},
    ]


def require_room(messages: list[Value], caller: Caller) -> None:
    """Refuse a review that does not fit the context window (VET-29).

    A server would drop the front of a long prompt, and the rules with it.
    """
    estimate = estimate_tokens(messages)
    if estimate > caller.context_window:
        raise HornbookError(
            "review_too_long",
            f"The review needs about {estimate:,} tokens, and the context window is "
            f"{caller.context_window:,}. Shorten the reference or use a larger window.",
        )


def verdict_of(review: Completion, messages: list[Value], caller: Caller) -> Verdict:
    """Read the verdict.

    Raises if the reviewer did not finish, or passed text that it cannot have read.
    """
    if review.finish_reason == "length":
        raise HornbookError(
            "review_cut_off",
            "The reviewer reached its token limit before it finished. "
            "Raise `verification_max_tokens`, or use a reviewer that thinks less.",
            502,
        )
    verdict = read_verdict(review.content)
    if verdict.passed:
        _require_own_word(review, messages)
        _require_whole_prompt(review.usage.prompt, estimate_tokens(messages), caller)
    elif verdict.decorated:
        caller.warn(
            "review_verdict_decorated",
            f"The reviewer seems to mean {PASS} but wrote more than that word, which fails the "
            "reply. If it keeps doing so, use a reviewer that follows the format.",
        )
    return verdict


def _require_own_word(review: Completion, messages: list[Value]) -> None:
    """Refuse a pass that may be a quotation of `</think>PASS` in the reply (VET-35)."""
    if review.written != review.content and "/think>" in to_text(messages[-1]):
        message = "The reviewer's pass followed a thinking tag that the reply itself holds."
        raise HornbookError("review_ambiguous", message, 502)


def _require_whole_prompt(counted: int, estimate: int, caller: Caller) -> None:
    """Refuse a pass if the endpoint counted too few tokens of the prompt (VET-30).

    A count of 0 means that the endpoint does not count.
    """
    if estimate > _LONG_PROMPT_TOKENS and 0 < counted <= estimate / 2:
        error = HornbookError(
            "review_prompt_cut",
            f"The endpoint read {counted:,} tokens of a review prompt of about {estimate:,}, so "
            "its pass was not accepted. Give the reviewer a larger context window; for Ollama, "
            "set OLLAMA_CONTEXT_LENGTH on the server.",
            502,
        )
        caller.warn(error.code, error.message)
        raise error


def _against_guideline(turn: Turn) -> list[str]:
    return [
        turn.say("reviewer_guideline", guideline=turn.guideline),
        turn.say("verdict_format", word=PASS),
        _reference(turn),
    ]


def _reference(turn: Turn) -> str:
    reference = turn.settings.reference
    return reference and turn.say("reviewer_reference", reference=quote("reference", reference))


def _against_keys(turn: Turn) -> list[str]:
    items, guideline = turn.settings.items, turn.settings.guideline
    instructions = quote("tutor_instructions", turn.writer_instructions)
    answers = "; ".join(item.answer for item in items)
    concepts = "; ".join(concept for item in items for concept in item.concepts)
    concept_rule = concepts and turn.say("criterion_concepts", concepts=concepts)
    return [
        turn.settings.verification_prompt or turn.say("reviewer_aim", instructions=instructions),
        *(_key(turn, number, item) for number, item in enumerate(items, 1)),
        turn.say("criteria", answers=answers, concepts=concept_rule),
        "" if _learner_message(turn) else turn.say("reviewer_reads_reply"),
        turn.say("confirming"),
        guideline and turn.say("reviewer_also_guideline", guideline=guideline),
        _reference(turn),
        turn.say("verdict_format", word=PASS),
        turn.say("reason_without_key"),
        _reached_notice(turn),
    ]


def _key(turn: Turn, number: int, item: Item) -> str:
    parts = {
        "key_answer": item.answer,
        "key_concepts": "; ".join(item.concepts),
        "key_explanation": item.explanation,
    }
    lines = [turn.say(part, text=text) for part, text in parts.items() if text]
    return "\n".join([turn.say("question", number=number, text=item.question), *lines])


def _reached_notice(turn: Turn) -> str:
    """Tell the reviewer whether the learner has written the answer (VET-14)."""
    if not turn.progress.reached and turn.dialogue.answer_is_shown:
        return turn.say("reviewer_answer_shown")
    if not turn.progress.reached:
        return turn.say("reviewer_not_found") if turn.progress.not_found else ""
    notice = turn.say("reviewer_reached", which=turn.which_reached)
    return paragraphs([notice, turn.say("reviewer_reached_now") if turn.progress.now else ""])


def _learner_message(turn: Turn) -> str:
    """The learner's last message where the reviewer may read it, else nothing (VET-15)."""
    reads = turn.settings.reviewer_reads_message
    if reads is None:
        reads = turn.dialogue.reviewer_reads_message
    if turn.dialogue.brief and turn.dialogue.brief.first:
        return ""
    return cut(turn.dialogue.said[-1], _MESSAGE_LENGTH) if reads and turn.dialogue.said else ""
