"""What a learner's message replies to: the question, and the tutor's last turn (MOM-5)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from hornbook_kernel.teaching.moments.phrases import Tag, Text, Word, read_text

_WORDS_BESIDE_A_NUMBER: Final = 3
_STEM: Final = 5


@dataclass(frozen=True, slots=True)
class Task:
    language: str
    is_open: bool
    """Whether there is something for the learner to answer."""
    stems: frozenset[str]
    """The words and numbers of the question and of the tutor's turn."""
    has_key: bool
    wants_number: bool
    """Whether the key is a number."""
    is_sum: bool
    """Whether a number is wanted, going by the key or else by how the task is put."""
    wants_yes_or_no: bool
    wants_writing: bool

    def mentions(self, word: Word) -> bool:
        return stem(word) in self.stems


def stem(word: Word) -> str:
    """Enough of a word to match its other forms in any of the languages."""
    is_whole = Tag.NUMBER in word.tags or " " in word.text
    return word.text if is_whole else word.text.removesuffix("s")[:_STEM]


def read_task(question: Text, key: str, tutor: Text) -> Task:
    language = (question if question.clauses else tutor).language
    if tutor.tags - {Tag.NUMBER, Tag.EQUALS, Tag.CONTENT, Tag.SMALL}:
        language = tutor.language
    wants_number = _is_number(key, language)
    return Task(
        language=language,
        is_open=bool(question.clauses) or (bool(tutor.clauses) and not _leaves_nothing(tutor)),
        stems=frozenset(map(stem, [*question.words, *tutor.words])),
        has_key=bool(key),
        wants_number=wants_number,
        is_sum=wants_number if key else _is_sum(question, tutor),
        wants_yes_or_no=_is_yes_or_no(question) or _is_yes_or_no(tutor),
        wants_writing=not key and Tag.COMPOSE in question.tags | tutor.tags,
    )


def confirms(tutor: Text) -> bool:
    """Whether the tutor's turn opens by calling the learner's answer right, with no reservation."""
    opening = [clause for clause in tutor.clauses[:2] if not clause.asked]
    praised = any(Tag.PRAISE in clause.tags for clause in opening)
    return praised and not any({Tag.NO, Tag.DOUBT} & clause.tags for clause in tutor.clauses[:3])


def _leaves_nothing(tutor: Text) -> bool:
    """Whether the turn only greets or confirms, and leaves the learner nothing to answer."""
    first = tutor.clauses[0]
    if not (confirms(tutor) or Tag.SOCIAL in first.words[0].tags) or Tag.DOUBT in tutor.tags:
        return False
    asks = any(clause.asked and Tag.CONTENT in clause.tags for clause in tutor.clauses)
    return not asks and not {Tag.NEXT, Tag.COMPOSE, Tag.DO} & tutor.tags


@lru_cache(maxsize=256)
def _is_number(key: str, language: str) -> bool:
    """Whether the key is a number, past any heading and before other answers or an explanation."""
    first = key.partition("\n")[0].rpartition(": ")[2].partition(" | ")[0]
    answer = read_text(first, language)
    is_short = len(answer.words) <= 1 + _WORDS_BESIDE_A_NUMBER
    return Tag.NUMBER in answer.tags and is_short and first[1:2] != ")"  # "B) 12" is a choice


def _is_sum(question: Text, tutor: Text) -> bool:
    numbers = sum(
        Tag.NUMBER in word.tags for word in (question if question.clauses else tutor).words
    )
    return numbers > 1 and (question.tags | tutor.tags).isdisjoint(
        {Tag.DISCUSS, Tag.DEMAND, Tag.COMPOSE}
    )


def _is_yes_or_no(text: Text) -> bool:
    return any(
        clause.asked and not {Tag.WH, Tag.YOU} & clause.tags and Tag.WH not in text.tags
        for clause in text.clauses
    )
