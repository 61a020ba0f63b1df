"""The part of a result that every port must agree on, learnt from a suite's required cases.

A place is compared only if some case expects a value there, so a new suite or field is fuzzed as
soon as it has cases. Prompts and messages are free, so text in the kernel's own words is left out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from hornbook._conformance.cases import TEXT_CHECKS, Case
from hornbook._conformance.fuzzing.members import members
from hornbook._conformance.matching import EXACT_SUITES
from hornbook_kernel.values import MISSING, Map, Value, as_map

_WORD: Final = re.compile(r"[^\W\d_]+")
_CODE: Final = re.compile(r"[!-~]*")
_NOT_FIELDS_TO_AGREE_ON: Final = (*TEXT_CHECKS, "history_tokens")
"""The last is the size of a text that holds the port's own words."""


@dataclass
class _Expected:
    """What the cases expect at one place."""

    keys: dict[str, "_Expected"] = field(default_factory=dict)
    items: "_Expected | None" = None
    words: set[str] = field(default_factory=set)
    """The words that the spec fixes: a case expects them, and its input does not have them."""

    def learn(self, value: Value, given: str) -> None:
        if isinstance(value, dict):
            for key in value.keys() - _NOT_FIELDS_TO_AGREE_ON:
                self.keys.setdefault(key, _Expected()).learn(value[key], given)
        elif isinstance(value, list):
            self.items = self.items or _Expected()
            for item in value:
                self.items.learn(item, given)
        elif isinstance(value, str):
            self.words |= _new_words(value, given)

    def agreed(self, value: Value, given: str) -> Value:
        """Gives `MISSING` where a port is free."""
        if isinstance(value, dict):
            known = {k: self.keys[k].agreed(v, given) for k, v in value.items() if k in self.keys}
            return {key: member for key, member in known.items() if member is not MISSING}
        if isinstance(value, list):
            items = [self.items.agreed(item, given) if self.items else MISSING for item in value]
            return MISSING if MISSING in items else items
        if isinstance(value, str) and not _CODE.fullmatch(value):
            return value if _new_words(value, given) <= self.words else MISSING
        return value


class Meaning:
    """The cases are those of one suite, and none is optional."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._expected = _Expected()
        self._is_exact = False
        for case in cases:
            self._is_exact = case.suite in EXACT_SUITES
            if case.expect.get("error") is not True:
                self._expected.learn(case.expect, _text_of(case.input))

    def of(self, given: Value, result: Map) -> Map:
        if self._is_exact:
            return {key: value for key, value in result.items() if key in self._expected.keys}
        return as_map(self._expected.agreed(result, _text_of(given)))


def _text_of(given: Value) -> str:
    texts = (
        f"{at[-1]} {value if isinstance(value, str) else ''}" for at, _, value in members(given)
    )
    return " ".join(texts).casefold()


def _new_words(text: str, given: str) -> set[str]:
    return {word for word in set(_WORD.findall(text.casefold())) if word not in given}
