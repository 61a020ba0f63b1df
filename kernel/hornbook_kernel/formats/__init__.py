"""The five document formats: their kinds, validation and agents (spec/formats.md)."""

from hornbook_kernel.formats.validation import Validation, validate
from hornbook_kernel.schema_check import Fault

__all__ = ["Fault", "Validation", "validate"]
