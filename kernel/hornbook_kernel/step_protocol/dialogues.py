"""A run's conversation, as a review reads it."""

from hornbook_kernel.step_protocol.state import RunState
from hornbook_kernel.values import Sealed, as_map, as_text, to_list, to_text
from hornbook_kernel.vetting import Dialogue, learner_turns


def dialogue_of(state: RunState) -> Dialogue:
    """What holds for the whole turn. A VETTING step adds what its own settings choose."""
    context = as_map(state.turn.context)
    teaching = as_map(as_map(context.get("workspace")).get("teaching"))
    hidden = context.hidden if isinstance(context, Sealed) else {}
    return Dialogue(
        message=state.content,
        said=learner_turns(state.turn.conversation.history, state.content),
        teaching_text=as_text(context.get("teaching_view")),
        brief=state.brief.brief if state.brief else None,
        reviewer_reads_message=teaching.get("reviewer_reads") == "message",
        already_reached=context.get("answer_reached") is True,
        sealed_keys=tuple(to_text(key) for keys in hidden.values() for key in to_list(keys)),
        open_question=as_text(context.get("question")),
    )
