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
    passages = [read_passage(sentence, read_locale(locale)) for sentence in sentences]
    read = [(passage.language, terms_of(passage)) for passage in passages]
    for other in others:
        named = [_names(other, *sentence, locale) for sentence in read]
        about = [text for at, text in enumerate(sentences) if any(named[max(at - 1, 0) : at + 1])]
        text = "\n".join(about)
        if about and states_answer(other.answer, other.question, said, text, locale):
            return True
    return False


def _names(other: OtherQuestion, language: Language, terms: list[Term], locale: str) -> bool:
    if other.is_next and language.says("next_question", (term.text for term in terms)):
        return True
    spaced = _spaced(terms)
    ordinals = [" ".join(name) for name, part in language.parts.items() if part == other.number]
    places = {1: ["first"], 2: ["second"]}.get(other.number, ordinals)
    places += (f"{other.number}{ending}" for ending in ORDINAL_ENDINGS)
    for noun in map(" ".join, language.listed("question_names")) if other.number else ():
        ways = [f"{noun} {other.number}", *(f"{place} {noun}" for place in places)]
        if any(f" {way} " in spaced for way in ways):
            return True
    stem = read_question(other.question, read_locale(locale)).stem
    return _quotes(terms, stem)


def _quotes(terms: Sequence[Term], stem: Sequence[Term]) -> bool:
    """Whether a sentence has the stem's own sum, or else the words that the stem ends on."""
    if any(term.role is Role.OPERATOR for term in stem):
        sum_alone = [term for term in stem if term.role in _IN_A_SUM]
        return _spaced(sum_alone) in _spaced([t for t in terms if t.role is not Role.EQUALS])
    words = [term for term in stem if term.role is not Role.STOP]
    return len(words) > 2 and _spaced(words[-_WORDS_OF_A_QUOTATION:]) in _spaced(terms)


def _spaced(terms: Sequence[Term]) -> str:
    return f" {' '.join(term.text for term in terms)} "
