"""Expressions and `{{ }}` templates (spec/expressions.md).

Source is cut into `tokens`, which the `parser` turns straight into `closures`, once for
each source. The closures run against an `Environment` and pay for what they do.
"""

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.expressions.evaluation import (
    evaluate,
    paths_read,
    render_text,
    render_value,
    syntax_fault,
)
from hornbook_kernel.expressions.templates import lone_placeholder, placeholders

__all__ = [
    "Environment",
    "evaluate",
    "lone_placeholder",
    "paths_read",
    "placeholders",
    "render_text",
    "render_value",
    "syntax_fault",
]
