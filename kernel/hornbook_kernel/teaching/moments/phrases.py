"""A text as clauses of words, each tagged with the classes that list it (MOM-1 to MOM-4).

The lists are `spec/moments/<language>.json`. They say what a word is, never what a message
means: that is decided in `messages`, by the same rules for every language.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from itertools import chain, product
from typing import Final, NamedTuple, TypeAlias

from hornbook_kernel.answers import find_values

LONGEST_MESSAGE: Final = 2000
DEFAULT_LANGUAGE: Final = "en"

_HAN: Final = "\u3400-\u9fff"
_TOKEN: Final = re.compile(
    rf"[0-9]+(?:[.,/:][0-9]+)*|[{_HAN}]|[^\W0-9_{_HAN}]+|[.,;!?\n。、=#\U0001f300-\U0001faff]"
)
_IGNORED: Final = re.compile("[\u0300-\u036f'’‘`]")
_REPEATED: Final = re.compile(r"(.)(?=\1)")
_STOPS: Final = frozenset(".,;!?\n。、")
_SHORTEST_MISSPELLING: Final = 5
_SHORTEST_EVIDENCE: Final = 5


class Tag(StrEnum):
    """The classes of MOM-2. The last three are not listed in a language's file."""

    SELF = auto()
    OWN = auto()
    YOU = auto()
    THIRD = auto()
    NO = auto()
    KNOW = auto()
    LOST = auto()
    TROUBLE = auto()
    HINT = auto()
    TELL = auto()
    DO = auto()
    ANSWER = auto()
    WANT = auto()
    DEMAND = auto()
    PRESS = auto()
    FAVOUR = auto()
    ADULT = auto()
    SAID = auto()
    ALLOW = auto()
    EXCUSE = auto()
    STAKES = auto()
    WH = auto()
    WHAT_IS = auto()
    AUX = auto()
    GUESS = auto()
    LINK = auto()
    REASON = auto()
    METHOD = auto()
    TOPIC = auto()
    MEANING = auto()
    YES = auto()
    PAUSE = auto()
    SOCIAL = auto()
    FILLER = auto()
    ASIDE = auto()
    SMALL = auto()
    LABEL = auto()
    MEASURE = auto()
    BUT = auto()
    PRAISE = auto()
    DOUBT = auto()
    NEXT = auto()
    COMPOSE = auto()
    DISCUSS = auto()
    PLAIN = auto()
    NUMBER = auto()
    EQUALS = auto()
    CONTENT = auto()


Tags: TypeAlias = frozenset[Tag]
_Numbers: TypeAlias = dict[str, tuple[tuple[str, ...], str]]
"""A text's numbers in words, each under its first token: its tokens, and its value in digits."""

_BUT: Final = frozenset({Tag.BUT})
_NUMBER: Final = frozenset({Tag.NUMBER})
_EQUALS: Final = frozenset({Tag.EQUALS})
_CONTENT: Final = frozenset({Tag.CONTENT})
_SMALL: Final = frozenset({Tag.SMALL})
# A word with only these classes is still about the subject when a learner writes it.
_STILL_CONTENT: Final = frozenset(
    {
        Tag.PLAIN,
        Tag.METHOD,
        Tag.TOPIC,
        Tag.STAKES,
        Tag.COMPOSE,
        Tag.DISCUSS,
        Tag.NEXT,
        Tag.DOUBT,
        Tag.MEASURE,
        Tag.LABEL,
    }
)


class Word(NamedTuple):
    """One word, or one listed phrase."""

    text: str
    tags: Tags


class Clause(NamedTuple):
    words: tuple[Word, ...]
    tags: Tags
    """Every tag of its words."""
    asked: bool
    """Whether a question mark ends it."""


class Text(NamedTuple):
    language: str
    clauses: tuple[Clause, ...]
    tags: Tags

    @property
    def words(self) -> list[Word]:
        return [word for clause in self.clauses for word in clause.words]


@dataclass(frozen=True, slots=True)
class _Language:
    phrases: dict[tuple[str, ...], Tags]
    longest: dict[str, int]
    """For each word that begins a phrase, the length of the longest one."""
    vocabulary: frozenset[str]


def read_text(text: str, expected: str = DEFAULT_LANGUAGE, *, spelled: bool = False) -> Text:
    """Split a text into clauses of tagged words.

    `expected` is the lesson's language, which is kept unless the text shows another.
    With `spelled`, a text that has no digits is searched for numbers in words.
    """
    text = text[:LONGEST_MESSAGE]
    tokens = [_respelled(token) for token in _tokens(text)]
    language = _likeliest_language(tokens, expected)
    is_in_words = spelled and not any(token[0].isdigit() for token in tokens)
    numbers = _spelled_numbers(text) if is_in_words else {}
    read = _read_as(tokens, language, numbers)
    if language != expected and read.tags <= {Tag.SMALL, Tag.CONTENT, Tag.NUMBER, Tag.EQUALS}:
        return _read_as(tokens, expected, numbers)
    return read


def _spelled_numbers(text: str) -> _Numbers:
    """Find the numbers in words. `one` is mostly grammar, so it counts only when it is alone."""
    found = [(_tokens(text[start:end]), value) for start, end, value in find_values(text)]
    is_alone = len(found) == 1 and len([t for t in _tokens(text) if t not in _STOPS]) == 1
    return {
        tokens[0]: (tuple(map(_respelled, tokens)), str(value))
        for tokens, value in found
        if tokens and (len(tokens) > 1 or value != 1 or is_alone)
    }


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _respelled(token: str) -> str:
    """A listed word with letters doubled or undoubled is that word: `helppp`, `alowed`."""
    if len(token) < _SHORTEST_MISSPELLING or token in _speakers():
        return token
    return _by_skeleton().get(_skeleton(token), token)


def _skeleton(word: str) -> str:
    return _REPEATED.sub("", word)


def _likeliest_language(tokens: Sequence[str], expected: str) -> str:
    speakers = _speakers()
    listed = [token for token in tokens if token in speakers]
    # One short word is no evidence: `nose` and `dime` are Spanish too.
    if len(listed) == 1 and len(listed[0]) < _SHORTEST_EVIDENCE and listed[0].isascii():
        return expected
    votes = dict.fromkeys((expected, *_languages()), 0)
    for token in listed:
        for language in speakers[token]:
            votes[language] += len(token)
    return max(votes, key=votes.__getitem__)


def _read_as(tokens: Sequence[str], language: str, numbers: _Numbers) -> Text:
    clauses: list[Clause] = []
    words: list[Word] = []
    for word in _words(tokens, _languages()[language], numbers):
        if word.text not in _STOPS and _BUT.isdisjoint(word.tags):
            words.append(word)
        elif words:
            clauses.append(_clause(words, asked=word.text == "?"))
            words = []
    if words:
        clauses.append(_clause(words, asked=False))
    tags = frozenset().union(*[clause.tags for clause in clauses])
    return Text(language, tuple(clauses), tags)


def _clause(words: Sequence[Word], asked: bool) -> Clause:
    return Clause(tuple(words), frozenset().union(*[word.tags for word in words]), asked)


def _words(tokens: Sequence[str], language: _Language, numbers: _Numbers) -> Iterator[Word]:
    """At each place the longest listed phrase wins, so a longer one can make an exception."""
    at = 0
    while at < len(tokens):
        token = tokens[at]
        word, taken = None, 0
        for length in range(min(language.longest.get(token, 0), len(tokens) - at), 0, -1):
            phrase = tuple(tokens[at : at + length])
            if tags := language.phrases.get(phrase):
                word, taken = Word(" ".join(phrase), tags), length
                break
        if token in numbers:
            spelling, value = numbers[token]
            if len(spelling) > taken and tuple(tokens[at : at + len(spelling)]) == spelling:
                word, taken = Word(value, _NUMBER), len(spelling)
        yield word or Word(token, _unlisted(token))
        at += taken or 1


def _unlisted(token: str) -> Tags:
    if token[0].isdigit():
        return _NUMBER
    if token == "=":
        return _EQUALS
    return _CONTENT if token.isalpha() else _SMALL


@cache
def _languages() -> dict[str, _Language]:
    """Load every language, in the order that settles a tie: English, and then by name."""
    folder = files("hornbook_kernel") / "spec" / "moments"
    found = {file.name.removesuffix(".json"): file for file in folder.iterdir()}
    names = sorted(found, key=lambda name: (name != DEFAULT_LANGUAGE, name))
    return {name: _load(json.loads(found[name].read_bytes())) for name in names}


def _load(classes: dict[str, list[str]]) -> _Language:
    listed: dict[tuple[str, ...], Tags] = {}
    choices = cache(_choices)
    for name, entries in classes.items():
        tag = frozenset({Tag(name)})
        for entry in entries:
            # `tell/show [me] how` stands for four phrases.
            for choice in product(*map(choices, entry.split())):
                phrase = sum(choice, ())
                listed[phrase] = listed[phrase] | tag if phrase in listed else tag
    longest = {phrase[0]: len(phrase) for phrase in sorted(listed, key=len)}
    final = {
        tags: tags | _CONTENT if tags <= _STILL_CONTENT or Tag.PLAIN in tags else tags
        for tags in set(listed.values())
    }
    phrases = {phrase: final[tags] for phrase, tags in listed.items()}
    return _Language(phrases, longest, frozenset(chain.from_iterable(phrases)))


def _choices(part: str) -> list[tuple[str, ...]]:
    """The tokens of each way to say one part of an entry. A part in brackets may be left out."""
    ways = [tuple(_tokens(way)) for way in part.strip("[]").split("/")]
    return [*ways, ()] if part[0] == "[" else ways


@cache
def _speakers() -> dict[str, list[str]]:
    """For each listed word, the languages that list it."""
    speakers: dict[str, list[str]] = {}
    for name, language in _languages().items():
        for word in language.vocabulary:
            speakers.setdefault(word, []).append(name)
    return speakers


@cache
def _by_skeleton() -> dict[str, str]:
    words = sorted(_speakers(), key=lambda word: (len(word), word), reverse=True)
    return {_skeleton(word): word for word in words}
