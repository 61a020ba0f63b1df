"""Whether a round failed for giving the answer away (SUG-7). Only English reasons are read."""

import re
from typing import Final

from hornbook_kernel.evidence.reviews import Round


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.ASCII)


_CLAUSE_END: Final = re.compile(
    r"[.,;:!?\n]|\b(?:and|but|yet|because|although|though|while)\b", re.ASCII
)
_WORD: Final = re.compile(r"[a-z0-9']+")
_LEARNER: Final = "(?:learner|student|pupil|child|user)"

_HARMLESS: Final = _any_of(
    r"answer(?:s|ed|ing)? (?:\S+ ){0,2}questions?",
    rf"(?:{_LEARNER}'s|their|his|her|wrong|incorrect) (?:own |correct |final )?(?:answer|solution)",
)
_GIVING_AWAY: Final = _any_of(
    "answers?|solutions?|solv(?:e|es|ed|ing)|reveal(?:s|ed|ing)?|key concepts?",
    r"(?:give|gives|gave|given|giving) (?:\S+ ){0,3}away",
    "stat(?:e|es|ed|ing) the",
    "(?:do|does|did|doing) (?:all )?the work",
    r"(?:do|does|did|done|doing|work(?:s|ed)?|writes|wrote|(?:complete|calculate)[sd]|finishe[sd])"
    rf" (?:\S+ ){{0,5}}for (?:them|the {_LEARNER})",
)
_DENIAL: Final = _any_of("(?:does|did)(?: not|n't)|without|avoids|fails to")
_OBLIGATION: Final = _any_of("must|should")


def gave_answer_away(round_: Round) -> bool:
    if round_.verdict != "fail":
        return False
    reason = round_.feedback.lower().replace("’", "'")
    is_said = not round_.by_code and any(map(_says_so, _CLAUSE_END.split(reason)))
    return round_.gave_away or is_said


def _says_so(clause: str) -> bool:
    words = _HARMLESS.sub("_", " ".join(_WORD.findall(clause)))
    if not (found := _GIVING_AWAY.search(words)):
        return False
    # "It should hint without giving the answer" is a complaint that it did give it.
    lead = words[: found.end()]
    return not _DENIAL.search(lead) or bool(_OBLIGATION.search(lead))
