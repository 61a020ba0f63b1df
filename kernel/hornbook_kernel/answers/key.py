"""An answer key as the forms in which someone might write it (ANS-13 to ANS-17)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Final, TypeAlias

from hornbook_kernel.answers.quantities import PERCENT, Quantity, Unit
from hornbook_kernel.answers.question import Question, read_question
from hornbook_kernel.answers.terms import Term, is_significant, read_terms
from hornbook_kernel.answers.vocabulary import OPPOSITES, PLACE_KINDS, Role
from hornbook_kernel.values import trim

Phrase: TypeAlias = tuple[str, ...]

_MOST_ANSWERS: Final = 20
_LONGEST_ANSWER: Final = 60
_LONGEST_CHOICE: Final = 200
_MOST_WORDS: Final = 6
_MOST_SUMMANDS: Final = 3
_LETTERS_WITHOUT_CHOICES: Final = "abcde"

_HEADING: Final = re.compile(
    r"(?:(?P<note>explanation)|(?P<several>correct answers|correct order|blank [0-9]+)"
    r"|(?P<whole>a model answer)|correct answer|accepted answers?|answer):",
    re.IGNORECASE | re.ASCII,
)
_ALTERNATIVE: Final = re.compile(r"[|;]|,? \(?or ", re.IGNORECASE)
_REMARK: Final = re.compile(r"(?<=[^-+*/×÷=,]) \([^()]*\)\.?$")
_LETTER: Final = re.compile(r"(?:option |choice )?\(?([a-z])(?:[).:]?|[).:] (.+))", re.IGNORECASE)
_FACTORS: Final = re.compile(r"(\([^()]+\)) ?(\([^()]+\))")
_SUMMAND: Final = re.compile(r"[-+]?[^-+]+")


@dataclass(frozen=True, slots=True)
class Key:
    question: Question
    quantities: list[Quantity]
    phrases: list[Phrase]
    letters: dict[str, bool]
    """Whether each letter that may name a choice names the right one."""
    rivals: list[Phrase]
    """The wrong choices, and the opposites of a key such as "yes"."""
    checkable: bool
    needs_its_figures: bool
    """Whether the question is about how the amount is written, so that an equal one will not do."""

    def knows(self, unit: Unit) -> bool:
        """Whether the key or the question measures anything of this kind."""
        measures = [quantity.unit.measure for quantity in self.quantities if quantity.unit]
        return unit.measure in measures or bool(self.question.sizes(unit.measure))


def read_key(answer: str, question_text: str) -> Key:
    question = read_question(question_text)
    texts, several = _answers(answer)
    letters = _letters(texts, question)
    if any(letters.values()) and not several:
        texts = [text for text in texts if not _LETTER.fullmatch(text)] + [
            named[2] for text in texts if (named := _LETTER.fullmatch(text)) and named[2]
        ]
    chosen = [question.choices.get(letter, "") for letter, right in letters.items() if right]
    forms = [form for text in texts + chosen for form in _forms(trim(text), question)]
    quantities = [form for form in forms if isinstance(form, Quantity)]
    phrases = [form for form in forms if isinstance(form, tuple)]
    if not quantities:
        phrases += filter(None, map(_choice_phrase, chosen))
    others = (text for letter, text in question.choices.items() if not letters[letter])
    rivals = [] if quantities else list(filter(None, map(_choice_phrase, others)))
    for group in OPPOSITES:
        if any((word,) in phrases for word in group):
            rivals += ((word,) for word in group)
    return Key(
        question=question,
        quantities=quantities,
        phrases=phrases,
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


def _answers(answer: str) -> tuple[list[str], bool]:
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
            texts += _alternatives(text)
    texts = [trim(text) for text in texts if trim(text)]
    return texts[:_MOST_ANSWERS], several or len(texts) > _MOST_ANSWERS


def _alternatives(text: str) -> list[str]:
    parts = _ALTERNATIVE.split(text)
    is_prose = len(text) > _LONGEST_ANSWER or any(len(p.split()) > _MOST_WORDS for p in parts)
    return [text] if is_prose else parts


def _letters(texts: Sequence[str], question: Question) -> dict[str, bool]:
    answers = [read_terms(text) for text in texts if len(text) <= _LONGEST_CHOICE]
    choices = {
        letter: read_terms(text) if len(text) <= _LONGEST_CHOICE else []
        for letter, text in question.choices.items()
    }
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


def _forms(text: str, question: Question) -> Iterator[Quantity | Phrase]:
    if len(text) > _LONGEST_ANSWER:
        return
    text = _REMARK.sub("", text)
    left, _, right = text.rpartition("=")
    sides = [term.role for term in read_terms(left)]
    if trim(right) and (sides == [Role.VARIABLE] or Role.VARIABLE not in sides):
        text = right
    terms = read_terms(text)
    if quantity := _amount(terms, question.words):
        yield quantity
        if quantity.unit is None and question.asks_for_percent:
            yield replace(quantity, unit=PERCENT)
        if (part := question.counted_part) and quantity.value.denominator == 1:
            yield Quantity(quantity.value / part, None, (int(quantity.value), part))
    elif any(term.role is Role.OPERATOR for term in terms):
        yield from filter(None, (_phrase(read_terms(variant)) for variant in _rearranged(text)))
    elif 0 < len(phrase := _phrase(terms)) <= _MOST_WORDS:
        yield phrase
        for kind, name in ((phrase[0], phrase[1:]), (phrase[-1], phrase[:-1])):
            if name and (kind in PLACE_KINDS or _is_restated(kind, name, question)):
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


def _rearranged(text: str) -> Iterator[str]:
    """An expression as it stands, a ratio with "to", and factors or a short sum reordered."""
    yield text
    if ":" in text:
        yield text.replace(":", " to ")
    yield _FACTORS.sub(r"\2\1", text)
    summands = _SUMMAND.findall(trim(text.replace("−", "-")))
    if len(summands) <= _MOST_SUMMANDS and not re.search(r"[(=<>≤≥:]|[*/^×÷] *-", text):
        signed = [trim(s) if s[0] in "-+" else f"+{trim(s)}" for s in summands]
        yield from (" ".join(order).removeprefix("+") for order in permutations(signed))


def _choice_phrase(text: str) -> Phrase:
    return _phrase(read_terms(text)) if len(text) <= _LONGEST_CHOICE else ()


def _phrase(terms: Sequence[Term]) -> Phrase:
    words = [term.text for term in terms if is_significant(term) and term.role is not Role.STOP]
    if words.count("(") == 0 or (words[0], words[-1], words.count("(")) == ("(", ")", 1):
        words = [word for word in words if word not in ("(", ")")]
    return tuple(words)
