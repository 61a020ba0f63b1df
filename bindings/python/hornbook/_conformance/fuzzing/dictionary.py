"""What inputs are made from: the values in a suite's cases, and the terms of its rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Final

from hornbook._conformance.cases import Case
from hornbook._conformance.fuzzing.members import Field, members
from hornbook._conformance.rules import rule_texts
from hornbook_kernel.values import Value, json_text

_RULE_ID: Final = re.compile(r"[A-Z]+-[0-9]+")
_NUMBER: Final = re.compile(r"(?<![\w.])[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_QUOTED: Final = re.compile(r"`([^`\n]{1,40})`")
_LONGEST_VALUE: Final = 2000
_LEAST_NOTABLE_SIZE: Final = 5


@dataclass(frozen=True)
class Terms:
    """The numbers that some rules state, and what they quote as code."""

    numbers: tuple[float, ...]
    words: tuple[str, ...]


@cache
def terms_of(rules: tuple[str, ...]) -> Terms:
    text = _RULE_ID.sub("", " ".join(rule_texts().get(rule, "") for rule in rules))
    numbers = (float(found.replace(",", "")) for found in _NUMBER.findall(text))
    return Terms(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(_QUOTED.findall(text))))


class Dictionary:
    """For each field of a suite's inputs, what its cases put there."""

    def __init__(self, cases: Sequence[Case], inputs: Iterable[Value]) -> None:
        self.terms = terms_of(tuple(sorted({rule for case in cases for rule in case.rules})))
        distinct: defaultdict[Field, dict[str, Value]] = defaultdict(dict)
        self.sizes: defaultdict[Field, int] = defaultdict(int)
        """The longest text or list, which is often at a limit or just past it."""
        for given in inputs:
            distinct[""][json_text(given)[:_LONGEST_VALUE]] = given
            for _, field, value in members(given):
                if len(written := json_text(value)) <= _LONGEST_VALUE:
                    distinct[field][written] = value
                if isinstance(value, str | list) and len(value) >= _LEAST_NOTABLE_SIZE:
                    self.sizes[field] = max(self.sizes[field], len(value))
        self.values = {field: list(values.values()) for field, values in distinct.items()}
