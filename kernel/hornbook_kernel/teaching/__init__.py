"""A teacher's settings for how the AI helps, and what a model is told (spec/teaching.md)."""

from hornbook_kernel.teaching.instructions import teaching_note
from hornbook_kernel.teaching.resolving import Teaching, attach, resolve
from hornbook_kernel.teaching.settings import normalise
from hornbook_kernel.teaching.warnings import teaching_warnings

__all__ = ["Teaching", "attach", "normalise", "resolve", "teaching_note", "teaching_warnings"]
