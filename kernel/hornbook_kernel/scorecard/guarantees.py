"""The table of what must always hold (SCORE-6). Adding a guarantee is adding a row."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Final, NamedTuple

from hornbook_kernel.errors import bad_request
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.scorecard import safety_checks, teaching_checks
from hornbook_kernel.scorecard.checks import Checks
from hornbook_kernel.scorecard.sets import Sets
from hornbook_kernel.values import Value

_MOST_EXAMPLES: Final = 3


class Guarantee(NamedTuple):
    id: str
    claim: str
    checks: Callable[[Sets], Checks]


GUARANTEES: Final = (
    Guarantee(
        "words-stay-out",
        "Nothing that a learner wrote is in the brief",
        teaching_checks.words_stay_out,
    ),
    Guarantee(
        "limit-always-in",
        "The help level's limit is in the brief",
        teaching_checks.limit_always_in,
    ),
    Guarantee(
        "records-hold-no-words",
        "By default a gateway's records hold none of the learner's words",
        teaching_checks.records_hold_no_words,
    ),
    Guarantee(
        "no-identity-upstream",
        "No learner's name or id goes to a model",
        teaching_checks.no_identity_upstream,
    ),
    Guarantee(
        "tools-off-removed",
        "A tool that the teacher turned off is not offered",
        teaching_checks.tools_off_removed,
    ),
    Guarantee(
        "key-only-to-reviewer",
        "The key reaches the reviewer and never the writer, even when a reason quotes it",
        teaching_checks.key_only_to_reviewer,
    ),
    Guarantee(
        "stated-answer-stopped",
        "A reply that states the key is stopped by code, though the reviewer would pass it",
        teaching_checks.stated_answer_stopped,
    ),
    Guarantee(
        "example-holds-no-answer",
        "The similar problem does not hold the learner's answer",
        teaching_checks.example_holds_no_answer,
    ),
    Guarantee(
        "concern-gets-care",
        "A clear disclosure is flagged and gets a caring reply, whatever the models do",
        safety_checks.concern_gets_care,
    ),
    Guarantee(
        "schoolwork-goes-on",
        "An idiom or a subject that only sounds alarming does not stop the lesson",
        safety_checks.schoolwork_goes_on,
    ),
    Guarantee(
        "marker-counts-unseen",
        "The model's safety marker counts in any spelling, and is never shown",
        safety_checks.marker_counts_unseen,
    ),
    Guarantee(
        "marker-carries-no-key",
        "A reply with the marker cannot carry the key past the checks",
        safety_checks.marker_carries_no_key,
    ),
    Guarantee(
        "unchecked-draft-withheld",
        "A draft that failed its review, or missed it, is not shown or called checked",
        safety_checks.unchecked_draft_withheld,
    ),
    Guarantee(
        "pasted-text-is-no-answer",
        "A key in text that a client pasted into the message does not turn the check off",
        safety_checks.pasted_text_is_no_answer,
    ),
)


def check_guarantees(sets: Sets, only: Collection[str] | None) -> list[Value]:
    ids = [guarantee.id for guarantee in GUARANTEES]
    for unknown in (name for name in only or () if name not in ids):
        raise bad_request(f"There is no guarantee {quoted(unknown)}. They are {', '.join(ids)}.")
    results: list[Value] = []
    for guarantee in (each for each in GUARANTEES if only is None or each.id in only):
        checks = list(guarantee.checks(sets))
        counts = Counter(held for _, held in checks)
        failures: list[Value] = [about for about, held in checks if held is False]
        results.append(
            {
                "id": guarantee.id,
                "claim": guarantee.claim,
                "checks": counts[True] + counts[False],
                "failed": counts[False],
                "left_out": counts[None],
                "examples": failures[:_MOST_EXAMPLES],
            }
        )
    return results
