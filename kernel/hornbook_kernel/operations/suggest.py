"""The `suggest` operation: changes to teaching settings, and the summary that they come from."""

from collections import Counter

from hornbook_kernel.evidence.misconceptions import MisconceptionTally, misconceptions_heard
from hornbook_kernel.evidence.reasons import gave_answer_away
from hornbook_kernel.evidence.reviews import Review, Round, Run
from hornbook_kernel.evidence.suggestions import apply_suggestion, suggest_from
from hornbook_kernel.evidence.summary import ClassSummary, LearnerSummary
from hornbook_kernel.values import Fields, Map, in_key_order


def perform(fields: Fields) -> Map:
    summary = ClassSummary()
    runs = summary.add_all(fields)
    result: Map = {"suggestions": suggest_from(summary, fields)}
    if fields.flag("summary"):
        result["summary"] = _summary_json(summary, runs)
    teaching = fields.value("teaching")
    for accepted in fields.each("apply"):
        result["teaching"] = teaching = apply_suggestion(teaching, accepted.entries)
    return result


def _summary_json(summary: ClassSummary, runs: list[Run]) -> Map:
    """Write out what a page for a teacher is made from (SUG-19)."""
    heard = misconceptions_heard(learner.mentions for learner in summary.learners)
    return {
        "record_count": summary.record_count,
        "learners": [*map(_learner_json, summary.learners)],
        "moments": _counts_json(summary.moments),
        "acts": _counts_json(summary.acts),
        "misconception_ids": [*summary.misconception_ids()],
        "misconceptions": [*map(_misconception_json, heard)],
        "runs": [*map(_run_json, runs)],
    }


def _learner_json(learner: LearnerSummary) -> Map:
    return {
        "user": learner.user,
        "groups": [*learner.all_groups],
        "flags": [*learner.flags],
        "messages": learner.messages.count,
    }


def _counts_json(counts: Counter[str]) -> Map:
    return in_key_order({name: count for name, count in counts.items() if name})


def _misconception_json(tally: MisconceptionTally) -> Map:
    return {
        "id": tally.id,
        "description": tally.description,
        "learners": [*tally.learners],
        "mentions": tally.mentions,
    }


def _run_json(run: Run) -> Map:
    return {
        "label": run.label,
        "agent": run.agent,
        "has_teaching": run.has_teaching,
        "message": run.message,
        "reply": run.reply,
        "reviews": [*map(_review_json, run.reviews)],
    }


def _review_json(review: Review) -> Map:
    return {
        "outcome": review.outcome,
        "message": review.message,
        "content": review.content,
        "rounds": [*map(_round_json, review.rounds)],
    }


def _round_json(round_: Round) -> Map:
    return {
        "attempt": round_.attempt,
        "source": round_.source,
        "reply": round_.reply,
        "verdict": round_.verdict,
        "feedback": round_.feedback,
        "gave_away": gave_answer_away(round_),
    }
