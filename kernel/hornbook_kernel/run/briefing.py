"""What a run knows for its brief, from its context and its graph (BRIEF-17, BRIEF-19)."""

from typing import Final

from hornbook_kernel.expressions import placeholders
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.step_protocol.state import Graph, Turn
from hornbook_kernel.step_protocol.turn_brief import TurnBrief
from hornbook_kernel.teaching.resolving import Teaching
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.teaching.speaking_first import KINDS, first_word
from hornbook_kernel.values import Map, Sealed, Value, as_map, as_text, to_list, to_text, trim
from hornbook_kernel.values.bounds import one_of, whole
from hornbook_kernel.wording import Wording

_MOST_TRIES: Final = 1000


def start_brief(
    turn: Turn,
    graph: Graph,
    settings: Value,
    section: str | None,
    teaching: Teaching | None,
    watch: ConcernWatch,
    wording: Wording,
) -> TurnBrief | None:
    """Start the turn's brief, or give None if the run has nothing to brief a writer on.

    `turn.context` must be sealed, and must not have the teaching settings attached yet.
    """
    context = as_map(turn.context)
    question, keys = _problem(context, graph)
    kind = one_of(context.get("speaks_first"), KINDS)
    # With no settings, a host may have written the instructions itself.
    notes = ["" if teaching else context.get("teaching_view"), context.get("step_view")]
    if not (teaching or question or kind or context.get("step_view")):
        return None
    situation = Situation(
        message=turn.text,
        question=question,
        answer=next(iter(keys), ""),
        accepts=keys[1:],
        tries_elsewhere=whole(context.get("question_tries"), 0, _MOST_TRIES) or 0,
        is_explained=context.get("answer_shown") is True,
        solved=context.get("answer_reached") is True,
        locale=as_text(context.get("locale")),
        notes="\n\n".join(filter(None, map(as_text, notes))),
        first=first_word(settings, section, kind, wording) if kind else None,
        concern=watch.concern,
    )
    return TurnBrief(teaching, situation, turn.conversation, wording)


def _problem(context: Map, graph: Graph) -> tuple[str, list[str]]:
    """Find the question and its keys: in the context, or else written in a VETTING step."""
    hidden = context.own_keys if isinstance(context, Sealed) else []
    question = trim(as_text(context.get("question")))
    keys = [trim(to_text(key)) for given in hidden for key in to_list(given)]
    if question or any(keys):
        return question, [] if context.get("marks_withheld") is True else [*filter(None, keys)]
    for step in graph.steps.values():
        written = [trim(to_text(step.setting(name))) for name in ("question", "answer_key")]
        if step.type == "vetting" and all(written) and not any(map(placeholders, written)):
            return written[0], written[1:]
    return "", []
