"""The answers that a key lists, and the forms of each (ANS-13 to ANS-17)."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from hornbook_kernel.answers.digits import in_digits
from hornbook_kernel.answers.maths import Maths, Verdict, compare, parse
from hornbook_kernel.answers.maths.notation import SPELLINGS
from hornbook_kernel.answers.quantities import Quantity
from hornbook_kernel.answers.question import Question
from hornbook_kernel.answers.roles import Role
from hornbook_kernel.answers.splitting import split
from hornbook_kernel.answers.terms import Term, is_significant, read_prose, terms_of
from hornbook_kernel.answers.tokens import has_words
from hornbook_kernel.answers.vocabulary import Phrase
from hornbook_kernel.values import trim

_MOST_ANSWERS: Final = 20
_LONGEST_ANSWER: Final = 60
LONGEST_CHOICE: Final = 200
WHOLE_SETS: Final = ("∅", "ℝ")
_MOST_WORDS: Final = 6
_LETTERS_WITHOUT_CHOICES: Final = "abcde"

_HEADING: Final = re.compile(
    r"(?:(?P<note>explanation)|(?P<several>correct answers|correct order|blank [0-9]+)"
    r"|(?P<whole>a model answer)|correct answer|accepted answers?|answer):",
    re.IGNORECASE | re.ASCII,
)
_ALTERNATIVE: Final = re.compile(r"[|;]|,? \(?or ", re.IGNORECASE)
_REMARK: Final = re.compile(r"(?<=[^-+*/×÷=,]) \([^()]*\)\.?$")
LETTER: Final = re.compile(r"(?:option |choice )?\(?([a-z])(?:[).:]?|[).:] (.+))", re.IGNORECASE)
_LETTER_AFTER_A_DIGIT: Final = re.compile(r"[0-9][A-Za-z]\W*$")
_MATHEMATICAL: Final = re.compile(r"[0-9\\+*/^=<>≤≥±√π∞|²³]|^-")


def list_answers(answer: str, question: Question) -> tuple[list[str], bool]:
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
    is_mathematical = _MATHEMATICAL.search(text) or SPELLINGS.get(text.lower(), text) in WHOLE_SETS
    if len(text) > LONGEST_CHOICE or not is_mathematical:
        return None
    return parse(in_digits(text, question.locale_for(text)), question.locale)


def _terms(text: str, question: Question) -> list[Term]:
    """Read a key or a choice as terms, in the question's language."""
    own = {token.text for token in split(text)} if has_words(text) else ()
    return terms_of(read_prose(text, question.locale_for(text), own))


def right_letters(texts: Sequence[str], question: Question) -> dict[str, bool]:
    short = [text for text in texts if question.choices and len(text) <= LONGEST_CHOICE]
    answers = [_terms(text, question) for text in short]
    choices = {
        letter: _terms(text, question) if len(text) <= LONGEST_CHOICE else []
        for letter, text in question.choices.items()
    }
    written = {"".join(text.split()) for text in texts}
    if right := [c for c, text in question.choices.items() if "".join(text.split()) in written]:
        return {letter: letter in right for letter in choices}
    for same in (_same_writing, _same_amount):
        if right := [c for c in choices if any(same(choices[c], terms) for terms in answers)]:
            return {letter: letter in right for letter in choices}
    right = [named[1].lower() for text in texts if (named := LETTER.fullmatch(text))]
    letters = {letter: letter in right for letter in choices or _LETTERS_WITHOUT_CHOICES}
    return letters if choices or any(letters.values()) else {}


def _same_writing(choice: Sequence[Term], answer: Sequence[Term]) -> bool:
    figures = [[t.quantity.written for t in terms if t.quantity] for terms in (choice, answer)]
    return () != _phrase(choice) == _phrase(answer) and figures[0] == figures[1]


def _same_amount(choice: Sequence[Term], answer: Sequence[Term]) -> bool:
    one, other = _amount(choice), _amount(answer)
    return one is not None and other is not None and one.same_amount(other)


def forms_of(text: str, question: Question) -> Iterator[Quantity | Maths | Phrase]:
    maths = _mathematics(text, question)
    if maths is None and len(text) <= _LONGEST_ANSWER:
        text = _REMARK.sub("", text)
        maths = _mathematics(text, question)
    if maths is None and len(text) > _LONGEST_ANSWER:
        return
    if maths and not (maths, *maths.sides)[-1].is_plain:
        yield maths
        return
    left, _, right = text.rpartition("=")
    sides = [term.role for term in _terms(left, question)] if left else []
    if trim(right) and (sides == [Role.VARIABLE] or Role.VARIABLE not in sides):
        text = right
    terms = _terms(text, question)
    quantity = _amount(terms, question)
    if maths and not (quantity and _is_just(quantity, (maths, *maths.sides)[-1])):
        yield maths
    elif quantity:
        yield quantity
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


def _amount(terms: Sequence[Term], question: Question | None = None) -> Quantity | None:
    """The one quantity of an answer that says nothing else but what it counts."""
    places = [at for at, term in enumerate(terms) if term.quantity]
    if len(places) != 1 or any(t.role in (Role.OPERATOR, Role.VARIABLE) for t in terms):
        return None
    content = [at for at, term in enumerate(terms) if term.role is Role.CONTENT]
    new = [at for at in content if not (question and terms[at].text in question.words)]
    (place,) = places
    return terms[place].quantity if len(new) <= 2 and all(at > place for at in new) else None


def _is_just(quantity: Quantity, maths: Maths) -> bool:
    """Whether a plain number is that amount and no more, as "5 cm" is and "5m" may not be."""
    if _LETTER_AFTER_A_DIGIT.search(maths.text):  # Whether "5m" is a length is for the question.
        return False
    has_unit = maths.unit is not None
    return maths.value == quantity.value and has_unit == bool(quantity.unit)


def choice_phrase(text: str, question: Question) -> Phrase:
    return _phrase(_terms(text, question)) if len(text) <= LONGEST_CHOICE else ()


def _phrase(terms: Sequence[Term]) -> Phrase:
    words = [term.text for term in terms if is_significant(term) and term.role is not Role.STOP]
    if words.count("(") == 0 or (words[0], words[-1], words.count("(")) == ("(", ")", 1):
        words = [word for word in words if word not in ("(", ")")]
    return tuple(words)
