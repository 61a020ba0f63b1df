"""A run's conversation, as a review reads it."""

from typing import Final

from hornbook_kernel.answers import OtherQuestion
from hornbook_kernel.answers.leak import MOST_TURNS
from hornbook_kernel.step_protocol.state import RunState
from hornbook_kernel.values import Map, Sealed, as_list, as_map, as_text, is_whole, to_list, to_text
from hornbook_kernel.vetting.dialogue import Dialogue, last_tutor_turn, learner_turns

_MOST_OTHERS: Final = 200


def dialogue_of(state: RunState) -> Dialogue:
    """Make the dialogue of a run's turn. A VETTING step then adds what its own settings choose."""
    context = as_map(state.turn.context)
    teaching = as_map(as_map(context.get("workspace")).get("teaching"))
    sealed = context if isinstance(context, Sealed) else Sealed({}, {})
    others = map(as_map, as_list(sealed.hidden.get("other_answer_keys"))[:_MOST_OTHERS])
    return Dialogue(
        message=state.content,
        said=learner_turns(state.turn.conversation.history, state.content, MOST_TURNS),
        teaching_text=as_text(context.get("teaching_view")),
        brief=state.brief.brief if state.brief else None,
        reviewer_reads_message=teaching.get("reviewer_reads") == "message",
        already_reached=context.get("answer_reached") is True,
        sealed_keys=tuple(to_text(key) for keys in sealed.own_keys for key in to_list(keys)),
        open_question=as_text(context.get("question")),
        tutor_said=last_tutor_turn(state.turn.conversation.history),
        withholds_answers=teaching.get("help") != "explain",
        answer_is_shown=context.get("answer_shown") is True,
        other_questions=tuple(map(_other_question, others)),
        locale=as_text(context.get("locale")),
    )


def _other_question(entry: Map) -> OtherQuestion:
    return OtherQuestion(
        number=int(number) if is_whole(number := entry.get("number")) else 0,
        question=as_text(entry.get("question")),
        answer=to_text(entry.get("answer_key")),
        is_next=entry.get("next") is True,
    )
