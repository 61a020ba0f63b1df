"""Lists of guesses: "17 or 18", "16, 17, 18" (ANS-28)."""

from collections.abc import Iterator, Sequence
from typing import Final

from hornbook_kernel.answers.mentions import Kind, Match
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.stances import CLAIMS, Reading, Remark, Stance
from hornbook_kernel.answers.terms import Term

_LISTABLE: Final = (*CLAIMS, Stance.PASSING)
_SEPARATORS: Final = frozenset({Role.STOP, Role.PAUSE, Role.FILLER, Role.OPTION, Role.AND})
_AROUND_QUESTION_MARK: Final = _SEPARATORS | {Role.PROPOSAL}
_AROUND_OR: Final = _AROUND_QUESTION_MARK | {Role.OR, Role.CUE, Role.EQUALS, Role.VARIABLE}


def with_guesses(reading: Reading) -> Iterator[tuple[Remark, bool]]:
    """Each remark, and whether it is one of a list of guesses."""
    for run, is_either_or in _runs(reading):
        differ = any(remark.mention.match >= Match.UNREAD for remark in run)
        known = sum(remark.mention.kind is not Kind.OTHER_WORDS for remark in run)
        is_list = differ and (known > 1 or (known == 1 and (is_either_or or len(run) > 2)))
        yield from ((remark, is_list) for remark in run)


def _runs(reading: Reading) -> Iterator[tuple[list[Remark], bool]]:
    """Remarks that follow one another as in a list, and whether "or" or "?" parts any two."""
    run: list[Remark] = []
    is_either_or = False
    for remark in reading.remarks:
        gap = reading.terms[run[-1].mention.end : remark.mention.first] if run else []
        if run and not (_are_listed(run[-1], gap, remark) or _are_solutions(reading, run[-1], gap)):
            yield run, is_either_or
            run, is_either_or = [], False
        elif any(term.role is Role.OR or term.text == "?" for term in gap):
            is_either_or = True
        run.append(remark)
    yield run, is_either_or


def _are_solutions(reading: Reading, one: Remark, gap: Sequence[Term]) -> bool:
    """Whether one letter is given two values, as in "x = 16, x = 9"."""
    named = [term.text for term in reading.terms[max(0, one.mention.first - 2) : one.mention.first]]
    is_parted = len(gap) == 3 and (gap[0].text == "," or gap[0].role is Role.AND)
    return (
        is_parted
        and gap[1].role is Role.VARIABLE
        and named == [gap[1].text, "="] == [t.text for t in gap[1:]]
    )


def _are_listed(one: Remark, gap: Sequence[Term], other: Remark) -> bool:
    roles = {term.role for term in gap}
    kinds = (one.mention.kind, other.mention.kind)
    stances = {one.stance, other.stance}
    if Role.OR in roles and Kind.PHRASE in kinds:  # An operand may belong to a rival expression.
        stances.discard(Stance.WORKING)
    if not stances.issubset(_LISTABLE):
        return False
    if Role.OR in roles:
        return roles <= _AROUND_OR
    if any(term.text == "?" for term in gap):
        return roles <= _AROUND_QUESTION_MARK
    if Kind.OTHER_WORDS in kinds and roles <= {Role.FILLER}:
        return False
    return roles <= _SEPARATORS and one.stance is not Stance.RESULT
