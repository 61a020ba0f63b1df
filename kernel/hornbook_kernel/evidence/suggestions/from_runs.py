"""The two rules that read reviews: answers given away, and replies left unverified."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.evidence.reviews import Round, Run
from hornbook_kernel.evidence.suggestions.levels import (
    LESS,
    LEVEL_NAMES,
    change_of_level,
    instruction_at,
    next_level,
)
from hornbook_kernel.evidence.suggestions.reasons import gave_answer_away
from hornbook_kernel.evidence.suggestions.suggestion import ClassData, Suggestion, clipped, share
from hornbook_kernel.values import as_text

_EXAMPLES: Final = 3


def answers_given_away(classroom: ClassData) -> Iterator[Suggestion]:
    """SUG-6."""
    found = [
        (run, first)
        for run in classroom.reviewed
        if (first := _first_round(run)) and gave_answer_away(first)
    ]
    if not _is_frequent(len(found), classroom.thresholds.give_away, classroom):
        return
    level = as_text(classroom.settings.get("help"))
    if proposed := next_level(level, LESS):
        change, advice = change_of_level(level, proposed), instruction_at(proposed)
    else:
        change = "Read the drafts that were sent back, and the agent's own instructions."
        advice = f"The help level is already the lowest, “{LEVEL_NAMES[level]}”."
    count = share(len(found), len(classroom.reviewed), "reviewed run")
    yield Suggestion(
        rule="answers_given_away",
        change=change,
        why=f"The AI's first drafts often gave too much away, and failed their review. {advice}",
        evidence=[
            f"In {count}, the first draft gave too much away.",
            *(
                _example(run, "the reason given was", r.feedback, 200)
                for run, r in found[:_EXAMPLES]
            ),
        ],
        patch={"help": proposed} if proposed else None,
    )


def replies_unverified(classroom: ClassData) -> Iterator[Suggestion]:
    """SUG-8."""
    found = [run for run in classroom.reviewed if run.reviews[-1].outcome == "unverified"]
    if not _is_frequent(len(found), classroom.thresholds.unverified, classroom):
        return
    count = share(len(found), len(classroom.reviewed), "reviewed run")
    yield Suggestion(
        rule="replies_unverified",
        change="Read the replies that never passed their review.",
        why="Either every rewrite was sent back, or the review could not be made. The cause may "
        "be the instructions, the reviewer's rules or the model service, so nothing is proposed.",
        evidence=[
            f"In {count}, the reply ended unverified.",
            *(
                _example(run, "the learner wrote", run.reviews[0].message or "", 120)
                for run in found[:_EXAMPLES]
            ),
        ],
    )


def _first_round(run: Run) -> Round | None:
    return next((review.rounds[0] for review in run.reviews if review.rounds), None)


def _is_frequent(count: int, least_share: float, classroom: ClassData) -> bool:
    total = len(classroom.reviewed)
    return total >= classroom.thresholds.runs and count / total >= least_share


def _example(run: Run, lead: str, words: str, most: int) -> str:
    label, quoted = clipped(run.label, 80), clipped(words, most)
    return f"{label}: {lead} “{quoted}”" if quoted else label
