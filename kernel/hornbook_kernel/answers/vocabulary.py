"""A language's file as tables of tokens. Each table is built when it is first needed (ANS-37)."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Final, Generic, TypeAlias, TypeVar

from hornbook_kernel.answers.languages import language_files, notation
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import Token, split

Phrase: TypeAlias = tuple[str, ...]
_Meaning = TypeVar("_Meaning")
_APOSTROPHES: Final = ("'", "’", "ʼ")


class Phrases(Generic[_Meaning]):
    """Sequences of words, each with a meaning, to be found in a text."""

    def __init__(self, meanings: Mapping[Phrase, _Meaning]) -> None:
        self._meanings = meanings
        self._sizes: dict[str, list[int]] = {}
        for size, first in sorted({(len(words), words[0]) for words in meanings}, reverse=True):
            self._sizes.setdefault(first, []).append(size)

    def may_start_in(self, words: Iterable[str]) -> bool:
        return not self._sizes.keys().isdisjoint(words)

    def longest(self, words: Sequence[str], at: int) -> tuple[_Meaning, int] | None:
        """The meaning of the longest phrase that starts here, and where it ends."""
        for size in self._sizes.get(words[at], ()):
            phrase = tuple(words[at : at + size])
            if phrase in self._meanings:
                return self._meanings[phrase], at + len(phrase)
        return None


class Language:
    """One language's words: its numbers, its roles, its respellings and its other lists."""

    def __init__(self, code: str, data: dict[str, Any]) -> None:
        self.code = code
        self._data = data
        self._lists: dict[str, frozenset[Phrase]] = {}

    def respell(self, text: str, tokens: Sequence[Token]) -> list[Token]:
        """Replace each word that has several spellings by its standard one (ANS-3)."""
        tokens = self._without_elisions(text, tokens) if self._data["elisions"] else tokens
        words = [token.text for token in tokens]
        if not self._respellings.may_start_in(words):
            return list(tokens)
        longest = self._respellings.longest
        respelled: list[Token] = []
        at = 0
        while at < len(tokens):
            if found := longest(words, at):
                spelling, end = found
                start, stop = tokens[at].start, tokens[end - 1].end
                respelled += (Token(word, start, stop, _value(word)) for word in spelling)
                at = end
            else:
                respelled.append(tokens[at])
                at += 1
        return respelled

    def phrase(self, text: str) -> Phrase:
        return tuple(token.text for token in self.respell(text, split(text)))

    def listed(self, name: str) -> frozenset[Phrase]:
        """The phrases of one of the file's plain lists, such as `positions`."""
        if name not in self._lists:
            self._lists[name] = frozenset(map(self.phrase, self._data[name]))
        return self._lists[name]

    def says(self, name: str, words: Iterable[str]) -> bool:
        """Whether a phrase of that list stands among these words."""
        spaced = f" {' '.join(words)} "
        return any(f" {' '.join(phrase)} " in spaced for phrase in self.listed(name))

    @cached_property
    def known(self) -> frozenset[str]:
        """The words that show a text to be in this language."""
        data = self._data
        tables = (data["roles"], data["respellings"], self._numbers, self._scales, self._parts)
        lists = [
            data["common"],
            notation()["roles"]["filler"],
            *(words for table in tables for words in table.values()),
        ]
        lists += ([f"{word}s" for word in words] for words in self._parts.values())
        text = "|".join(word for words in lists for word in words)
        return frozenset(token.text for token in split(text) if token.text.isalpha())

    @cached_property
    def roles(self) -> Phrases[Role]:
        tables = (notation()["roles"], self._data["roles"])
        rows = (row for table in tables for row in table.items())
        return Phrases({self.phrase(text): Role(role) for role, texts in rows for text in texts})

    def role(self, word: str) -> Role | None:
        """The role of a word that stands alone."""
        found = self.roles.longest((word,), 0)
        return found[0] if found else None

    @cached_property
    def numbers(self) -> dict[Phrase, int]:
        """The value of each number's name. The names are listed without their hyphens."""
        return _by_spelling(self._numbers)

    @cached_property
    def scales(self) -> dict[str, int]:
        return {words[0]: scale for words, scale in _by_spelling(self._scales).items()}

    @cached_property
    def parts(self) -> dict[Phrase, int]:
        """The spoken denominators, in the singular."""
        cardinals = self.numbers | {(word,): scale for word, scale in self.scales.items()}
        made: dict[Phrase, int] = {
            (words[0] + ending,): number
            for words, number in cardinals.items()
            for (ending,) in self.listed("part_endings")
            if len(words) == 1 and number > 2
        }
        return made | _by_spelling(self._parts)

    @cached_property
    def multiples(self) -> dict[Phrase, int]:
        rows = self._data["multiples"].items()
        return {self.phrase(text): int(times) for times, texts in rows for text in texts}

    @cached_property
    def opposites(self) -> list[list[Phrase]]:
        return [list(map(self.phrase, group)) for group in self._data["opposites"]]

    @cached_property
    def _respellings(self) -> Phrases[list[str]]:
        rows = (*notation()["respellings"].items(), *self._data["respellings"].items())
        return Phrases(
            {
                tuple(token.text for token in split(variant)): spelling.split()
                for spelling, variants in rows
                for variant in variants
            }
        )

    @property
    def _numbers(self) -> dict[str, list[str]]:
        return _joined(self._data["cldr"]["numbers"], self._data["numbers"])

    @property
    def _scales(self) -> dict[str, list[str]]:
        return _joined(self._data["cldr"]["scales"], {})

    @property
    def _parts(self) -> dict[str, list[str]]:
        return _joined(self._data["cldr"]["ordinals"], self._data["parts"])

    def _without_elisions(self, text: str, tokens: Sequence[Token]) -> list[Token]:
        """Split each elided word from the next, so that French "l'eau" is two words."""
        parted: list[Token] = []
        for token in tokens:
            for short in self._data["elisions"]:
                place = token.start + len(short)
                is_joined = place + 1 < token.end and text[place] in _APOSTROPHES
                if is_joined and token.text.startswith(short):
                    parted.append(Token(short, token.start, place))
                    parted.append(Token(token.text[len(short) :], place + 1, token.end))
                    break
            else:
                parted.append(token)
        return parted


def _value(word: str) -> Fraction | None:
    """The value of a numeral that a respelling brings in, such as the 2 of "squared"."""
    return Fraction(word) if word.isdigit() else None


def _joined(one: dict[str, list[str]], other: dict[str, list[str]]) -> dict[str, list[str]]:
    return {number: one.get(number, []) + other.get(number, []) for number in one | other}


def _by_spelling(table: dict[str, list[str]]) -> dict[Phrase, int]:
    return {
        tuple(token.text for token in split(text) if token.text != "-"): int(number)
        for number, texts in table.items()
        for text in texts
    }


@cache
def languages() -> dict[str, Language]:
    return {code: Language(code, data) for code, data in language_files().items()}
