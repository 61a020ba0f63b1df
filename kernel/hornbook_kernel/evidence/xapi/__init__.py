"""A learner's record as xAPI 1.0.3 statements (spec/xapi.md). Nothing here sends them."""

from hornbook_kernel.evidence.xapi.options import Options
from hornbook_kernel.evidence.xapi.statements import statements

__all__ = ["Options", "statements"]
