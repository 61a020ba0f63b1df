"""An answer key as the forms in which someone might write it (ANS-13 to ANS-17)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final

from hornbook_kernel.answers.digits import decimal_text, in_digits
from hornbook_kernel.answers.languages import read_locale
from hornbook_kernel.answers.maths import Maths, Verdict, compare, parse
from hornbook_kernel.answers.quantities import PERCENT, Quantity, Unit
from hornbook_kernel.answers.question import Question, read_question
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import split
from hornbook_kernel.answers.terms import Term, is_significant, read_prose, terms_of
from hornbook_kernel.answers.vocabulary import Phrase
from hornbook_kernel.values import trim

_MOST_ANSWERS: Final = 20
_LONGEST_ANSWER: Final = 60
_LONGEST_CHOICE: Final = 200
_MOST_WORDS: Final = 6
_LETTERS_WITHOUT_CHOICES: Final = "abcde"

_SIGNS: Final = frozenset("+-*/÷^√±=<>≤≥")
_HEADING: Final = re.compile(
    r"(?:(?P<note>explanation)|(?P<several>correct answers|correct order|blank [0-9]+)"
    r"|(?P<whole>a model answer)|correct answer|accepted answers?|answer):",
    re.IGNORECASE | re.ASCII,
)
_ALTERNATIVE: Final = re.compile(r"[|;]|,? \(?or ", re.IGNORECASE)
_REMARK: Final = re.compile(r"(?<=[^-+*/×÷=,]) \([^()]*\)\.?$")
_LETTER: Final = re.compile(r"(?:option |choice )?\(?([a-z])(?:[).:]?|[).:] (.+))", re.IGNORECASE)
_MATHEMATICAL: Final = re.compile(r"[0-9\\+*/^=<>≤≥±√π∞|²³]|^-")
_SUBJECT: Final = re.compile(r"(?<![A-Za-z\\])([A-Za-z]) *=")


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    question: Question
    quantities: list[Quantity]
    maths: list[Maths]
    """The forms that are more than one amount: expressions, equations, intervals, lists."""
    phrases: list[Phrase]
    spellings: frozenset[str]
    """Each answer that is one word, as it was written but in lower case."""
    words: frozenset[str]
    """The words of the key and of the question."""
    subject: str
    """The x of "x = 4"."""
    is_understood: bool
    """False for mathematics that could not be read, which can be matched but never missed."""
    letters: dict[str, bool]
    """Whether each letter that may name a choice names the right one."""
    rivals: list[Phrase]
    """The wrong choices, and the opposites of a key such as "yes"."""
    checkable: bool
    needs_its_figures: bool
    """Whether the question is about how the amount is written, so that an equal one will not do."""

    def as_mathematics(self) -> list[Maths]:
        """Its forms that are mathematics, or else its amounts without their units."""
        texts = (str(q.value) if q.written else decimal_text(q.value) for q in self.quantities)
        return self.maths or [form for text in texts if (form := parse(text))]

    def knows(self, unit: Unit) -> bool:
        """Whether the key or the question measures anything of this kind."""
        measures = [quantity.unit.measure for quantity in self.quantities if quantity.unit]
        return unit.measure in measures or bool(self.question.sizes(unit.measure))


@lru_cache(maxsize=256)
def read_key(answer: str, question_text: str, locale: str = "") -> Key:
    question = read_question(question_text, read_locale(locale))
    texts, several = _answers(answer, question)
    letters = _letters(texts, question)
    if any(letters.values()) and not several:
        texts = [text for text in texts if not _LETTER.fullmatch(text)] + [
            named[2] for text in texts if (named := _LETTER.fullmatch(text)) and named[2]
        ]
    chosen = [question.choices.get(letter, "") for letter, right in letters.items() if right]
    forms = [form for text in texts + chosen for form in _forms(trim(text), question)]
    quantities = [form for form in forms if isinstance(form, Quantity)]
    phrases = [form for form in forms if isinstance(form, tuple)]
    maths = [form for form in forms if isinstance(form, Maths)]
    subjects = {name.lower() for text in texts for name in _SUBJECT.findall(text)}
    if not quantities and not maths:
        phrases += filter(None, (_choice_phrase(text, question) for text in chosen))
    others = (text for letter, text in question.choices.items() if not letters[letter])
    rivals = (
        []
        if quantities or maths
        else list(filter(None, (_choice_phrase(t, question) for t in others)))
    )
    for group in question.language.opposites:
        if any(word in phrases for word in group):
            rivals += group
    return Key(
        question=question,
        quantities=quantities,
        maths=maths,
        phrases=phrases,
        spellings=frozenset(spelling(text) for text in texts if " " not in text),
        words=question.words.union(t.text for text in texts for t in split(text[:_LONGEST_CHOICE])),
        subject=subjects.pop() if len(subjects) == 1 else "",
        is_understood=not any(_is_unread(phrase) for phrase in phrases) or bool(question.choices),
        letters=letters,
        rivals=rivals,
        checkable=bool(forms or chosen) and not several,
        needs_its_figures=question.asks_for_form
        or any(
            given.same_amount(quantity) and not given.same_figures(quantity)
            for quantity in quantities
            for given in question.quantities
        ),
    )


def spelling(word: str) -> str:
    """A word with its apostrophes and accents, which folding drops."""
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'").strip(".")


def _is_unread(phrase: Phrase) -> bool:
    return len(phrase) > 1 and any(word in _SIGNS or word == "frac" for word in phrase)


def _answers(answer: str, question: Question) -> tuple[list[str], bool]:
    """The answers that a key lists, and whether a learner must give several of them."""
    texts: list[str] = []
    several = False
    for line in map(str.strip, answer.split("\n")):
        heading = _HEADING.match(line)
        kind = heading and heading.lastgroup
        text = trim(line[heading.end() :]) if heading else line
        if kind == "several":
            several = True
            texts += re.split("[|;,]", text)
        elif kind == "whole":
            texts.append(text)
        elif kind != "note":
            texts += _alternatives(text, question)
    texts = [trim(text) for text in texts if trim(text)]
    return texts[:_MOST_ANSWERS], several or len(texts) > _MOST_ANSWERS


def _alternatives(text: str, question: Question) -> list[str]:
    parts = _ALTERNATIVE.split(text)
    if len(parts) > 1 and _is_one_answer(text, parts, question):
        return [text]
    is_prose = len(text) > _LONGEST_ANSWER or any(len(p.split()) > _MOST_WORDS for p in parts)
    return [text] if is_prose else parts


def _is_one_answer(text: str, parts: Sequence[str], question: Question) -> bool:
    """Whether the marks that part alternatives belong to the mathematics: "|x|", "2 or -3"."""
    whole = _mathematics(text, question)
    if whole is None or " | " in text:
        return False
    if whole.kind != "list":
        return bool(whole.letters) or "\\" in text or whole.kind in ("pair", "interval")
    first, *rest = (_mathematics(part, question) for part in parts)
    are_equal = first is not None and all(
        other and compare(first, other).verdict in (Verdict.SAME, Verdict.UNFINISHED)
        for other in rest
    )
    is_solved = "=" in text + question.text or "$$" in text
    return is_solved and not are_equal and "|" not in text


def _mathematics(text: str, question: Question) -> Maths | None:
    if len(text) > _LONGEST_CHOICE or not _MATHEMATICAL.search(text):
        return None
    return parse(in_digits(text, question.locale), question.locale)


def _terms(text: str, question: Question) -> list[Term]:
    """A key or a choice is read in the question's language."""
    own = {token.text for token in split(text)}
    return terms_of(read_prose(text, question.locale, own))


def _letters(texts: Sequence[str], question: Question) -> dict[str, bool]:
    answers = [_terms(text, question) for text in texts if len(text) <= _LONGEST_CHOICE]
    choices = {
        letter: _terms(text, question) if len(text) <= _LONGEST_CHOICE else []
        for letter, text in question.choices.items()
    }
    written = {"".join(text.split()) for text in texts}
    if right := [c for c, text in question.choices.items() if "".join(text.split()) in written]:
        return {letter: letter in right for letter in choices}
    for same in (_same_writing, _same_amount):
        if right := [c for c in choices if any(same(choices[c], terms) for terms in answers)]:
            return {letter: letter in right for letter in choices}
    right = [named[1].lower() for text in texts if (named := _LETTER.fullmatch(text))]
    letters = {letter: letter in right for letter in choices or _LETTERS_WITHOUT_CHOICES}
    return letters if choices or any(letters.values()) else {}


def _same_writing(choice: Sequence[Term], answer: Sequence[Term]) -> bool:
    figures = [[t.quantity.written for t in terms if t.quantity] for terms in (choice, answer)]
    return () != _phrase(choice) == _phrase(answer) and figures[0] == figures[1]


def _same_amount(choice: Sequence[Term], answer: Sequence[Term]) -> bool:
    one, other = _amount(choice, frozenset()), _amount(answer, frozenset())
    return one is not None and other is not None and one.same_amount(other)


def _forms(text: str, question: Question) -> Iterator[Quantity | Maths | Phrase]:
    maths = _mathematics(text, question)
    if maths is None and len(text) <= _LONGEST_ANSWER:
        text = _REMARK.sub("", text)
        maths = _mathematics(text, question)
    if maths is None and len(text) > _LONGEST_ANSWER:
        return
    left, _, right = text.rpartition("=")
    sides = [term.role for term in _terms(left, question)]
    if trim(right) and (sides == [Role.VARIABLE] or Role.VARIABLE not in sides):
        text = right
    terms = _terms(text, question)
    quantity = _amount(terms, question.words)
    if maths and not (quantity and _is_just(quantity, (maths, *maths.sides)[-1])):
        yield maths
    elif quantity:
        yield quantity
        if quantity.unit is None and question.asks_for_percent:
            yield replace(quantity, unit=PERCENT)
        if (part := question.counted_part) and quantity.value.denominator == 1:
            yield Quantity(quantity.value / part, None, (int(quantity.value), part))
    elif any(term.role is Role.OPERATOR for term in terms):
        yield from filter(None, [_phrase(terms)])
    elif 0 < len(phrase := _phrase(terms)) <= _MOST_WORDS:
        yield phrase
        for kind, name in ((phrase[0], phrase[1:]), (phrase[-1], phrase[:-1])):
            if name and (
                (kind,) in question.language.listed("place_kinds")
                or _is_restated(kind, name, question)
            ):
                yield name


def _is_restated(kind: str, name: Phrase, question: Question) -> bool:
    """Whether the question asks "which triangle?" and the key says "scalene triangle"."""
    return kind in question.asked_kinds and question.words.isdisjoint(name)


def _amount(terms: Sequence[Term], known: frozenset[str]) -> Quantity | None:
    """The one quantity of an answer that says nothing else but what it counts."""
    places = [at for at, term in enumerate(terms) if term.quantity]
    if len(places) != 1 or any(t.role in (Role.OPERATOR, Role.VARIABLE) for t in terms):
        return None
    new = [at for at, t in enumerate(terms) if t.role is Role.CONTENT and t.text not in known]
    return terms[places[0]].quantity if len(new) <= 2 and places < (new or [len(terms)]) else None


def _is_just(quantity: Quantity, maths: Maths) -> bool:
    """Whether an answer is that amount and no more, as "5 cm" is and "5x" and "|5|" are not."""
    has_unit = maths.unit is not None
    return maths.is_plain and maths.value == quantity.value and has_unit == bool(quantity.unit)


def _choice_phrase(text: str, question: Question) -> Phrase:
    return _phrase(_terms(text, question)) if len(text) <= _LONGEST_CHOICE else ()


def _phrase(terms: Sequence[Term]) -> Phrase:
    words = [term.text for term in terms if is_significant(term) and term.role is not Role.STOP]
    if words.count("(") == 0 or (words[0], words[-1], words.count("(")) == ("(", ")", 1):
        words = [word for word in words if word not in ("(", ")")]
    return tuple(words)
