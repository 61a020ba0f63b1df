"""An answer key, read once against its question (ANS-13 to ANS-17)."""

import re
import unicodedata
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Final

from hornbook_kernel.answers.digits import decimal_text
from hornbook_kernel.answers.forms import (
    LETTER,
    LONGEST_CHOICE,
    choice_phrase,
    forms_of,
    list_answers,
    right_letters,
)
from hornbook_kernel.answers.languages import read_locale
from hornbook_kernel.answers.maths import PERCENT, Maths, Unit, parse
from hornbook_kernel.answers.numerals import digits_of
from hornbook_kernel.answers.quantities import Quantity
from hornbook_kernel.answers.question import Question, read_question
from hornbook_kernel.answers.splitting import split
from hornbook_kernel.answers.vocabulary import Phrase
from hornbook_kernel.values import trim

_SIGNS: Final = frozenset({*"+-*/÷^√±=<>≤≥", "frac"})
CLOCK: Final = re.compile(r"(?<![0-9])([0-9]{1,2})(?::| ?h ?)([0-5][0-9])(?![0-9])")
_DIGIT_GROUPS: Final = re.compile(r"[0-9]+(?: [0-9]+)*")
_LEADING_ZERO: Final = re.compile(r"^0[0-9]| 0(?![0-9]{2}\b)[0-9]")
_SUBJECT: Final = re.compile(r"(?<![A-Za-z\\])([A-Za-z]) *=")


class Key:
    """The forms in which someone might write the answer. Any one of them will do."""

    def __init__(self, answer: str, question: Question) -> None:
        self.question = question
        texts, several = list_answers(answer, question)
        self.letters = right_letters(texts, question)
        """Whether each letter that may name a choice names the right one."""
        if any(self.letters.values()) and not several:
            texts = [text for text in texts if not LETTER.fullmatch(text)] + [
                named[2] for text in texts if (named := LETTER.fullmatch(text)) and named[2]
            ]
        self.texts = texts
        chosen = [question.choices.get(name, "") for name, right in self.letters.items() if right]
        written = [trim(text) for text in texts + chosen]
        self._codes = set(map(_every_digit, written)) if any(map(is_code, written)) else None
        forms = [form for text in texts + chosen for form in forms_of(trim(text), question)]
        self.checkable = bool(forms or chosen) and not several
        self.amounts = [form for form in forms if isinstance(form, Quantity)]
        """The answers that are one quantity each, as the key has them."""
        self.maths = [form for form in forms if isinstance(form, Maths)]
        """Those that are more: expressions, equations, intervals, lists."""
        self.phrases = [form for form in forms if isinstance(form, tuple)]
        if not self.amounts and not self.maths:
            self.phrases += filter(None, (choice_phrase(text, question) for text in chosen))

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The amounts, and what they mean where the question asks for a percentage or for parts."""
        found = list(self.amounts)
        for amount in self.amounts:
            if amount.unit is None and self.question.asks_for_percent:
                found.append(replace(amount, unit=PERCENT))
            if (part := self.question.counted_part) and amount.value.denominator == 1:
                found.append(Quantity(amount.value / part, None, (int(amount.value), part)))
        return found

    @cached_property
    def rivals(self) -> list[Phrase]:
        """The wrong choices, and the opposites of a key such as "yes"."""
        question = self.question
        if self.amounts or self.maths:
            return []
        others = (text for letter, text in question.choices.items() if not self.letters[letter])
        rivals = list(filter(None, (choice_phrase(text, question) for text in others)))
        for group in question.language.opposites:
            rivals += group if any(word in self.phrases for word in group) else ()
        return rivals

    @cached_property
    def needs_its_figures(self) -> bool:
        """Whether the question is about how the amount is written, so an equal one will not do."""
        question = self.question
        if question.asks("number_form") or question.asks("percent"):
            return True
        # With no fraction in sight, "reduce" and "distribute" belong to the story.
        if question.asks("simplify") and any(q.written for q in self.amounts + question.quantities):
            return True
        return any(
            given.same_amount(quantity) and not given.same_figures(quantity)
            for quantity in self.quantities
            for given in question.quantities
        )

    @cached_property
    def is_understood(self) -> bool:
        """Whether a miss can be told. Mathematics that could not be read can only be matched."""
        is_unread = any(
            len(phrase) > 1 and not _SIGNS.isdisjoint(phrase) for phrase in self.phrases
        )
        return not is_unread or bool(self.question.choices)

    @cached_property
    def is_a_time(self) -> bool:
        """Whether an answer opens as "3:30 pm" and "1 h 15" do, and no ratio is asked for."""
        return any(map(CLOCK.match, self.texts)) and not self.question.asks("ratio")

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Each answer that is one word, with its apostrophes and accents."""
        return frozenset(spelling(text) for text in self.texts if " " not in text)

    @cached_property
    def members(self) -> frozenset[Fraction]:
        """The numbers of a key that is one list of them, such as an equation's solutions."""
        is_list = len(self.maths) == 1 and self.maths[0].kind == "list"
        values = self.maths[0].member_values if is_list else frozenset()
        return frozenset(value for value in values if value is not None and None not in values)

    @cached_property
    def digits(self) -> frozenset[str]:
        """The digits of each answer that has any, with and without its final zeros."""
        found = list(map(digits_of, self.texts))
        return frozenset(filter(None, (*found, *(each.rstrip("0") for each in found))))

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of the key and of the question."""
        own = (token.text for text in self.texts for token in split(text[:LONGEST_CHOICE]))
        return frozenset((*self.question.tokens, *own))

    @cached_property
    def subject(self) -> str:
        """The one letter that the answers set equal to something: the x of "x = 4"."""
        names = {name.lower() for text in self.texts for name in _SUBJECT.findall(text)}
        return names.pop() if len(names) == 1 else ""

    def as_mathematics(self) -> list[Maths]:
        """Its forms as mathematics. Amounts keep their units only beside a mathematical form."""
        forms = list(self.maths)
        for amount in self.quantities:
            if form := parse(str(amount.value) if amount.written else decimal_text(amount.value)):
                forms.append(form.in_unit(amount.unit) if self.maths and amount.unit else form)
        return forms

    def lacks_digits(self, written: str) -> bool:
        """Whether an answer is a code, and this text has other digits than every answer."""
        return self._codes is not None and _every_digit(written) not in self._codes

    def knows(self, unit: Unit) -> bool:
        """Whether the key or the question measures anything of this kind."""
        units = (each for q in self.quantities for each in (q.unit, q.counts) if each)
        is_own = any(each.dimension == unit.dimension for each in units)
        return is_own or bool(self.question.sizes(unit))


@lru_cache(maxsize=256)
def read_key(answer: str, question: str, locale: str = "") -> Key:
    return Key(answer, read_question(question, read_locale(locale)))


def is_code(answer: str) -> bool:
    """Whether an answer is digits with a zero that a number would not have, as `0101` is."""
    return bool(_DIGIT_GROUPS.fullmatch(answer) and _LEADING_ZERO.search(answer))


def _every_digit(text: str) -> str:
    """The digits of a text in any script, as ASCII digits."""
    return "".join(str(int(character)) for character in text if character.isdecimal())


def spelling(word: str) -> str:
    """A word in lower case, with the apostrophes and accents that folding drops."""
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'").strip(".")
