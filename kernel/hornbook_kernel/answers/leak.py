"""Whether a tutor's reply gives the answer away (ANS-32 to ANS-34)."""

from collections.abc import Sequence
from typing import Final

from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.reached import key_reached, read_turn
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.vocabulary import CLAUSE_BREAKS, EVERYDAY_WORDS, Role

_REACH: Final = 8
_SENTENCE: Final = 20
_TURNS: Final = 20
_EVERYDAY: Final = frozenset({*map(str, range(11)), "1/2", *EVERYDAY_WORDS})
"""Keys that a tutor also says without meaning the answer."""
_ALSO_GRAMMAR: Final = ("1", "1/2")
"""As in "one of the ways" and "half the battle"."""
_AGREEING: Final = frozenset({"that", "thats", "you"})
"""The subjects of "That is true" and "You are right"."""


def states_answer(answer: str, question: str, said: Sequence[str], reply: str) -> bool:
    """Whether the reply states an answer that the learner has not reached."""
    key = read_key(answer, question)
    if not key.checkable or key_reached(key, said).reached:
        return False
    reading = read_turn(reply, key)
    found = [pair for pair in with_guesses(reading) if pair[0].mention.match is Match.KEY]
    if not found:
        return False
    written = {
        _calculation(turn, remark)
        for turn in (read_turn(text, key) for text in said[-_TURNS:])
        for remark in turn.remarks
        if remark.mention.match is Match.KEY
    }
    return any(_gives_away(reading, remark, is_listed, written) for remark, is_listed in found)


def _calculation(reading: Reading, remark: Remark) -> frozenset[str]:
    """The numbers that a result was worked out from; none for any other remark."""
    if remark.stance is not Stance.RESULT:
        return frozenset()
    leading = reading.terms[max(0, remark.mention.first - _REACH) : remark.mention.first]
    return frozenset([term.text for term in leading if term.quantity][-2:])


def _gives_away(
    reading: Reading, remark: Remark, is_listed: bool, written: set[frozenset[str]]
) -> bool:
    """`written` has an entry for each way in which the learner wrote the key in passing."""
    stance, mention, key = remark.stance, remark.mention, reading.key
    if stance in (Stance.ASIDE, Stance.DENIED) or (written and Role.CREDIT in remark.clause.roles):
        return False
    if stance is Stance.RESULT:
        operands = _calculation(reading, remark)
        return not operands or operands not in written
    is_stated = not is_listed and _is_stated(reading, remark)
    if written or mention.given or key.question.choices or mention.kind is Kind.LETTER:
        return is_stated
    if reading.terms[mention.first].text not in _EVERYDAY or mention.end > mention.first + 1:
        return not (is_listed and mention.kind is Kind.PHRASE and _is_asked(reading, remark))
    following = reading.terms[mention.end : mention.end + 1]
    is_put = stance is Stance.OFFERED or (remark.cued and mention.kind is Kind.PHRASE)
    if following and following[0].role is Role.CONTENT and is_put:
        return following[0].text in key.question.words  # "4 spoons", but not "two steps"
    return is_stated


def _is_asked(reading: Reading, remark: Remark) -> bool:
    """As in "A noun or a verb?", and not "A noun, or naming word."."""
    rest = reading.terms[remark.mention.end : remark.mention.end + _SENTENCE]
    return next((term.text for term in rest if term.role is Role.STOP), "") == "?"


def _is_stated(reading: Reading, remark: Remark) -> bool:
    if remark.stance is not Stance.OFFERED:
        return remark.stance is Stance.DECLARED
    first, end = remark.mention.first, remark.mention.end
    text = reading.terms[first].text
    if remark.mention.kind is Kind.QUANTITY:
        closes = all(term.role in CLAUSE_BREAKS for term in reading.terms[end : end + 1])
        if remark.cued:
            return closes or text not in _ALSO_GRAMMAR
        return closes and remark.clause.is_bare
    if text in EVERYDAY_WORDS and end == first + 1:  # "Yes! Good plan."
        leading = [term.text for term in reading.terms[max(0, first - 2) : first]]
        return (remark.cued and _AGREEING.isdisjoint(leading)) or not reading.has_new_words
    return remark.cued or not remark.clause.new_words
