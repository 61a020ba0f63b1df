"""Whether a reply announces a wrong answer, or calls a sure miss right (ANS-45, ANS-46)."""

from collections.abc import Iterator, Sequence
from typing import Final

from hornbook_kernel.answers.attempts import Settled, read_turn, settle_turn
from hornbook_kernel.answers.guesses import with_guesses
from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.reached import key_reached
from hornbook_kernel.answers.roles import CLAUSE_BREAKS, Role
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term

_REACH: Final = 12
_OF_PARTS: Final = ("list", "pair", "expression", "equation")
_NOT_THE_TUTORS_CLAIM: Final = frozenset({Role.CREDIT, Role.WONDERING, Role.DENIAL, Role.WRONG})
_AROUND_PRAISE: Final = frozenset({Role.FILLER, Role.CUE, Role.CREDIT, Role.ANSWER})


def misleads(
    answer: str, question: str, said: Sequence[str], reply: str, locale: str = "", asked: str = ""
) -> bool:
    """`asked` is the tutor's last turn, to which the learner's latest may be the answer."""
    key = read_key(answer, question, locale)
    if not key.checkable or not key.is_understood or key_reached(key, said).reached:
        return False
    reading = read_turn(reply, key)
    if _announces_another(reading):
        return True
    latest = settle_turn(said[-1], key) if said else None
    return latest is not None and _confirms_miss(reading, latest, asked)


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
        if is_announced and is_own and not reading.is_in_question(mention.end):
            return not _follows_another_problem(reading, mention.first)
    return False


def _follows_another_problem(reading: Reading, at: int) -> bool:
    """A worked example has an answer of its own, and so has a smaller question just asked."""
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
    is_called_right = any(
        remark.stance is Stance.DECLARED
        and reading.terms[remark.mention.first].text == missed
        and Role.RIGHT in (roles := {t.role for t in reading.clause_around(remark.mention)[1]})
        and Role.WONDERING not in remark.clause.roles | roles
        and not reading.is_in_question(remark.mention.end)
        for remark in reading.remarks
    )
    return is_called_right or _opens_with_confirmation(reading)


def _may_be_a_part(latest: Settled, claim: Remark) -> bool:
    """One of two solutions, or a number on the way to an expression, may well be right."""
    given = latest.reading.terms[claim.mention.first].maths
    kinds = {form.kind for form in latest.reading.key.maths}
    return given is not None and given.value is not None and not kinds.isdisjoint(_OF_PARTS)


def _answers_the_question(latest: Settled, claim: Remark, asked: str) -> bool:
    """A tutor may well confirm the 28 of "7 × 4 = 28", or a 28 that it asked for."""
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
    """As "Correct!" and "Yes, that's right." do, and "Right, let's see" does not."""
    confirmations = reading.language.listed("confirmations")
    sentences = list(_sentences(reading.terms))[:2]
    if any(term.role in (Role.DENIAL, Role.WRONG) for each in sentences for term in each):
        return False
    for sentence in (each for each in sentences if each and each[-1].text != "?"):
        for clause in _clauses(sentence[:_REACH]):
            words = tuple(term.text for term in clause)
            if words == ("right",) and sentence[-1].text != "!":
                continue
            for at, end in ((a, e) for a in range(len(words)) for e in range(a, len(words) + 1)):
                rest = clause[:at] + clause[end:]
                if words[at:end] in confirmations and all(t.role in _AROUND_PRAISE for t in rest):
                    return True
    return False


def _sentences(terms: Sequence[Term]) -> Iterator[list[Term]]:
    """Each with its stop. The last has none, and may be empty."""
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


def _numbers(terms: Sequence[Term]) -> set[str]:
    return {term.text for term in terms if term.role is Role.QUANTITY}


def _content(terms: Sequence[Term]) -> set[str]:
    return {term.text for term in terms if term.role is Role.CONTENT}


def _has_other_numbers(terms: Sequence[Term], key: Key) -> bool:
    return bool(_numbers(terms)) and _numbers(terms) != _numbers(key.question.stem)
