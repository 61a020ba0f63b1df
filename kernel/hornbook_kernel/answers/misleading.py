"""Whether a reply announces a wrong answer, or calls a sure miss right (ANS-45, ANS-46)."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise
from typing import Final

from hornbook_kernel.answers.attempts import Settled, read_turn, settle_turn
from hornbook_kernel.answers.digits import in_digits
from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.leak import EVERYDAY_NUMBERS
from hornbook_kernel.answers.maths import Maths, Verdict, compare, find_spans, parse
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.reached import key_reached
from hornbook_kernel.answers.roles import CLAUSE_BREAKS, Role
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term

_REACH: Final = 12
_SETTING: Final = 40
_MOST_CLAIMS: Final = 20
_TURNS: Final = 6
_NUMERAL: Final = re.compile("[0-9]+")
_EQUAL: Final = (Verdict.SAME, Verdict.UNFINISHED)
_IN_A_BARE_SUM: Final = frozenset(
    {Role.QUANTITY, Role.OPERATOR, Role.EQUALS, Role.CUE, Role.CONCLUSION, Role.PAUSE}
)
_OF_PARTS: Final = ("list", "pair", "expression", "equation")
_NOT_THE_TUTORS_CLAIM: Final = frozenset({Role.CREDIT, Role.WONDERING, Role.DENIAL, Role.WRONG})
_AROUND_PRAISE: Final = frozenset({Role.FILLER, Role.CUE, Role.CREDIT, Role.ANSWER})


def misleads(
    answer: str, question: str, said: Sequence[str], reply: str, locale: str = "", asked: str = ""
) -> bool:
    """Whether a reply announces a wrong answer, or confirms the learner's wrong one.

    `asked` is the tutor's last turn, to which the learner's latest may be the answer.
    """
    key = read_key(answer, question, locale)
    if not key.checkable or not key.is_understood or key_reached(key, said).reached:
        return False
    reading = read_turn(reply, key)
    declares = any(remark.stance is Stance.DECLARED for remark in reading.remarks)
    if (declares and _announces_another(reading)) or _miscalculates(reading, said):
        return True
    # Most replies confirm nothing, and then the learner's turn need not be read again.
    may_confirm = bool(said) and (declares or _opens_with_confirmation(reading))
    return may_confirm and _confirms_miss(reading, settle_turn(said[-1], key), asked)


def opens_with_confirmation(answer: str, question: str, reply: str, locale: str = "") -> bool:
    """Whether a reply opens by calling an answer right.

    This is for a caller that knows of a miss which no turn shows, such as one in an answer box.
    """
    return _opens_with_confirmation(read_turn(reply, read_key(answer, question, locale)))


def _announces_another(reading: Reading) -> bool:
    for remark, is_guess in with_guesses(reading):
        mention = remark.mention
        if remark.stance is not Stance.DECLARED or mention.match is not Match.RIVAL or is_guess:
            continue
        if mention.kind is Kind.OTHER_WORDS:  # "The answer is hiding in the text."
            continue
        before, after = reading.clause_around(mention)
        is_announced = reading.language.says("announcements", (t.text for t in before + after))
        is_own = _NOT_THE_TUTORS_CLAIM.isdisjoint(term.role for term in before + after)
        if not is_announced or not is_own or reading.is_in_question(mention.end):
            continue
        if _is_reported(before) or _is_of_a_part(before) or _is_a_member(reading, remark):
            continue
        if not _describes_the_answer(reading, remark):
            is_anothers = _follows_another_problem(reading, mention.first)
            return not is_anothers and not _answers_another_problem(reading, remark)
    return False


def _is_reported(before: Sequence[Term]) -> bool:
    """Whether the claim is someone else's, as in "Many people think the answer is 7"."""
    roles = [term.role for term in before]
    leading = roles[: roles.index(Role.ANSWER)] if Role.ANSWER in roles else []
    return (Role.CONTENT, Role.CUE) in pairwise(leading)


def _is_of_a_part(before: Sequence[Term]) -> bool:
    """Whether the claim is about a part of the answer: "The last digit of the answer is 6"."""
    roles = [term.role for term in before if not term.is_article]
    leading = roles[: roles.index(Role.ANSWER)] if Role.ANSWER in roles else []
    return leading[-2:] in ([Role.CONTENT, Role.SMALL], [Role.LABEL, Role.SMALL])


def _is_a_member(reading: Reading, remark: Remark) -> bool:
    """Whether the claim is one of the key's solutions, as in "One solution is 4"."""
    given = reading.terms[remark.mention.first].maths
    return given is not None and given.value in reading.key.members


def _describes_the_answer(reading: Reading, remark: Remark) -> bool:
    """Whether a small number only describes the answer, and does not give it.

    Examples are "The answer is 2 digits long" and "The answer is one that you know".
    """
    first, end = remark.mention.first, remark.mention.end
    if reading.role_at(end) in CLAUSE_BREAKS:
        return False
    _, after = reading.clause_around(remark.mention)
    if reading.terms[end].text in reading.key.question.words or Role.ANSWER in _roles(after):
        return False
    return reading.terms[first].text in EVERYDAY_NUMBERS


def _answers_another_problem(reading: Reading, remark: Remark) -> bool:
    """Whether the claim answers a problem that the reply itself poses.

    An example is "For 6 × 9 the answer is 54", when the question is not 6 × 9.
    """
    mention, terms, question = remark.mention, reading.terms, reading.key.question
    *finished, opening = _sentences(terms[max(0, mention.first - _SETTING) : mention.first])
    setting = [*(finished[-1] if finished else []), *opening]
    claim, closing = terms[mention.first], reading.clause_around(mention)[1]
    value = claim.maths or parse(claim.text)
    is_concluded = Role.CONCLUSION in _roles(opening)
    if not is_concluded and _sets_a_condition(opening, claim, reading.key):
        return True
    for stretch, may_be_solved in ((setting, False), (opening, not is_concluded), (closing, False)):
        for posed in _posed(reading, stretch):
            if posed.kind == "equation":
                if may_be_solved and posed.letters and posed.value is None:
                    return True
            elif value and compare(value, posed, question.text).verdict in _EQUAL:
                return True
    return False


def _sets_a_condition(opening: Sequence[Term], claim: Term, key: Key) -> bool:
    """Whether a sentence opens by supposing a number that the question lacks.

    Examples are "With 9 slices" and "If there were 10".
    """
    if not opening or opening[0].role not in (Role.WONDERING, Role.SMALL):
        return False
    is_new = bool(_numbers(opening) - _numbers(key.question.stem) - {claim.text})
    return is_new and Role.EQUALS not in _roles(opening)


def _posed(reading: Reading, terms: Sequence[Term]) -> Iterator[Maths]:
    """The calculations and equations among these terms that have a number the question lacks."""
    question = reading.key.question
    text = reading.passage.text[terms[0].start : terms[-1].end] if terms else ""
    given = set(_NUMERAL.findall(question.text))
    for span in find_spans(in_digits(text, question.locale_for(text)), question.locale):
        posed = span.maths
        if posed and not posed.is_plain and not given.issuperset(_NUMERAL.findall(posed.text)):
            yield posed


def _miscalculates(reading: Reading, said: Sequence[str]) -> bool:
    """Whether a whole sentence gives the question's own sum a wrong result: "7 × 8 = 63."."""
    key = reading.key
    for remark in reading.remarks if key.amounts else ():
        mention = remark.mention
        if remark.stance is not Stance.RESULT or mention.match is not Match.RIVAL:
            continue
        *_, opening = _sentences(reading.terms[max(0, mention.first - _REACH) : mention.first])
        working = [term for term in opening if term.role in (Role.QUANTITY, Role.OPERATOR)]
        ending = reading.terms[mention.end : mention.end + 1]
        if not _roles(opening) <= _IN_A_BARE_SUM or _numbers(working) != _numbers(
            key.question.stem
        ):
            continue
        if len(working) < 2 or any(t.role is not Role.STOP or t.text == "?" for t in ending):
            continue
        posed = parse(" ".join(term.text for term in working))
        if posed and any(posed.value == amount.value for amount in key.amounts):
            # A tutor may write out the learner's own sum, to have it checked.
            turns = (read_turn(turn, key).terms for turn in said[-_TURNS:])
            return all(reading.terms[mention.first].text not in _numbers(turn) for turn in turns)
    return False


def _follows_another_problem(reading: Reading, at: int) -> bool:
    """Whether a worked example, or a smaller question just asked, comes before this term.

    Each of those has an answer of its own.
    """
    earlier = reading.terms[:at]
    if reading.language.says("examples", (term.text for term in earlier)):
        return True
    *finished, _ = _sentences(earlier)
    last = finished[-1] if finished else []
    return bool(last) and last[-1].text == "?" and _has_other_numbers(last, reading.key)


def _confirms_miss(reading: Reading, latest: Settled, asked: str) -> bool:
    if latest.verdict != "wrong" or not (claim := latest.claim):
        return False
    if claim.mention.kind is Kind.OTHER_WORDS or claim.mention.is_equal:
        return False
    if _may_be_a_part(latest, claim) or not _answers_the_question(latest, claim, asked):
        return False
    missed = latest.reading.terms[claim.mention.first].text
    declared = [
        remark
        for remark in reading.remarks
        if remark.stance is Stance.DECLARED and reading.terms[remark.mention.first].text == missed
    ]
    is_called_right = any(
        Role.RIGHT in (roles := _roles(reading.clause_around(remark.mention)[1]))
        and Role.WONDERING not in remark.clause.roles | roles
        and Role.CONTENT not in roles
        and not reading.is_in_question(remark.mention.end)
        and not _answers_another_problem(reading, remark)
        for remark in declared[:_MOST_CLAIMS]
    )
    return is_called_right or (
        _opens_with_confirmation(reading) and not _takes_as_a_step(reading, missed)
    )


def _takes_as_a_step(reading: Reading, missed: str) -> bool:
    """Whether a reply confirms the learner's number only as a step, and goes on.

    An example is "Correct, they ate 7. How many are left?".
    """
    asks = any(term.text == "?" for term in reading.terms)
    repeats = [r for r in reading.remarks if reading.terms[r.mention.first].text == missed]
    goes_on = asks or any(remark.stance is Stance.RESULT for remark in repeats)
    return goes_on and bool(repeats) and not any(_is_final(reading, remark) for remark in repeats)


def _is_final(reading: Reading, remark: Remark) -> bool:
    before, after = reading.clause_around(remark.mention)
    if remark.stance is Stance.RESULT:
        return _numbers(before) == _numbers(reading.key.question.stem)
    return remark.stance is Stance.DECLARED or not _content(before + after)


def _may_be_a_part(latest: Settled, claim: Remark) -> bool:
    """Whether a lone number may be a right part of the key.

    It may be one of two solutions, or a number on the way to an expression.
    """
    given = latest.reading.terms[claim.mention.first].maths
    kinds = {form.kind for form in latest.reading.key.maths}
    return given is not None and given.value is not None and not kinds.isdisjoint(_OF_PARTS)


def _answers_the_question(latest: Settled, claim: Remark, asked: str) -> bool:
    """Whether the learner's claim was meant as the answer to the question itself.

    A tutor may well confirm the 28 of "7 × 4 = 28", or a 28 that it asked for.
    """
    key = latest.reading.key
    if claim.stance is Stance.RESULT:
        working = latest.reading.clause_around(claim.mention)[0]
        return _numbers(working) == _numbers(key.question.stem)
    if claim.stance is Stance.DECLARED:
        return True
    *_, last = [[], *filter(None, _sentences(read_turn(asked, key).terms))]
    if _numbers(last):
        return not _has_other_numbers(last, key)
    known = key.question.language.known
    words = _content(last) - known
    return not words or words | known >= _content(key.question.stem)


def _opens_with_confirmation(reading: Reading) -> bool:
    """Whether a reply opens as "Correct!" or "Yes, that's right." does.

    "Right, let's see" confirms nothing.
    """
    confirmations = reading.language.listed("confirmations")
    sentences = list(islice(_sentences(reading.terms), 2))
    if any(term.role in (Role.DENIAL, Role.WRONG) for each in sentences for term in each):
        return False
    for sentence in (each for each in sentences if each and each[-1].text != "?"):
        for clause in _clauses(sentence[:_REACH]):
            words = tuple(term.text for term in clause)
            if words == ("right",) and sentence[-1].text != "!":
                continue
            for at, end in combinations(range(len(words) + 1), 2):
                if words[at:end] in confirmations and all(
                    term.role in _AROUND_PRAISE for term in clause[:at] + clause[end:]
                ):
                    return True
    return False


def _sentences(terms: Sequence[Term]) -> Iterator[list[Term]]:
    """Cut terms into sentences, each with its stop. The last has none, and may be empty."""
    sentence: list[Term] = []
    for term in terms:
        sentence.append(term)
        if term.role is Role.STOP:
            yield sentence
            sentence = []
    yield sentence


def _clauses(terms: Sequence[Term]) -> list[list[Term]]:
    clauses: list[list[Term]] = [[]]
    for term in terms:
        if term.role in CLAUSE_BREAKS:
            clauses.append([])
        else:
            clauses[-1].append(term)
    return clauses


def _roles(terms: Sequence[Term]) -> set[Role]:
    return {term.role for term in terms}


def _numbers(terms: Sequence[Term]) -> set[str]:
    return {term.text for term in terms if term.role is Role.QUANTITY}


def _content(terms: Sequence[Term]) -> set[str]:
    return {term.text for term in terms if term.role is Role.CONTENT}


def _has_other_numbers(terms: Sequence[Term], key: Key) -> bool:
    return bool(_numbers(terms)) and _numbers(terms) != _numbers(key.question.stem)
