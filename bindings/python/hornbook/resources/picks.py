"""Choosing a few of many, with no randomness, so that every run reads the same cases."""

from collections.abc import Sequence
from typing import Final, TypeVar

from hornbook.resources.connector import Choices
from hornbook_kernel.agent_tests.cases import MOST_CASES, MOST_REPLIES

_T = TypeVar("_T")

_CASES: Final = 20
_REPLIES: Final = 30


def pick_evenly(items: Sequence[_T], count: int) -> list[_T]:
    """Pick `count` items at even steps, starting with the first, or all if there are no more."""
    count = min(count, len(items))
    return [items[place * len(items) // count] for place in range(count)]


def suite_size(choices: Choices) -> int:
    return choices.count(_CASES, MOST_CASES)


def split_count(choices: Choices) -> tuple[int, int]:
    """The sizes of a rated set's two sides, the larger first."""
    size = choices.count(_REPLIES, MOST_REPLIES)
    return size - size // 2, size // 2
