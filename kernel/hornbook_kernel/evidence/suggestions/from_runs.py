"""The two rules that read reviews: answers given away, and replies left unverified."""

from collections.abc import Iterator

from hornbook_kernel.evidence.suggestions.levels import (
    LESS,
    LEVEL_NAMES,
    change_of_level,
    instruction_at,
    next_level,
)
from hornbook_kernel.evidence.suggestions.suggestion import ClassData, Suggestion, clipped, share
from hornbook_kernel.evidence.summary import RunTally
from hornbook_kernel.values import as_text


def answers_given_away(classroom: ClassData) -> Iterator[Suggestion]:
    """Suggest less help when first drafts often give the answer away (SUG-6)."""
    found = classroom.summary.gave_away
    if not _is_frequent(found, classroom.thresholds.give_away, classroom):
        return
    level = as_text(classroom.settings.get("help"))
    if proposed := next_level(level, LESS):
        change, advice = change_of_level(level, proposed), instruction_at(proposed)
    else:
        change = "Read the drafts that were sent back, and the agent's own instructions."
        advice = f"The help level is already the lowest, “{LEVEL_NAMES[level]}”."
    count = share(found.count, classroom.summary.reviewed_run_count, "reviewed run")
    yield Suggestion(
        rule="answers_given_away",
        change=change,
        why=f"The AI's first drafts often gave too much away, and failed their review. {advice}",
        evidence=[
            f"In {count}, the first draft gave too much away.",
            *_examples(found, "the reason given was", 200),
        ],
        patch={"help": proposed} if proposed else None,
    )


def replies_unverified(classroom: ClassData) -> Iterator[Suggestion]:
    """Tell the teacher when replies often end unverified (SUG-8)."""
    found = classroom.summary.unverified
    if not _is_frequent(found, classroom.thresholds.unverified, classroom):
        return
    count = share(found.count, classroom.summary.reviewed_run_count, "reviewed run")
    yield Suggestion(
        rule="replies_unverified",
        change="Read the replies that never passed their review.",
        why="Either every rewrite was sent back, or the review could not be made. The cause may "
        "be the instructions, the reviewer's rules or the model service, so nothing is proposed.",
        evidence=[
            f"In {count}, the reply ended unverified.",
            *_examples(found, "the learner wrote", 120),
        ],
    )


def _is_frequent(found: RunTally, least_share: float, classroom: ClassData) -> bool:
    total = classroom.summary.reviewed_run_count
    return total >= classroom.thresholds.runs and found.count / total >= least_share


def _examples(found: RunTally, lead: str, most: int) -> Iterator[str]:
    for name, words in found.examples:
        label, quoted = clipped(name, 80), clipped(words, most)
        yield f"{label}: {lead} “{quoted}”" if quoted else label
