"""The scorecard: what must always hold, and how well the rules read labelled sets.

It asks no model and reads no file. The host hands in the sets (spec/scorecard.md).
"""

from collections.abc import Collection

from hornbook_kernel.scorecard.guarantees import check_guarantees
from hornbook_kernel.scorecard.measures import measure
from hornbook_kernel.scorecard.sets import SET_FILES, Sets, read_sets
from hornbook_kernel.values import Map, as_map

__all__ = ["SET_FILES", "Sets", "read_sets", "score"]


def score(sets: Sets, only: Collection[str] | None = None) -> Map:
    """Make the scorecard. `only` names the guarantees to check; all of them take some seconds."""
    guarantees = check_guarantees(sets, only)
    return {
        "passed": not any(as_map(each)["failed"] for each in guarantees),
        "guarantees": guarantees,
        **measure(sets),
        "authors": {**sets.authors},
    }
