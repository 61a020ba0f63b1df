"""A learner's measures: the metrics, mastery by skill and the writing rows (spec/measures.md)."""

from typing import Final

from hornbook_kernel.evidence.attempts import Skill, attempts
from hornbook_kernel.evidence.measures.arithmetic import share
from hornbook_kernel.evidence.measures.conduct import Messages, conduct_of
from hornbook_kernel.evidence.measures.metrics import METRICS
from hornbook_kernel.evidence.measures.writing import WRITING, writing_rows
from hornbook_kernel.evidence.records import Learner
from hornbook_kernel.values import Map, as_list, as_map, as_text

__all__ = ["METRICS", "VERSION", "WRITING", "key_rows_by_name", "measure"]

VERSION: Final = "2026-10-26"
"""The edition of the definitions."""


def measure(learner: Learner) -> Map:
    """`{version, metrics, skills, writing}`, the last two as lists of rows."""
    messages = Messages()
    messages.add(learner.turns)
    conduct = conduct_of(messages, attempts(learner))
    return {
        "version": VERSION,
        "metrics": {metric.key: metric.compute(conduct) for metric in METRICS},
        "skills": [_skill_row(skill) for skill in conduct.skills],
        "writing": writing_rows(learner.events),
    }


def key_rows_by_name(measures: Map) -> Map:
    """The same with each row under its name: the skill, or `<panel>/<field>`."""
    skills = map(as_map, as_list(measures["skills"]))
    writing = map(as_map, as_list(measures["writing"]))
    return measures | {
        "skills": {as_text(row["skill"]): row for row in skills},
        "writing": {f"{row['panel']}/{row['field']}": row for row in writing},
    }


def _skill_row(skill: Skill) -> Map:
    mastered_at = skill.mastered_at_attempt
    return {
        "skill": skill.name,
        "attempts": len(skill.attempts),
        "correct": skill.correct,
        "mastered_at_attempt": mastered_at,
        "mastered_at": skill.attempts[mastered_at - 1].at if mastered_at else None,
        "after": len(skill.after_mastery),
        "errors_after": sum(not attempt.correct for attempt in skill.after_mastery),
        "last_at": skill.attempts[-1].at,
        "accuracy": share(skill.correct, len(skill.attempts)),
        "mastered": skill.mastered,
        "wheel_spinning": skill.wheel_spinning,
    }
