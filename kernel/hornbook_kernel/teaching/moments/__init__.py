"""Reading where a learner is from what they wrote, with no model (spec/moments.md).

`phrases` splits a text into clauses of tagged words, with one data file for each language.
`messages` decides what one message does. `tries` follows a conversation and counts.
"""

from hornbook_kernel.teaching.moments.kinds import Kind
from hornbook_kernel.teaching.moments.tries import Exchange, Standing, read_exchanges, standing

__all__ = ["Exchange", "Kind", "Standing", "read_exchanges", "standing"]
