"""What a text does with each mention: offers it, denies it, works with it (ANS-22 to ANS-27).

Only the few terms on each side of a mention are looked at, and a summary of its clause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile
from typing import Final

from hornbook_kernel.answers.key import Key
from hornbook_kernel.answers.markup import without_markup
from hornbook_kernel.answers.mentions import Kind, Mention, find_mentions
from hornbook_kernel.answers.roles import CLAUSE_BREAKS, Role
from hornbook_kernel.answers.spans import with_mathematics
from hornbook_kernel.answers.terms import Term, read_prose, terms_of
from hornbook_kernel.answers.tokens import has_words

_REACH: Final = 8
_SENTENCE: Final = 20
_CUES: Final = frozenset({Role.CUE, Role.EQUALS, Role.ANSWER})
_LOOKED_PAST: Final = _CUES | {Role.FILLER, Role.OPTION}
_COMPARISONS: Final = {">": "larger", "<": "smaller"}
_ARITHMETIC: Final = frozenset({Role.QUANTITY, Role.VARIABLE, Role.OPERATOR})


class Stance(Enum):
    WORKING = auto()
    """An operand: the 7 of "7 × 8"."""
    ASIDE = auto()
    """Not about the answer: "page 4"."""
    DENIED = auto()
    ASKED_ABOUT = auto()
    """The whale of "What is a whale?"."""
    DECLARED = auto()
    """Called the answer."""
    RESULT = auto()
    """What a calculation comes to."""
    OFFERED = auto()
    PASSING = auto()
    """Code cannot tell whether it is offered."""


CLAIMS: Final = (Stance.DECLARED, Stance.RESULT, Stance.OFFERED)


@dataclass(slots=True)
class Clause:
    roles: set[Role] = field(default_factory=set)
    on_topic: bool = False
    """Whether it has a content word of the question."""
    new_words: int = 0
    """How many of its other content words are no part of the key or of a choice."""

    @property
    def is_bare(self) -> bool:
        return not self.on_topic and not self.new_words


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a mention: the roles looked past, then the term reached."""

    past: set[Role]
    role: Role
    at: int
    text: str

    @property
    def is_break(self) -> bool:
        return self.role in CLAUSE_BREAKS

    @property
    def is_cue(self) -> bool:
        return self.role is Role.PROPOSAL or not self.past.isdisjoint(_CUES)


@dataclass(frozen=True, slots=True)
class Remark:
    """A mention, with the stance that the text takes on it and the clause that it is in."""

    mention: Mention
    stance: Stance
    clause: Clause
    cued: bool
    """Whether it follows a word such as "is" or "got"."""


class Reading:
    """One text, read against one key."""

    def __init__(self, text: str, key: Key) -> None:
        self.text = text
        self.key = key
        shown = without_markup(text)
        neutral = key.words if has_words(shown) else ()
        self.passage = read_prose(shown, key.question.locale_for(shown), neutral)
        self.language = self.passage.language
        self.terms = with_mathematics(self.passage, terms_of(self.passage), key)
        mentions = find_mentions(self.passage.text, self.terms, key)
        self._clauses = _clauses(self.terms, mentions, key)
        self.has_new_words = any(clause.new_words for clause in self._clauses)
        self.remarks: list[Remark] = []
        for mention in mentions:
            self.remarks.append(self._remark(mention))

    def clause_around(self, mention: Mention) -> tuple[list[Term], list[Term]]:
        """The terms of its clause before a mention, and after it."""
        before = self.terms[max(0, mention.first - _SENTENCE) : mention.first]
        after = self.terms[mention.end : mention.end + _SENTENCE]
        return _to_break(before[::-1])[::-1], _to_break(after)

    def is_in_question(self, at: int) -> bool:
        """Whether the sentence that goes on at this term ends in a question mark."""
        rest = self.terms[at : at + _SENTENCE]
        return next((term.text for term in rest if term.role is Role.STOP), "") == "?"

    def _remark(self, mention: Mention) -> Remark:
        before = self._side(range(mention.first - 1, -1, -1))
        after = self._side(range(mention.end, len(self.terms)))
        clause = self._clauses[mention.first]
        stance = self._set_aside(mention, before, after) or self._put_forward(
            mention, clause, before, after
        )
        return Remark(mention, stance, clause, before.is_cue)

    def role_at(self, at: int) -> Role:
        """The role of a term. Each end of the text is a stop."""
        return self.terms[at].role if 0 <= at < len(self.terms) else Role.STOP

    def _side(self, places: range) -> Side:
        past: set[Role] = set()
        for at in places[:_REACH]:
            if (role := self.terms[at].role) not in _LOOKED_PAST:
                return Side(past, role, at, self.terms[at].text)
            past.add(role)
        return Side(past, Role.STOP, places.stop, "")

    def _set_aside(self, mention: Mention, before: Side, after: Side) -> Stance | None:
        if self._is_working(mention):
            return Stance.WORKING
        is_labelled = self.role_at(mention.first - 1) is Role.LABEL
        if (is_labelled and mention.kind is not Kind.OTHER_WORDS) or (
            mention.kind is Kind.QUANTITY and self.role_at(mention.end) is Role.OWN
        ):
            return Stance.ASIDE
        if self._is_denied(before) or self._is_called_wrong(mention, after):
            return Stance.DENIED
        if before.role is Role.ASKING and Role.ANSWER not in before.past:
            return Stance.ASKED_ABOUT
        return None

    def _is_working(self, mention: Mention) -> bool:
        terms, first, end = self.terms, mention.first, mention.end
        left = first - 1 - (first > 0 and terms[first - 1].text == "(")
        if self.role_at(left) is Role.OPERATOR or terms[first].is_inside:
            return True
        mark = terms[end].text if self.role_at(end) is Role.OPERATOR else ""
        if mark and not mark.isalpha() and mark not in _COMPARISONS:
            return True
        if self._are_multiplied(first) or self._are_multiplied(end):
            return True
        if left < first - 1 and end + 1 < len(terms) and terms[end].text == ")":  # "(1/2)x"
            following = terms[end + 1]
            if following.role in _ARITHMETIC and following.start == terms[end].end:
                return True
        if mention.kind is not Kind.QUANTITY or self.role_at(first - 1) is not Role.EQUALS:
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
            self.role_at(at - 1) in (Role.QUANTITY, Role.VARIABLE)
            and at < len(self.terms)
            and (self.terms[at].role is Role.VARIABLE or self.terms[at].text == "(")
            and self.terms[at - 1].end == self.terms[at].start
        )

    def _is_denied(self, before: Side) -> bool:
        if before.role is Role.OR and self.remarks:  # "not 54 or 56"
            last = self.remarks[-1]
            return last.stance is Stance.DENIED and last.mention.end == before.at
        return before.role is Role.DENIAL

    def _is_called_wrong(self, mention: Mention, after: Side) -> bool:
        if self.terms[mention.first].text in ("no", "false"):  # "No it isn't" agrees with itself.
            return False
        if after.role is not Role.DENIAL:
            return after.role is Role.WRONG
        places = range(after.at, len(self.terms))
        skipped = sum(1 for _ in takewhile(lambda at: self.role_at(at) is Role.DENIAL, places))
        denied = self._side(places[skipped:])
        is_tag = denied.text == "?" and not after.past and not denied.past  # "es 36 no?"
        return denied.role is Role.RIGHT or (denied.is_break and not is_tag)

    def _put_forward(self, mention: Mention, clause: Clause, before: Side, after: Side) -> Stance:
        if before.role is Role.WONDERING:
            return Stance.PASSING
        is_called_right = after.role is Role.RIGHT or (Role.ANSWER in after.past and after.is_break)
        if before.role is Role.VARIABLE and Role.EQUALS in before.past:  # "The answer is x = 4."
            is_named = Role.ANSWER in self._side(range(before.at - 1, -1, -1)).past
            return Stance.DECLARED if is_named else Stance.RESULT
        if before.is_break and self._is_subjects_value(mention):
            return Stance.RESULT
        if Role.ANSWER in before.past or (Role.CUE in after.past and is_called_right):
            return Stance.DECLARED
        follows_number = before.role in (Role.QUANTITY, Role.VARIABLE)
        if Role.EQUALS in before.past or (follows_number and Role.CUE in before.past):
            return Stance.RESULT
        if mention.given:
            return Stance.OFFERED if self._is_picked(clause, before, after) else Stance.PASSING
        if mention.kind is Kind.QUANTITY:
            return self._of_quantity(mention, clause, before, after)
        return self._of_words(mention, clause, before)

    def _is_subjects_value(self, mention: Mention) -> bool:
        """Whether the key's letter is set equal to the mention from behind, as in "2 = x"."""
        following = [term.text for term in self.terms[mention.end : mention.end + 2]]
        return (
            following == ["=", self.key.subject] and self.role_at(mention.end + 2) in CLAUSE_BREAKS
        )

    def _is_picked(self, clause: Clause, before: Side, after: Side) -> bool:
        """Whether something that the question holds is chosen, and not merely repeated."""
        words = self.key.question.words
        opens = before.is_break or before.role is Role.OR
        if opens and (after.is_break or after.role in (Role.RIGHT, Role.OR)):
            return True
        if opens and after.role is Role.DENIAL:  # "whale not shark", but not "a whale is not…"
            return not after.past
        if opens and after.text in _COMPARISONS:
            return _COMPARISONS[after.text] in words
        return (
            self.key.question.offers_alternatives
            and Role.CUE in (after if opens else before).past
            and not clause.new_words
            and Role.DENIAL not in clause.roles
        )

    def _of_quantity(self, mention: Mention, clause: Clause, before: Side, after: Side) -> Stance:
        term = self.terms[mention.first]
        leading = self.terms[max(0, mention.first - 2) : mention.first]
        if [earlier.text for earlier in leading] == ["no", "."]:  # a correction, or "number"
            return Stance.PASSING
        unit = term.quantity and (term.quantity.counts or term.quantity.unit)
        if unit and not self.key.knows(unit) and not clause.on_topic:
            is_alone = (before.is_break or before.is_cue) and after.is_break
            return Stance.OFFERED if is_alone else Stance.ASIDE
        if before.is_cue or clause.on_topic or (before.is_break and clause.new_words <= 1):
            return Stance.OFFERED
        may_be_pronoun = term.text == "1"  # "a hard one"
        counts_something = self.role_at(mention.end) is Role.CONTENT
        return Stance.PASSING if counts_something or may_be_pronoun else Stance.OFFERED

    def _of_words(self, mention: Mention, clause: Clause, before: Side) -> Stance:
        term = self.terms[mention.first]
        is_word = term.role is Role.CONTENT
        if mention.end - mention.first > 1 or (is_word and len(term.text) > 2):
            beside = (self.role_at(mention.first - 1), self.role_at(mention.end))
            is_buried = is_word and Role.CONTENT in beside and not clause.on_topic
            return Stance.PASSING if is_buried else Stance.OFFERED
        # A letter, a symbol, or a word such as "yes".
        if Role.OPTION in before.past:
            return Stance.OFFERED
        asks = Role.REQUEST in clause.roles or self.role_at(mention.end + 1) is Role.REQUEST
        if asks and mention.kind is Kind.PHRASE:
            return Stance.ASIDE
        stands_out = not clause.new_words or self.role_at(mention.end) in CLAUSE_BREAKS
        is_led = before.is_break or before.is_cue or before.role is Role.OR
        return Stance.OFFERED if is_led and stands_out else Stance.PASSING


def _to_break(terms: Sequence[Term]) -> list[Term]:
    return list(takewhile(lambda term: term.role not in CLAUSE_BREAKS, terms))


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
