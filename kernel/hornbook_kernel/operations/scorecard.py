"""`scorecard`: the guarantees and the measures, on the sets that are given (spec/scorecard.md)."""

from hornbook_kernel.scorecard import SET_FILES, read_sets, score
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    fields.only((*SET_FILES, "guarantees"))
    only = None if fields.value("guarantees") is True else fields.texts("guarantees")
    return score(read_sets(fields), only)
