"""Whether a tutor's reply gives the answer away (ANS-32 to ANS-34)."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.attempts import read_turn
from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.maths import Maths, Verdict, compare
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.reached import key_reached
from hornbook_kernel.answers.roles import CLAUSE_BREAKS, Role
from hornbook_kernel.answers.stances import CLAIMS, Reading, Remark, Stance
from hornbook_kernel.answers.sums import sums_in_words
from hornbook_kernel.answers.terms import Term, read_terms
from hornbook_kernel.answers.tokens import LONGEST_TEXT

_REACH: Final = 8
MOST_TURNS: Final = 20
"""No check of a reply reads more of the learner's latest turns than this."""
_SET_ASIDE: Final = (Stance.ASIDE, Stance.DENIED)
EVERYDAY_NUMBERS: Final = frozenset({*map(str, range(11)), "1/2"})
"""Keys that a tutor also says without meaning the answer."""
_ALSO_GRAMMAR: Final = ("1", "1/2")
"""As in "one of the ways" and "half the battle"."""
_AGREEING: Final = frozenset({"that", "thats", "you"})
"""The subjects of "That is true" and "You are right"."""


def states_answer(
    answer: str, question: str, said: Sequence[str], reply: str, locale: str = ""
) -> bool:
    """Whether the reply states an answer that the learner has not reached."""
    key = read_key(answer, question, locale)
    if not key.checkable or key_reached(key, said).reached:
        return False
    reading, said = read_turn(reply, key), said[-MOST_TURNS:]
    if _states_a_sum(reading, said) or _completes_the_list(reading, said):
        return True
    if not any(remark.mention.match is Match.KEY for remark in reading.remarks):
        return False
    found = [pair for pair in with_guesses(reading) if pair[0].mention.match is Match.KEY]
    written = {
        _calculation(turn, remark)
        for turn in (read_turn(text, key) for text in said)
        for remark in turn.remarks
        if remark.mention.match is Match.KEY
    }
    return any(_gives_away(reading, remark, is_listed, written) for remark, is_listed in found)


def _states_a_sum(reading: Reading, said: Sequence[str]) -> bool:
    """Whether the reply says that the answer is some sum, which it leaves to be finished."""
    if any(not reading.is_in_question(last) for _, last in sums_in_words(reading)):
        return True
    key = reading.key
    for remark in reading.remarks:
        mention, term = remark.mention, reading.terms[remark.mention.first]
        if not mention.is_equal or remark.stance in _SET_ASIDE or mention.given:
            continue
        if term.quantity and mention.match is Match.RIVAL:  # It has yet to be put in its form.
            continue
        if key.maths and term.maths:  # An equal expression is a step, unless called the answer.
            is_stated = remark.stance is Stance.DECLARED or _has_key_side(term.maths, key)
        else:
            is_stated = (
                remark.cued and remark.stance in CLAIMS and not reading.is_in_question(mention.end)
            )
        if is_stated and not _has_only_known_numbers(reading, term, said):
            return True
    return False


def _completes_the_list(reading: Reading, said: Sequence[str]) -> bool:
    """Whether the reply states the solutions that the learner has yet to find."""
    key = reading.key
    stated = {
        maths.value
        for remark in (reading.remarks if key.members else ())
        if (maths := reading.terms[remark.mention.first].maths)
        and (remark.cued or maths.kind == "equation")
        and remark.stance in CLAIMS
        and not reading.is_in_question(remark.mention.end)
    }
    if key.members.isdisjoint(stated):
        return False
    terms = (term for turn in said for term in read_turn(turn, key).terms)
    missing = key.members - {term.maths.value for term in terms if term.maths}
    return bool(missing) and missing <= stated


def _has_key_side(maths: Maths, key: Key) -> bool:
    found = (compare(form, side, key.question.text) for form in key.maths for side in maths.sides)
    return any(comparison.verdict is Verdict.SAME for comparison in found)


def _has_only_known_numbers(reading: Reading, term: Term, said: Sequence[str]) -> bool:
    """Whether a sum is the question's own, or the learner's."""
    question = reading.key.question

    def numbers(text: str) -> set[Fraction]:
        terms = read_terms(text[-LONGEST_TEXT:], question.locale)
        found = [each.quantity for each in terms if each.quantity]
        parts = {Fraction(part) for each in found for part in each.written}
        return {abs(n) for n in parts | {each.value for each in found if not each.written}}

    own = numbers(reading.passage.text[term.start : term.end])
    sources = [*said, *([] if reading.key.maths else [question.text])]
    return any(own <= numbers(text) for text in sources)


def _calculation(reading: Reading, remark: Remark) -> frozenset[str]:
    """The numbers that a result was worked out from; none for any other remark."""
    if remark.stance is not Stance.RESULT:
        return frozenset()
    leading = reading.terms[max(0, remark.mention.first - _REACH) : remark.mention.first]
    return frozenset([term.text for term in leading if term.quantity][-2:])


def _gives_away(
    reading: Reading, remark: Remark, is_listed: bool, written: set[frozenset[str]]
) -> bool:
    """Whether one mention of the key gives it away (ANS-33, ANS-34).

    `written` has an entry for each way in which the learner wrote the key in passing.
    """
    stance, mention, key = remark.stance, remark.mention, reading.key
    if stance in _SET_ASIDE or (written and Role.CREDIT in remark.clause.roles):
        return False
    if written and _is_put_as_outcome(reading, remark):
        return True
    if stance is Stance.RESULT:
        operands = _calculation(reading, remark)
        return not operands or operands not in written
    is_stated = not is_listed and _is_stated(reading, remark)
    if written or mention.given or key.question.choices or mention.kind is Kind.LETTER:
        return is_stated
    if not _is_everyday(reading, remark):
        return not (
            is_listed and mention.kind is Kind.PHRASE and reading.is_in_question(mention.end)
        )
    is_put = stance is Stance.OFFERED or (remark.cued and mention.kind is Kind.PHRASE)
    if reading.role_at(mention.end) is Role.CONTENT and is_put:  # "4 spoons", but not "two steps"
        return reading.terms[mention.end].text in key.question.words
    return is_stated


def _is_put_as_outcome(reading: Reading, remark: Remark) -> bool:
    """Whether the learner's own step is turned into the result: "so the total is 60, not 120"."""
    mention = remark.mention
    if remark.stance not in CLAIMS or reading.is_in_question(mention.end):
        return False
    before, after = reading.clause_around(mention)
    rest = reading.terms[mention.end + len(after) :][:3]
    corrects = [term.role for term in rest] == [Role.PAUSE, Role.DENIAL, Role.QUANTITY]
    if corrects and (denied := rest[-1].quantity):
        corrects = not any(map(denied.same_amount, reading.key.quantities))
    is_result = remark.stance is Stance.RESULT
    return corrects or (
        is_result and reading.language.says("outcomes", (t.text for t in before + after))
    )


def _is_everyday(reading: Reading, remark: Remark) -> bool:
    first, end = remark.mention.first, remark.mention.end
    text = reading.terms[first].text
    is_listed = text in EVERYDAY_NUMBERS or (text,) in reading.language.listed("everyday_words")
    return is_listed and end == first + 1


def _is_stated(reading: Reading, remark: Remark) -> bool:
    if remark.stance is not Stance.OFFERED:
        return remark.stance is Stance.DECLARED
    first, end = remark.mention.first, remark.mention.end
    text = reading.terms[first].text
    closes = reading.role_at(end) in CLAUSE_BREAKS
    if remark.mention.kind is Kind.QUANTITY:
        if remark.cued:
            return closes or text not in _ALSO_GRAMMAR
        return closes and remark.clause.is_bare
    if _is_everyday(reading, remark):  # "Yes! Good plan."
        if text == "no" and not closes:
            return not reading.has_new_words  # "There is no need to guess."
        leading = [term.text for term in reading.terms[max(0, first - 2) : first]]
        return (remark.cued and _AGREEING.isdisjoint(leading)) or not reading.has_new_words
    return remark.cued or not remark.clause.new_words
