"""Changes to teaching settings that a class's runs and records suggest (spec/suggestions.md).

Four fixed rules count what happened. No model is asked, and nothing is applied unbidden.
"""

from hornbook_kernel.evidence.suggestions.applying import apply_suggestion
from hornbook_kernel.evidence.suggestions.rules import suggest_from

__all__ = ["apply_suggestion", "suggest_from"]
