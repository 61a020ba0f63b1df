"""A reviewer's reason without the key, so that the writing model may read it (ANS-35, ANS-36)."""

from collections.abc import Iterator, Sequence
from typing import Final

from hornbook_kernel.answers.key import Key, read_key
from hornbook_kernel.answers.mentions import Match
from hornbook_kernel.answers.quantities import Quantity
from hornbook_kernel.answers.splitting import Token, split
from hornbook_kernel.answers.stances import Reading, Stance
from hornbook_kernel.answers.sums import sums_in_words
from hornbook_kernel.answers.tokens import LONGEST_TEXT
from hornbook_kernel.values import trim

_GAP: Final = "[withheld]"
_WORDS_OF_A_QUOTATION: Final = 4
_LONGEST_KEPT: Final = LONGEST_TEXT // 2
"""More is read than is kept, so that no key survives by being cut in half."""


def without_key(text: str, answer: str, explanation: str, question: str, locale: str = "") -> str:
    """The text with a mark in place of the key, and of whatever it quotes of the explanation."""
    read = text[:LONGEST_TEXT]
    spans = [
        *_spellings(read, read_key(answer, question, locale)),
        *_quotations(read, answer, explanation, question[-LONGEST_TEXT:]),
    ]
    if len(text) > _LONGEST_KEPT:
        spans = [span for span in spans if span[0] < _LONGEST_KEPT] + [(_LONGEST_KEPT, len(text))]
    pieces: list[str] = []
    place = 0
    for start, end in sorted(spans):
        if not pieces or trim(text[place:start]):
            pieces += (text[place:start], _GAP)
        place = max(place, end)
    return "".join(pieces) + text[place:]


def _spellings(text: str, key: Key) -> Iterator[tuple[int, int]]:
    reading = Reading(text, key)
    for first, last in sums_in_words(reading):
        yield reading.terms[first].start, reading.terms[last].end
    for remark in reading.remarks:
        mention = remark.mention
        terms = reading.terms[mention.first : mention.end]
        # A wrong sign, unit or notation tells the writer as much as the right one.
        tells = mention.match <= Match.NEAR or (
            not mention.given and _has_keys_value(terms[0].quantity, key)
        )
        # A gap in the question's own sum would show what was taken out.
        if tells and not (mention.given and remark.stance is Stance.WORKING):
            yield terms[0].start, terms[-1].end


def _has_keys_value(found: Quantity | None, key: Key) -> bool:
    return found is not None and any(
        abs(found.value) == abs(wanted.value) or found.same_amount(wanted)
        for wanted in key.quantities
    )


def _quotations(
    text: str, answer: str, explanation: str, question: str
) -> Iterator[tuple[int, int]]:
    words, explained = _words(text), _words(explanation)
    size = _WORDS_OF_A_QUOTATION
    for source, length in ((_words(answer), size), (explained, min(size, len(explained)))):
        secret = set(_runs(source, length)) - set(_runs(_words(question), length))
        for at, run in enumerate(_runs(words, length)):
            if run in secret:
                yield words[at].start, words[at + length - 1].end


def _words(text: str) -> list[Token]:
    return [token for token in split(text) if any(map(str.isalnum, token.text))]


def _runs(words: Sequence[Token], length: int) -> Iterator[tuple[str, ...]]:
    texts = [word.text for word in words]
    return zip(*(texts[offset:] for offset in range(length)), strict=False)
