"""A text's language, and its tokens in that language's one spelling (ANS-3, ANS-38)."""

import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import chain
from typing import Final, NamedTuple

from hornbook_kernel.answers.languages import DEFAULT_LANGUAGE, NO_LOCALE, Locale
from hornbook_kernel.answers.number_words import SHORTEST_COMPOUND, compound_pieces
from hornbook_kernel.answers.splitting import Token, split
from hornbook_kernel.answers.vocabulary import Language, languages

LONGEST_TEXT: Final = 20_000
"""The most characters that are read of a turn, a reply, a reason or a question."""


_WORD: Final = re.compile(r"[^\x00-\x7f]|(?<![\\A-Za-z])[A-Za-z]{2}|\s[A-Za-z]\s")


class Passage(NamedTuple):
    text: str
    language: Language
    tokens: list[Token]


def read_passage(text: str, locale: Locale = NO_LOCALE, neutral: Container[str] = ()) -> Passage:
    """Find a text's language, and cut the text into tokens in that language's spelling.

    The `neutral` words, such as those of the key, do not count when the language is chosen.
    """
    tokens = []
    for token in split(text, locale):
        if len(token.text) < SHORTEST_COMPOUND or not (pieces := compound_pieces(token.text))[1:]:
            tokens.append(token)
        else:
            tokens += (Token(piece, token.start, token.end) for piece in pieces)
    language = _language_of(tokens, locale, neutral)
    return Passage(text, language, language.respell(text, tokens))


def has_words(text: str) -> bool:
    """Whether a text has more than digits, signs, variables and LaTeX.

    A text that has no more than those reads alike in every language.
    """
    return _WORD.search(text) is not None


def read_tokens(text: str, locale: Locale = NO_LOCALE) -> list[Token]:
    return read_passage(text, locale).tokens


def words_of(text: str) -> tuple[str, ...]:
    """The text of each token: folded, and in one spelling."""
    return tuple(token.text for token in read_tokens(text))


def is_in_another_language(passage: Passage, neutral: Container[str] = ()) -> bool:
    """Whether its language knows under a third of its words, and so may be the wrong one."""
    known = passage.language.known
    words = [token.text for token in passage.tokens if token.text.isalpha()]
    unknown = [
        w for w in words if w not in known and w not in neutral and (len(w) > 1 or not w.isascii())
    ]
    return bool(unknown) and 2 * sum(map(known.__contains__, words)) < len(unknown)


def _language_of(tokens: Sequence[Token], locale: Locale, neutral: Container[str]) -> Language:
    """The language that knows most of the words. The locale's wins a tie."""
    speakers = _speakers()
    knowing = [
        speakers[word]
        for at, token in enumerate(tokens)
        if (word := token.text) in speakers
        and word not in neutral
        and (len(word) > 1 or not _may_be_variable(tokens, at))
    ]
    votes = list(chain.from_iterable(knowing))
    home = locale.language if locale.language in languages() else DEFAULT_LANGUAGE
    return languages()[max((home, *languages()), key=votes.count)]


def _may_be_variable(tokens: Sequence[Token], at: int) -> bool:
    """Whether a token is a single letter that may be a variable.

    A single letter is surely a word only between others, as the "o" of "54 o 56" is.
    """
    token = tokens[at]
    if not token.text.isascii():
        return False
    if not 0 < at < len(tokens) - 1 or tokens[at - 1].end == token.start:
        return True
    return not (tokens[at - 1].text[-1].isalnum() and tokens[at + 1].start > token.end)


@cache
def _speakers() -> dict[str, list[str]]:
    """The codes of the languages that know each word."""
    speakers: dict[str, list[str]] = {}
    for code, language in languages().items():
        for word in language.known:
            speakers.setdefault(word, []).append(code)
    return speakers
