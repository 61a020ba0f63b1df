"""A teacher's settings for how the AI helps, and what a model is told.

The settings are in spec/teaching.md. From them `briefing` decides each turn's brief
(spec/brief.md), with the learner's `moments`, the help `ladder` and a `diagnosis`.

Only the names for reading settings are given here, so that validating a document does not load
the readers of messages.
"""

from hornbook_kernel.teaching.instructions import teaching_note
from hornbook_kernel.teaching.settings import normalise
from hornbook_kernel.teaching.warnings import teaching_warnings

__all__ = ["normalise", "teaching_note", "teaching_warnings"]
