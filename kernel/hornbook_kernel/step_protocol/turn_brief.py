"""A run's brief: the problem that it is about, and what the conversation keeps (BRIEF-17)."""

from dataclasses import replace
from hashlib import sha256

from hornbook_kernel.step_protocol.conversation import Conversation, CurrentProblem
from hornbook_kernel.teaching.briefing import Briefing
from hornbook_kernel.teaching.resolving import Teaching
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Value
from hornbook_kernel.wording import Wording


class TurnBrief:
    """The brief of a run.

    It is made at the start, and again if a VETTING step holds another problem.
    """

    def __init__(
        self,
        teaching: Teaching | None,
        situation: Situation,
        conversation: Conversation,
        wording: Wording,
    ) -> None:
        self._teaching = teaching
        self._conversation = conversation
        self._wording = wording
        self.picker_answer: Value = None
        """It holds for another problem too, if that has as many of the learner's messages."""
        self._read(situation)

    def take_problem(self, question: str, answer: str) -> None:
        """Make the brief again for this problem.

        The host's count of tries does not carry over to another question.
        """
        given = self.situation
        if (question, answer) != (given.question, given.answer):
            if question != given.question:
                given = replace(given, tries_elsewhere=0, solved=False)
            self._read(replace(given, question=question, answer=answer, accepts=()))

    def _read(self, situation: Situation) -> None:
        self.situation = replace(situation, history=self._history(situation.question))
        self.briefing = briefing = Briefing(self._teaching, self.situation, self._wording)
        picked = self.picker_answer
        self.brief = briefing.by_rules() if picked is None else briefing.by_picker(picked)

    def _history(self, question: str) -> list[Value]:
        history, before = self._conversation.history, self._conversation.problem
        if not question or not before:
            return history
        about_it = before.messages if before.id == _digest(question) else 0
        return history[max(0, len(history) - about_it) :]


def problem_after_turn(before: Conversation, brief: TurnBrief | None) -> CurrentProblem | None:
    """Give the conversation's `problem` once the turn has added its two messages.

    A turn with no question does not end the problem.
    """
    if brief and brief.situation.question:
        return CurrentProblem(_digest(brief.situation.question), len(brief.situation.history) + 2)
    return before.problem and replace(before.problem, messages=before.problem.messages + 2)


def _digest(question: str) -> str:
    return sha256(question.encode("utf-8", "replace")).hexdigest()[:16]
