"""Text as numerals, words and marks, each in one spelling and with its place (ANS-1 to ANS-3)."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from hornbook_kernel.answers.vocabulary import CHARACTERS, RESPELLINGS, Phrases

LONGEST_TEXT: Final = 20_000
"""The most characters that are read of a turn, a reply, a reason or a question."""

_MARKS: Final = "\n.,;:!?()+-*/÷^=<>≤≥≠±√%$£€¢°#&"
_UNSPACED: Final = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han
_LETTER: Final = f"[^ 0-9{re.escape(_MARKS)}{_UNSPACED}]"
_TOKEN: Final = re.compile(
    rf"""
      (?P<grouped> (?<![0-9],) [1-9][0-9]{{0,2}} (?P<gap>[, ]) [0-9]{{3}}
                   (?:(?P=gap)[0-9]{{3}}){{0,8}} (?:\.[0-9]+)? (?![0-9]) )
    | (?P<comma> (?<![(,]) (?:0,[0-9]++ | [0-9]++,[0-9]{{1,2}}) (?![0-9]|[,./][0-9]) )
    | [0-9]+ (?:\.[0-9]+)?
    | (?<![.0-9a-z]) \.[0-9]+
    | [rx](?=[0-9])
    | {_LETTER} (?:{_LETTER}|[0-9])*
    | \*\*
    | [^ ]
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    """`start` and `end` are places in the text as it was given."""

    text: str
    start: int
    end: int


def read_tokens(text: str) -> list[Token]:
    tokens = _split(text)
    words = [token.text for token in tokens]
    respelled: list[Token] = []
    at = 0
    while at < len(tokens):
        if found := _RESPELLINGS.longest(words, at):
            spelling, end = found
            respelled += (Token(word, tokens[at].start, tokens[end - 1].end) for word in spelling)
            at = end
        else:
            respelled.append(tokens[at])
            at += 1
    return respelled


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in read_tokens(text))


def _split(text: str) -> list[Token]:
    pieces = [_fold(character) for character in text]
    folded = "".join(pieces)
    origins: Sequence[int] = [at for at, piece in enumerate(pieces) for _ in piece]
    tokens = []
    for match in _TOKEN.finditer(folded):
        word = match[0]
        if match["grouped"]:
            word = word.replace(match["gap"], "")
        elif match["comma"]:
            word = word.replace(",", ".")
        if word != "**":
            tokens.append(Token(word, origins[match.start()], origins[match.end() - 1] + 1))
    return tokens


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if character in CHARACTERS:
        return CHARACTERS[character]
    if (parts := unicodedata.normalize("NFKD", character)) != character:
        # A space keeps the 2 of "2½" out of the numerator.
        return " " * ("⁄" in parts) + "".join(map(_fold, parts))
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return character.casefold() if category[0] in "LMN" or character in _MARKS else " "


_RESPELLINGS: Final = Phrases(
    {
        tuple(token.text for token in _split(variant)): spelling.split()
        for spelling, variants in RESPELLINGS.items()
        for variant in variants
    }
)
