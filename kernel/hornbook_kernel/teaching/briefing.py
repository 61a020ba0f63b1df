"""Deciding a turn's brief: concern, moment, tries, act, diagnosis and items (spec/brief.md).

Every host comes through `Briefing`, so all of them have the same brief and the same defaults.
"""

from dataclasses import replace
from functools import cached_property, partial
from typing import Final

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.concerns import read_concern
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.safety import own_words
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.choosing import Items, candidates, choose, with_general_guidance
from hornbook_kernel.teaching.diagnosis import Diagnosis, Problem, diagnose, read_problem
from hornbook_kernel.teaching.ladder import Act
from hornbook_kernel.teaching.moments import Kind, Standing, read_exchanges, standing
from hornbook_kernel.teaching.picker import picker_request, read_pick
from hornbook_kernel.teaching.resolving import Teaching, resolve
from hornbook_kernel.teaching.similar import similar_problems
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.teaching.speaking_first import stand_in_message
from hornbook_kernel.values import Value, as_text, cut
from hornbook_kernel.wording import Wording

REPEATED_AFTER: Final = 2

_ERROR_LENGTH: Final = 300


def make_brief(
    settings: Value, section: str | None, situation: Situation, wording: Wording
) -> Brief:
    """The brief by rules alone."""
    return Briefing(resolve(settings, section, wording), situation, wording).by_rules()


class Briefing:
    """Reads one turn once, and makes its brief by rules or from a picker's answer."""

    def __init__(self, teaching: Teaching | None, situation: Situation, wording: Wording) -> None:
        self._teaching = teaching
        self._situation = situation
        self._wording = wording
        concern = situation.concern or read_concern(own_words(situation.message))
        self._concern = concern if concern.level == "clear" else None
        self._brief = partial(Brief, teaching=teaching, wording=wording, notes=situation.notes)

    def by_rules(self) -> Brief:
        if first := self._situation.first:
            return self._brief(moment=first.kind, first=first)
        if self._concern:
            # BRIEF-2: nothing is taught, counted or diagnosed on such a turn.
            tries = self._tries(sum(self._standing.tried))
            return self._brief(moment=Kind.OTHER.value, tries=tries, concern=self._concern)
        return self._decide(self._standing.kind, sum(self._standing.tried), None)

    def picker_request(self, model: str) -> ChatRequest | None:
        """The request for the picker model, or None when it has nothing to decide."""
        if not self._teaching or self._situation.first or self._concern:
            return None
        question, exchanges = self._situation.question, self._standing.exchanges
        return picker_request(model, question, exchanges, self._candidates, self._wording)

    def by_picker(self, answer: Value) -> Brief:
        """The brief from a picker's text or chat completion, or by rules if that is unusable."""
        if self._situation.first or self._concern:
            return self.by_rules()
        try:
            completion = read_answer(answer)
        except HornbookError as error:
            return self.without_picker(error.message)
        picked = read_pick(completion.content, self._standing.exchanges, self._candidates)
        if picked is None:
            reason = "The picker did not answer with JSON that labels each message."
            return replace(self.without_picker(reason), usage=completion.usage)
        *earlier, latest = picked.labels
        unseen = self._standing.tried[: len(self._standing.tried) - len(earlier)]
        brief = self._decide(latest, sum(unseen) + earlier.count(Kind.ATTEMPT), picked.items)
        return replace(brief, by_model=True, usage=completion.usage)

    def without_picker(self, reason: str) -> Brief:
        return replace(self.by_rules(), picker_error=cut(reason, _ERROR_LENGTH))

    @cached_property
    def _standing(self) -> Standing:
        turn = self._situation
        keys = [key for key in dict.fromkeys([turn.answer, *turn.accepts]) if key]
        exchanges = read_exchanges(turn.history, turn.message, stand_in_message(self._wording))
        return standing(exchanges, turn.question, keys, turn.locale)

    @cached_property
    def _candidates(self) -> Items:
        if not self._teaching or self._teaching.is_whole:
            return Items()
        return candidates(self._teaching.context, self._situation.extra, self._wording)

    def _tries(self, counted: int) -> int:
        turn = self._situation
        return counted + turn.tries_elsewhere if turn.tries is None else turn.tries

    def _decide(self, kind: Kind, counted: int, picked: Items | None) -> Brief:
        turn, found = self._situation, self._standing
        is_right = found.is_right if turn.reached is None else turn.reached
        reached = is_right or (turn.reached is None and (found.was_right or turn.solved))
        is_sure = reached or turn.reached is not None or found.is_checkable
        tries = self._tries(counted)
        kind = Kind.ATTEMPT if is_right and found.is_right else kind
        is_repeated = tries >= REPEATED_AFTER and kind is not Kind.OTHER and not reached
        moment = "repeated" if is_repeated else kind.value
        diagnosis = None
        if not reached and kind is Kind.ATTEMPT:
            diagnosis = diagnose(
                turn.question, found.exchanges[-1].learner, turn.answer, turn.locale
            )
        chosen = self._choose(moment, diagnosis) if picked is None else picked
        brief = self._brief(
            moment=moment,
            tries=tries,
            is_right=is_right,
            is_explained=turn.is_explained,
            reached=reached if is_sure else None,
            diagnosis=diagnosis,
            chosen=with_general_guidance(chosen, self._candidates),
        )
        act = self._act(brief, kind)
        return replace(brief, act=act) if act else brief

    def _act(self, brief: Brief, kind: Kind) -> Act | None:
        """Choose the act that the reply must be (LADDER-2)."""
        teaching = self._teaching
        if not teaching or (teaching.is_whole and not teaching.ladder):
            return None
        if brief.is_right:
            return Act("confirm", brief.tries)
        if not teaching.ladder or brief.reached or brief.is_explained or kind is Kind.OTHER:
            return None
        name = teaching.ladder.rung(brief.tries, is_stuck=kind is Kind.STUCK)
        later = brief.tries - teaching.ladder.example_after
        problem = read_problem(self._situation.question, self._situation.answer)
        return Act(
            name,
            brief.tries,
            example=self._example(problem, later) if problem and name == "example" else None,
            own_problem=problem,
            is_conditional=brief.reached is None and kind is Kind.ATTEMPT,
        )

    def _example(self, problem: Problem, later_tries: int) -> Problem | None:
        """Pick a similar problem: another for each try, and one not yet shown (LADDER-9)."""
        if not (problems := similar_problems(problem)):
            return None
        start = later_tries % len(problems)
        in_turn = [*problems[start:], *problems[:start]]
        shown = "".join("|".join(each.tutor for each in self._standing.exchanges).split())
        fresh = (each for each in in_turn if "".join(str(each).split()) not in shown)
        return next(fresh, in_turn[0])

    def _choose(self, moment: str, diagnosis: Diagnosis | None) -> Items:
        if not self._teaching or not any(self._candidates):
            return Items()
        turn = self._situation
        found = diagnosis.does(self._wording) if diagnosis else ""
        said = "\n".join([found, *self._standing.exchanges[-1]])
        goal = as_text(self._teaching.context.get("goal"))
        return choose(self._candidates, moment, said, goal, len(turn.history) // 2)
