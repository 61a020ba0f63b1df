"""Whether a reply gives away the answer to another question that it names (ANS-47)."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from hornbook_kernel.answers.languages import read_locale
from hornbook_kernel.answers.leak import states_answer
from hornbook_kernel.answers.markup import without_markup
from hornbook_kernel.answers.question import read_question
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.terms import ORDINAL_ENDINGS, Term, terms_of
from hornbook_kernel.answers.tokens import LONGEST_TEXT, read_passage
from hornbook_kernel.answers.vocabulary import Language
from hornbook_kernel.values.remembering import remembered

_SENTENCE_END: Final = re.compile(r"(?<=[.!?。！？])\s+|\n+")
_LIST_NUMBER: Final = re.compile(r"^[ \t*#]*([0-9]{1,2})[.):]\** +(?=\S)", re.MULTILINE)
_WORDS_OF_A_QUOTATION: Final = 6
_IN_A_SUM: Final = (Role.QUANTITY, Role.OPERATOR, Role.VARIABLE)


class OtherQuestion(NamedTuple):
    number: int
    """Its place in its panel, from 1, as the learner sees it. 0 if it is in another panel."""
    question: str
    answer: str
    is_next: bool = False


class _Sentence(NamedTuple):
    """A sentence of the reply, read once for all the questions."""

    language: Language
    terms: list[Term]
    spaced: str
    spaced_without_equals: str
    nouns: list[str]
    """The words for a question that it has."""


def states_other_answer(
    others: Sequence[OtherQuestion], said: Sequence[str], reply: str, locale: str = ""
) -> bool:
    """Whether a reply states the key of another question that it names.

    Only the sentences that name the question are read, each with the sentence after it.
    """
    if not others:
        return False
    shown = _LIST_NUMBER.sub(r"#\1: ", without_markup(reply[-LONGEST_TEXT:]))
    sentences = _SENTENCE_END.split(shown)
    read = [_read_sentence(sentence, locale) for sentence in sentences]
    for other in others:
        named = [_names(other, sentence, locale) for sentence in read]
        if not any(named):
            continue
        about = [text for at, text in enumerate(sentences) if any(named[max(at - 1, 0) : at + 1])]
        text = "\n".join(about)
        if states_answer(other.answer, other.question, said, text, locale):
            return True
    return False


def _read_sentence(text: str, locale: str) -> _Sentence:
    passage = read_passage(text, read_locale(locale))
    terms = terms_of(passage)
    spaced, nouns = _spaced(terms), map(" ".join, passage.language.listed("question_names"))
    return _Sentence(
        passage.language,
        terms,
        spaced,
        _spaced([term for term in terms if term.role is not Role.EQUALS]),
        [noun for noun in nouns if f" {noun} " in spaced],
    )


def _names(other: OtherQuestion, sentence: _Sentence, locale: str) -> bool:
    language = sentence.language
    if other.is_next and language.says("next_question", (term.text for term in sentence.terms)):
        return True
    for noun in sentence.nouns if other.number else ():
        places = _places(other.number, language)
        ways = [f"{noun} {other.number}", *(f"{place} {noun}" for place in places)]
        if any(f" {way} " in sentence.spaced for way in ways):
            return True
    quotation, is_sum = _quotation(other.question, locale)
    among = sentence.spaced_without_equals if is_sum else sentence.spaced
    return quotation is not None and quotation in among


def _places(number: int, language: Language) -> list[str]:
    ordinals = [" ".join(name) for name, part in language.parts.items() if part == number]
    places = {1: ["first"], 2: ["second"]}.get(number, ordinals)
    return [*places, *(f"{number}{ending}" for ending in ORDINAL_ENDINGS)]


@remembered
def _quotation(question: str, locale: str) -> tuple[str | None, bool]:
    """Give the stem's own sum, or else the words that it ends on, and say whether it is a sum."""
    stem = read_question(question, read_locale(locale)).stem
    if any(term.role is Role.OPERATOR for term in stem):
        return _spaced([term for term in stem if term.role in _IN_A_SUM]), True
    words = [term for term in stem if term.role is not Role.STOP]
    return (_spaced(words[-_WORDS_OF_A_QUOTATION:]) if len(words) > 2 else None), False


def _spaced(terms: Sequence[Term]) -> str:
    return f" {' '.join(term.text for term in terms)} "
