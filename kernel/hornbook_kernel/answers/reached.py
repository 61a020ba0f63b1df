"""Whether a learner has reached the answer (ANS-28 to ANS-31)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.stances import Reading, Remark, Stance
from hornbook_kernel.answers.vocabulary import Role

_TURNS: Final = 6
_WORDS_OF_A_STATEMENT: Final = 4
_CLAIMS: Final = (Stance.DECLARED, Stance.RESULT, Stance.OFFERED)
_SEPARATORS: Final = frozenset({Role.STOP, Role.PAUSE, Role.FILLER, Role.OPTION, Role.AND})
_BETWEEN_GUESSES: Final = _SEPARATORS | {Role.OR, Role.CUE, Role.PROPOSAL}


@dataclass(frozen=True, slots=True)
class Reached:
    """`now` is about the latest turn. When not `checkable`, a miss means nothing."""

    reached: bool
    now: bool
    checkable: bool


class _Verdict(Enum):
    YES = auto()
    NO = auto()
    UNSURE = auto()


def answer_reached(answer: str, question: str, said: Sequence[str]) -> Reached:
    """`said` is the learner's turns, oldest first."""
    return key_reached(read_key(answer, question), said)


def key_reached(key: Key, said: Sequence[str]) -> Reached:
    if not key.checkable:
        return Reached(reached=False, now=False, checkable=False)
    verdicts = [_verdict(Reading(turn, key), key) for turn in said[-_TURNS:]]
    reached = _Verdict.YES in verdicts
    return Reached(
        reached=reached,
        now=verdicts[-1:] == [_Verdict.YES],
        checkable=reached or _Verdict.UNSURE not in verdicts,
    )


def _verdict(reading: Reading, key: Key) -> _Verdict:
    """Follow a turn from claim to claim, to the one that it settles on."""
    held: Remark | None = None
    holds_key = doubt = used_key = False
    since: set[Role] = set()  # the roles that have gone by since the held claim
    place = 0
    for remark, is_guess in _with_guesses(reading):
        mention, stance = remark.mention, remark.stance
        since.update(term.role for term in reading.terms[place : mention.first])
        place = mention.end
        is_key = mention.match is Match.KEY
        if stance is Stance.DENIED and is_key:
            held, holds_key, doubt = (None if holds_key else held), False, False
        elif stance is Stance.WORKING:
            used_key |= is_key and not mention.given
        elif not is_guess and not _is_claim(remark, since):
            doubt |= mention.match is not Match.RIVAL and stance in (*_CLAIMS, Stance.PASSING)
        elif held and not is_guess and _stands(held, reading, remark, since):
            doubt |= is_key
        else:
            is_final = is_guess or stance is Stance.DECLARED or Role.CORRECTION in since
            doubt = (doubt or holds_key) and not is_final
            held, holds_key, since = remark, is_key and not is_guess, set()
    if holds_key:
        return _Verdict.YES
    if doubt or (used_key and not held) or _may_be_reworded(reading, key):
        return _Verdict.UNSURE
    return _Verdict.NO


def _is_claim(remark: Remark, since: set[Role]) -> bool:
    mention = remark.mention
    if remark.stance not in _CLAIMS or mention.match is Match.NEAR:
        return False
    if mention.match is Match.KEY or remark.stance is Stance.DECLARED:
        return True
    return Role.CORRECTION in since or not (mention.given or mention.kind is Kind.OTHER_WORDS)


def _stands(held: Remark, reading: Reading, later: Remark, since: set[Role]) -> bool:
    """Whether a later claim is only said in support of the held one."""
    if later.stance is Stance.DECLARED or Role.CORRECTION in since:
        return False
    if held.stance is Stance.DECLARED:
        return True
    if held.mention.match is not Match.KEY or Role.CONCLUSION in since:
        return False
    opens_turn = held is reading.remarks[0] and held.stance is Stance.OFFERED
    is_bare = not held.clause.new_words and not held.clause.on_topic
    return (
        Role.REASON in since
        or (opens_turn and is_bare and later.stance is Stance.RESULT)
        or (held.mention.kind is not Kind.QUANTITY and later.mention.kind is Kind.QUANTITY)
    )


def _with_guesses(reading: Reading) -> Iterator[tuple[Remark, bool]]:
    """Each remark, and whether it is one of a list of guesses."""
    for run, has_or in _runs(reading):
        differ = any(remark.mention.match is Match.RIVAL for remark in run)
        known = sum(remark.mention.kind is not Kind.OTHER_WORDS for remark in run)
        is_list = differ and len(run) > 1 and (has_or or known > 1 or len(run) > 2)
        yield from ((remark, is_list and known > 0) for remark in run)


def _runs(reading: Reading) -> Iterator[tuple[list[Remark], bool]]:
    """Remarks that follow one another as in a list, and whether "or" joins any of them."""
    run: list[Remark] = []
    has_or = False
    for remark in reading.remarks:
        gap = reading.terms[run[-1].mention.end : remark.mention.first] if run else []
        roles = {term.role for term in gap}
        offers_another = Role.OR in roles or any(term.text == "?" for term in gap)
        if run and not _are_listed(run[-1], remark, roles, offers_another):
            yield run, has_or
            run, has_or = [], False
        has_or |= bool(run) and offers_another
        run.append(remark)
    yield run, has_or


def _are_listed(one: Remark, other: Remark, gap: set[Role], offers_another: bool) -> bool:
    if any(remark.stance not in (*_CLAIMS, Stance.PASSING) for remark in (one, other)):
        return False
    if offers_another:
        return gap <= _BETWEEN_GUESSES
    kinds = {one.mention.kind, other.mention.kind}
    if Kind.OTHER_WORDS in kinds and (Kind.QUANTITY in kinds or not gap - {Role.FILLER}):
        return False
    return gap <= _SEPARATORS and one.stance is not Stance.RESULT


def _may_be_reworded(reading: Reading, key: Key) -> bool:
    """Whether the turn may give the key in other words, or in another order."""
    if key.question.choices or any(r.mention.match is Match.KEY for r in reading.remarks):
        return False
    words = {term.text for term in reading.terms}
    has_content = any(term.role is Role.CONTENT for term in reading.terms)
    return any(
        (has_content and len(phrase) >= _WORDS_OF_A_STATEMENT) or words.issuperset(phrase)
        for phrase in key.phrases
        if all(word.isalpha() and len(word) > 1 for word in phrase)
    )
