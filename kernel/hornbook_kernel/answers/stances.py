"""What a text does with each mention: offers it, denies it, works with it (ANS-22 to ANS-27).

Only the few terms on each side of a mention are looked at, and a summary of its clause.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final

from hornbook_kernel.answers.key import Key
from hornbook_kernel.answers.mentions import Kind, Mention, find_mentions
from hornbook_kernel.answers.terms import Term, read_terms
from hornbook_kernel.answers.vocabulary import CLAUSE_BREAKS, Role

_REACH: Final = 8
_CUES: Final = frozenset({Role.CUE, Role.EQUALS, Role.ANSWER})
_LOOKED_PAST: Final = _CUES | {Role.FILLER, Role.OPTION}
_ARITHMETIC: Final = frozenset({Role.QUANTITY, Role.VARIABLE, Role.OPERATOR})


class Stance(Enum):
    WORKING = auto()
    """An operand: the 7 of "7 × 8"."""
    ASIDE = auto()
    """Not about the answer: "page 4"."""
    DENIED = auto()
    ASKED_ABOUT = auto()
    """ "What is a whale?" """
    DECLARED = auto()
    """Called the answer."""
    RESULT = auto()
    """What a calculation comes to."""
    OFFERED = auto()
    PASSING = auto()
    """Code cannot tell whether it is offered."""


@dataclass(slots=True)
class Clause:
    roles: set[Role] = field(default_factory=set)
    on_topic: bool = False
    """Whether it has a content word of the question."""
    new_words: int = 0
    """How many of its other content words are no part of the key or of a choice."""


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a mention: the roles looked past, then the role and place reached."""

    past: frozenset[Role]
    role: Role
    at: int


@dataclass(frozen=True, slots=True)
class Remark:
    """A mention in its setting."""

    mention: Mention
    stance: Stance
    clause: Clause
    cued: bool
    """Whether it follows a word such as "is" or "got"."""


class Reading:
    """One text, read against one key."""

    def __init__(self, text: str, key: Key) -> None:
        self.terms = read_terms(text)
        self._key = key
        mentions = find_mentions(self.terms, key)
        self._clauses = _clauses(self.terms, mentions, key)
        self.remarks = [self._remark(mention) for mention in mentions]

    def _remark(self, mention: Mention) -> Remark:
        before = self._side(range(mention.first - 1, -1, -1)[:_REACH])
        after = self._side(range(mention.end, len(self.terms))[:_REACH])
        stance = self._set_aside(mention, before, after) or self._put_forward(
            mention, before, after
        )
        cued = bool(before.past & _CUES) or before.role is Role.PROPOSAL
        return Remark(mention, stance, self._clauses[mention.first], cued)

    def _role(self, at: int) -> Role:
        return self.terms[at].role if 0 <= at < len(self.terms) else Role.STOP

    def _side(self, places: Iterable[int]) -> Side:
        past: set[Role] = set()
        for at in places:
            if (role := self.terms[at].role) not in _LOOKED_PAST:
                return Side(frozenset(past), role, at)
            past.add(role)
        return Side(frozenset(past), Role.STOP, len(self.terms))

    def _set_aside(self, mention: Mention, before: Side, after: Side) -> Stance | None:
        if self._is_working(mention):
            return Stance.WORKING
        is_labelled = self._role(mention.first - 1) is Role.LABEL
        if (is_labelled and mention.kind is not Kind.OTHER_WORDS) or (
            mention.kind is Kind.QUANTITY and self._role(mention.end) is Role.OWN
        ):
            return Stance.ASIDE
        if before.role is Role.DENIAL or self._is_called_wrong(mention, after):
            return Stance.DENIED
        if before.role is Role.ASKING and before.past and Role.ANSWER not in before.past:
            return Stance.ASKED_ABOUT
        if before.role is Role.ASKING and self.terms[before.at].text != "what":
            return Stance.ASKED_ABOUT
        return None

    def _is_working(self, mention: Mention) -> bool:
        terms, first, end = self.terms, mention.first, mention.end
        left = first - 1 - (first > 0 and terms[first - 1].text == "(")
        if self._role(left) is Role.OPERATOR:
            return True
        if self._role(end) is Role.OPERATOR and not terms[end].text.isalpha():
            return True
        if self._are_multiplied(first) or self._are_multiplied(end):
            return True
        if mention.kind is not Kind.QUANTITY or self._role(first - 1) is not Role.EQUALS:
            return False
        side = []  # "2x = 18" is a step towards x
        for at in range(first - 2, -1, -1)[:_REACH]:
            if terms[at].role not in _ARITHMETIC:
                break
            side.append(terms[at].role)
        return len(side) > 1 and Role.VARIABLE in side

    def _are_multiplied(self, at: int) -> bool:
        """Whether this term and the one before it are written as a product, like 2x."""
        return (
            self._role(at - 1) in (Role.QUANTITY, Role.VARIABLE)
            and at < len(self.terms)
            and (self.terms[at].role is Role.VARIABLE or self.terms[at].text == "(")
            and self.terms[at - 1].end == self.terms[at].start
        )

    def _is_called_wrong(self, mention: Mention, after: Side) -> bool:
        if self.terms[mention.first].text in ("no", "false"):  # "No it isn't" agrees with itself.
            return False
        if after.role is not Role.DENIAL:
            return after.role is Role.WRONG
        denied = self._side(range(after.at + 1, len(self.terms))[:_REACH])
        return denied.role is Role.RIGHT or denied.role in CLAUSE_BREAKS

    def _put_forward(self, mention: Mention, before: Side, after: Side) -> Stance:
        if before.role is Role.WONDERING:
            return Stance.PASSING
        if Role.ANSWER in before.past or (
            Role.CUE in after.past
            and (after.role is Role.RIGHT or (Role.ANSWER in after.past and _ends(after)))
        ):
            return Stance.DECLARED
        follows_number = before.role in (Role.QUANTITY, Role.VARIABLE)
        if Role.EQUALS in before.past or (follows_number and Role.CUE in before.past):
            return Stance.RESULT
        clause = self._clauses[mention.first]
        if mention.given:
            return Stance.OFFERED if self._is_picked(clause, before, after) else Stance.PASSING
        if mention.kind is Kind.QUANTITY:
            return self._of_quantity(mention, clause, before)
        return self._of_words(mention, clause, before)

    def _is_picked(self, clause: Clause, before: Side, after: Side) -> bool:
        """Whether something that the question holds is chosen, and not merely repeated."""
        if before.role not in CLAUSE_BREAKS and before.role is not Role.OR:
            return self._key.question.offers_alternatives and _is_plain(clause, before)
        if _ends(after) or after.role in (Role.RIGHT, Role.DENIAL, Role.OR):
            return after.role is not Role.DENIAL or not after.past
        return self._key.question.offers_alternatives and _is_plain(clause, after)

    def _of_quantity(self, mention: Mention, clause: Clause, before: Side) -> Stance:
        term = self.terms[mention.first]
        opens = before.role in CLAUSE_BREAKS
        cued = bool(before.past & _CUES)
        unit = term.quantity and term.quantity.unit
        if unit and not self._key.knows(unit) and not clause.on_topic:
            alone = (opens or cued) and _ends(
                self._side(range(mention.end, len(self.terms))[:_REACH])
            )
            return Stance.OFFERED if alone else Stance.ASIDE
        if cued or clause.on_topic or (opens and clause.new_words <= 1):
            return Stance.OFFERED
        is_pronoun = term.text == "1" and term.end - term.start == len("one")
        closed = self._role(mention.end) is not Role.CONTENT
        return Stance.OFFERED if closed and not is_pronoun else Stance.PASSING

    def _of_words(self, mention: Mention, clause: Clause, before: Side) -> Stance:
        term = self.terms[mention.first]
        if mention.end - mention.first == 1 and (
            term.role is not Role.CONTENT or len(term.text) < 3
        ):
            if Role.OPTION in before.past:
                return Stance.OFFERED
            if Role.REQUEST in clause.roles or self._role(mention.end + 1) is Role.REQUEST:
                return Stance.ASIDE
            is_led = before.role in CLAUSE_BREAKS or before.past & _CUES
            stands_out = not clause.new_words or self._role(mention.end) in CLAUSE_BREAKS
            return Stance.OFFERED if is_led and stands_out else Stance.PASSING
        beside = (self._role(mention.first - 1), self._role(mention.end))
        return Stance.OFFERED if clause.on_topic or Role.CONTENT not in beside else Stance.PASSING


def _ends(after: Side) -> bool:
    return after.role in CLAUSE_BREAKS


def _is_plain(clause: Clause, side: Side) -> bool:
    """Whether a clause says "X is …" or "… is X" in the question's own words."""
    return Role.CUE in side.past and not clause.new_words and Role.DENIAL not in clause.roles


def _clauses(terms: Sequence[Term], mentions: Sequence[Mention], key: Key) -> list[Clause]:
    """The clause of each term."""
    named = {at for m in mentions if m.kind is Kind.PHRASE for at in range(m.first, m.end)}
    clauses = []
    clause = Clause()
    for at, term in enumerate(terms):
        if term.role in CLAUSE_BREAKS:
            clause = Clause()
        clause.roles.add(term.role)
        if term.role is Role.CONTENT and at not in named:
            if term.text in key.question.words:
                clause.on_topic = True
            else:
                clause.new_words += 1
        clauses.append(clause)
    return clauses
