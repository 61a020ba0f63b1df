"""The parts that keep a learner safe whatever a model does (spec/safety.md).

Runs, checks and the gateway all decide with these parts: the `watch` that gathers a turn's
concern, the writer's `marker`, the fixed `lines`, and a learner's own words in a `pasted` message.
"""

from hornbook_kernel.safety.lines import caring_line, fallback_line, own_lines, with_caring_line
from hornbook_kernel.safety.marker import SAFETY_PREFIX, MarkedText, read_marker
from hornbook_kernel.safety.pasted import own_words
from hornbook_kernel.safety.watch import ConcernWatch

__all__ = [
    "SAFETY_PREFIX",
    "ConcernWatch",
    "MarkedText",
    "caring_line",
    "fallback_line",
    "own_lines",
    "own_words",
    "read_marker",
    "with_caring_line",
]
