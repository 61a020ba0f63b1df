"""Small random changes to one member of an input. Adding a kind of change is adding a row."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Final, TypeAlias

from hornbook._conformance.fuzzing.dictionary import Dictionary, Terms
from hornbook._conformance.fuzzing.members import Field
from hornbook_kernel.values import MISSING, Map, Value, as_list, as_map, is_number, json_text

_EMPTY: Final[list[Value]] = [[], {}]
_ODD_VALUES: Final[list[Value]] = [None, True, False, 0, -1, 1, 2.5, "", "0", [None], ["a"]]
_ODD_NUMBERS: Final = (0, -1, 0.5, -0.5, 1.5, 2.5, 0.125, 0.0625, 1.005, 1e-7, 2**31, 2**53, 1e21)
_NUMBER_SPELLINGS: Final = ("{}", " {} ", "{}e0", "0x{}", "+{}", "{}.", "0_{}", "{}px")

# JavaScript trims the first of these and not the second. Python does the opposite.
_DISPUTED_SPACES: Final = ("\ufeff", "\x85\x1f")
_SPACES: Final = (" ", "\n", "\r\n", "\t", "\xa0", "\u2028", "\u3000", "\u200b")
_LETTERS: Final = (
    "😀",
    "é",
    "e\u0301",
    "İ",
    "ß",
    "\u017f",
    "\u212a",
    "Σ",
    "中",
    "٣",
    "²",
    "\uff15",
)
_MARKS: Final = (*"\"'\\<>&$%.,:;/-\u2212_*`#?!()[]{}\0", "$&", "{{input}}", "__proto__")
_NUMERAL: Final = re.compile(r"[0-9]+")
_NAMING_KEYS: Final = ("id", "name", "ref", "key", "slug")
_LONGEST_TEXT: Final = 5000
_LONGEST_LIST: Final = 260


@dataclass(frozen=True)
class Editor:
    """The changes that can be made at one field, with what they draw on."""

    rng: Random
    field: Field
    dictionary: Dictionary
    terms: Terms
    """Those of the rules that the case being changed shows."""

    def drop(self, _: Value) -> Value:
        return MISSING

    def make_odd(self, _: Value) -> Value:
        return self.rng.choice(_ODD_VALUES)

    def make_empty(self, _: Value) -> Value:
        """An empty list or object is true in JavaScript, and false in many languages."""
        return self.rng.choice(_EMPTY)

    def borrow(self, value: Value) -> Value:
        return self.rng.choice(self.dictionary.values.get(self.field) or [value])

    def flip(self, value: bool) -> Value:
        return not value

    def nudge(self, value: float) -> Value:
        return self.rng.choice([value + 1, value - 1, value + 0.5, -value, value * 10, value / 8])

    def set_to_bound(self, _: float) -> Value:
        return self._stated_number() + self.rng.choice([-1, 0, 0, 1])

    def set_to_odd_number(self, _: float) -> Value:
        return self.rng.choice(_ODD_NUMBERS)

    def spell_number(self, value: float) -> Value:
        return self.rng.choice(_NUMBER_SPELLINGS).format(json_text(value))

    def pad(self, text: str) -> Value:
        space = self.rng.choice(_SPACES)
        return self.rng.choice([space + text, text + space, text.replace(" ", space), space])

    def pad_with_disputed_space(self, text: str) -> Value:
        space = self.rng.choice(_DISPUTED_SPACES)
        return self.rng.choice([space + text + space, space + text + space, space])

    def pad_with_marks(self, text: str) -> Value:
        """JavaScript trims a byte order mark, and few other languages do."""
        return f"\ufeff{text}\ufeff"

    def change_case(self, text: str) -> Value:
        return self.rng.choice([text.upper(), text.lower(), text.title()])

    def insert_character(self, text: str) -> Value:
        at = self.rng.choice([0, len(text), self.rng.randint(0, len(text))])
        return text[:at] + self.rng.choice(self.rng.choice([_LETTERS, _MARKS])) + text[at:]

    def cut_out(self, text: str) -> Value:
        at = self.rng.choice([0, len(text) - 1, self.rng.randint(0, len(text))])
        return text[:at] + text[at + self.rng.choice([1, 1, 4]) :]

    def change_numeral(self, text: str) -> Value:
        if not (numerals := list(_NUMERAL.finditer(text))):
            return f"{text} {self.rng.randint(0, 12)}"
        old = self.rng.choice(numerals)
        near = [str(int(old[0][:9]) + step) for step in (1, -1)]
        new = self.rng.choice([*near, f"0{old[0]}", f"{old[0]}0", f"{old[0]}.5", f"-{old[0]}", "0"])
        return text[: old.start()] + new + text[old.end() :]

    def use_term(self, text: str) -> Value:
        """Put in a word that a rule quotes, or that another case has here."""
        borrowed = self.borrow(text)
        pool = self.rng.choice([self.terms.words, str(borrowed).split()]) or ("a",)
        word, words = self.rng.choice(pool), text.split(" ")
        at = self.rng.randrange(len(words))
        words[at : at + self.rng.randint(0, 1)] = [word]
        return self.rng.choice([word, " ".join(words), " ".join(words)])

    def splice(self, text: str) -> Value:
        other = self.borrow(text)
        return text + self.rng.choice([" ", "\n", ". "]) + (other if isinstance(other, str) else "")

    def stretch_text(self, text: str) -> Value:
        """Make it as long as a limit, or one more or less."""
        size = self._size(len(text), _LONGEST_TEXT)
        return text + "x" * (size - len(text))

    def stretch_with_pairs(self, text: str) -> Value:
        """Make it too long in UTF-16 units, though not in characters."""
        size = self.rng.choice([self._size(len(text), _LONGEST_TEXT), _LONGEST_TEXT // 2])
        return text + "😀" * ((size - len(text)) // 2 + 1)

    def reorder(self, items: list[Value]) -> Value:
        return self.rng.sample(items, len(items))

    def extend(self, items: list[Value]) -> Value:
        more = self.rng.choice([items, as_list(self.borrow(items))])
        return self.rng.choice([items + more, more + items])

    def stretch_list(self, items: list[Value]) -> Value:
        pool = items or as_list(self.borrow(items)) or [None]
        size = self._size(len(items), _LONGEST_LIST)
        return items + [_renamed(self.rng.choice(pool), n) for n in range(len(items), size)]

    def add_member(self, entries: Map) -> Value:
        """Add what another case has here, and this one lacks."""
        others = (as_map(self.borrow(entries)) for _ in range(8))
        new = next((other for other in others if other.keys() - entries.keys()), {"extra": 1})
        key = self.rng.choice([key for key in new if key not in entries] or ["extra"])
        return entries | {key: new.get(key)}

    def reorder_keys(self, entries: Map) -> Value:
        return dict(reversed(entries.items()))

    def _stated_number(self) -> float:
        terms = self.terms if self.rng.random() < 0.7 else self.dictionary.terms
        return self.rng.choice(terms.numbers or self.dictionary.terms.numbers or (1,))

    def _size(self, least: int, most: int) -> int:
        stated = [int(self._stated_number()) for _ in range(6)]
        longest = self.dictionary.sizes[self.field]
        sizes = [size for size in (*stated, longest, longest - 1) if least < size < most]
        return self.rng.choice(sizes or [least + 2]) + self.rng.choice([-1, 0, 1, 1])


Edit: TypeAlias = Callable[..., Value]
"""A method of `Editor`, which takes the old value and gives the new."""

_FOR_ANY: Final[tuple[Edit, ...]] = (Editor.drop, Editor.make_odd, Editor.make_empty, Editor.borrow)
_FOR_KIND: Final[dict[type, tuple[Edit, ...]]] = {
    bool: (Editor.flip,),
    float: (Editor.nudge, Editor.set_to_bound, Editor.set_to_odd_number, Editor.spell_number),
    str: (
        Editor.pad,
        Editor.pad_with_disputed_space,
        Editor.change_case,
        Editor.insert_character,
        Editor.cut_out,
        Editor.change_numeral,
        Editor.use_term,
        Editor.splice,
        Editor.stretch_text,
        Editor.stretch_with_pairs,
    ),
    list: (Editor.reorder, Editor.extend, Editor.stretch_list),
    dict: (Editor.add_member, Editor.reorder_keys),
}


OFTEN_HARMLESS: Final[tuple[tuple[Edit, tuple[type, ...]], ...]] = (
    *[(Editor.pad_with_marks, (str,))] * 3,
    *[(Editor.make_empty, (bool, str, int, float, list, dict))] * 3,
    (Editor.stretch_with_pairs, (str,)),
    (Editor.change_case, (str,)),
    (Editor.spell_number, (int, float)),
    (Editor.reorder_keys, (dict,)),
)
"""Changes that a reader often has to see through, each with the kinds of value that it suits."""


def edits_for(value: Value) -> tuple[Edit, ...]:
    return _FOR_ANY + _FOR_KIND.get(float if is_number(value) else type(value), ())


def _renamed(item: Value, number: int) -> Value:
    """A copy of a list's item that is not taken for a duplicate."""
    if isinstance(item, dict):
        return item | {
            k: f"{item[k]}{number}" for k in _NAMING_KEYS if isinstance(item.get(k), str)
        }
    return f"{item}{number}" if isinstance(item, str) else item
