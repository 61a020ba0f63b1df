"""A teacher's settings for how the AI helps, and what a model is told.

The settings are in spec/teaching.md. From them `briefing` decides each turn's brief
(spec/brief.md), with the learner's `moments`, the help `ladder` and a `diagnosis`.
"""

from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import Briefing, make_brief
from hornbook_kernel.teaching.instructions import teaching_note
from hornbook_kernel.teaching.resolving import Teaching, attach, resolve
from hornbook_kernel.teaching.settings import normalise
from hornbook_kernel.teaching.situation import FirstWord, Situation
from hornbook_kernel.teaching.warnings import teaching_warnings

__all__ = [
    "Brief",
    "Briefing",
    "FirstWord",
    "Situation",
    "Teaching",
    "attach",
    "make_brief",
    "normalise",
    "resolve",
    "teaching_note",
    "teaching_warnings",
]
