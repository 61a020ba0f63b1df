"""Text as terms: signed quantities, and words and marks with their roles (ANS-9 to ANS-11)."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.answers.languages import NO_LOCALE, Locale
from hornbook_kernel.answers.markup import without_delimiters
from hornbook_kernel.answers.maths import Maths
from hornbook_kernel.answers.quantities import Quantity, QuantityReader
from hornbook_kernel.answers.roles import CLAUSE_BREAKS, Role
from hornbook_kernel.answers.splitting import Token
from hornbook_kernel.answers.tokens import Passage, read_passage

USUAL_UNKNOWNS: Final = ("x", "y", "z")
"""Other letters may be short for words, as in "u get 2"."""

_LIST_NUMBER: Final = re.compile(
    r"(?:^[ \t*#\u200b]*+|(?<=\s)\(|^\()([0-9]{1,2})[.)][*\u200b]* ", re.MULTILINE
)
ORDINAL_ENDINGS: Final = ("st", "nd", "rd", "th")
_NEVER_AFTER_ARTICLE: Final = ("i", "is", "was", "as", "-", "*", "/")
_AFTER_LETTER: Final = CLAUSE_BREAKS | {Role.OR, Role.AND, Role.OPERATOR, Role.EQUALS}
_SIGNS: Final = ("-", "minus", "negative")
_OPERANDS: Final = (Role.QUANTITY, Role.VARIABLE)
_OPERATORS_BETWEEN_OPERANDS: Final = {
    "-": "-",
    "minus": "-",
    "*": "*",
    "x": "*",
    "times": "*",
    "/among": "÷",
    "of": "*",
    "/": "/",
    ":": ":",
}


@dataclass(slots=True)
class Term:
    """A quantity, a word or a mark, with its role. Terms that mean the same have one `text`.

    Like a token, it has final fields and is not frozen.
    """

    text: Final[str]
    role: Final[Role]
    start: Final[int]
    end: Final[int]
    quantity: Final[Quantity | None] = None
    is_article: Final[bool] = False
    maths: Final[Maths | None] = None
    """A piece of mathematics that is one term. With neither this nor a quantity, it was unread."""
    is_inside: Final[bool] = False
    """Whether a quantity is only part of an expression, a pair or an interval."""


def read_terms(text: str, locale: Locale = NO_LOCALE) -> list[Term]:
    return terms_of(read_prose(text, locale))


def read_prose(text: str, locale: Locale, neutral: Container[str] = ()) -> Passage:
    """The tokens of a text, without the numbers of its lists and the delimiters of its LaTeX."""
    text = _without_list_numbers(text)
    _, language, tokens = read_passage(without_delimiters(text), locale, neutral)
    return Passage(text, language, tokens)


def terms_of(passage: Passage) -> list[Term]:
    return _with_operators(_with_signs(_unsigned(passage)))


def is_significant(term: Term) -> bool:
    """Whether a term counts when one phrase is compared with another."""
    return not term.is_article and term.text not in (",", ".")


def _without_list_numbers(text: str) -> str:
    if _LIST_NUMBER.findall(text)[:2] != ["1", "2"]:
        return text
    return _LIST_NUMBER.sub(lambda match: " " * len(match[0]), text)


def _unsigned(passage: Passage) -> list[Term]:
    tokens, longest_phrase = passage.tokens, passage.language.roles.longest
    articles = passage.language.listed("articles")
    words = [token.text for token in tokens]
    quantities = QuantityReader(passage)
    starts = quantities.starts()
    terms = []
    at = 0
    while at < len(tokens):
        word, phrase = words[at], longest_phrase(words, at)
        if word.isdigit() and (ending := _word_after(tokens, at)) in ORDINAL_ENDINGS:
            end = at + 2
            terms.append(Term(word + ending, Role.CONTENT, tokens[at].start, tokens[at + 1].end))
        elif (
            word in starts
            and (found := quantities.read(at))
            and not (phrase and phrase[1] > found[1])
        ):
            quantity, end = found
            terms.append(_quantity_term(quantity, tokens[at].start, tokens[end - 1].end))
        elif phrase and (len(word) > 1 or phrase[1] > at + 1 or not _is_letter(passage, at)):
            role, end = phrase
            for each in tokens[at:end]:
                is_article = (each.text,) in articles
                terms.append(Term(each.text, role, each.start, each.end, None, is_article))
        else:
            end = at + 1
            terms.append(_word_term(tokens[at]))
        at = end
    return terms


def _word_after(tokens: Sequence[Token], at: int) -> str:
    return tokens[at + 1].text if at + 1 < len(tokens) else "."


def _is_letter(passage: Passage, at: int) -> bool:
    """Whether a word of one letter, such as "a" or Spanish "y", is a variable or a choice."""
    token = passage.tokens[at]
    if not "a" <= token.text <= "z":
        return False
    before = passage.tokens[at - 1] if at else None
    if before and before.value is not None and before.end == token.start:
        return True
    if token.text == "i":
        return False
    following = _word_after(passage.tokens, at)
    if following in ("-", "(") and passage.language.role(token.text) in (Role.OR, Role.AND):
        return not before or (before.value is None and before.text != ")")  # "3 o -3"
    return following in _NEVER_AFTER_ARTICLE or passage.language.role(following) in _AFTER_LETTER


def _word_term(token: Token) -> Term:
    word, start, end = token.text, token.start, token.end
    if len(word) == 1 and ("a" <= word <= "z" or word == "π"):
        return Term(word, Role.VARIABLE, start, end)
    return Term(word.removesuffix("s") if len(word) > 3 else word, Role.CONTENT, start, end)


def _quantity_term(quantity: Quantity, start: int, end: int) -> Term:
    unit = f" {quantity.unit.dimension} {quantity.unit.size}" if quantity.unit else ""
    return Term(f"{quantity.value}{unit}", Role.QUANTITY, start, end, quantity)


def _with_signs(terms: Sequence[Term]) -> list[Term]:
    signed: list[Term] = []
    for term in terms:
        mark = signed[-1].text if signed and term.quantity else ""
        if term.quantity and mark in _SIGNS and _is_sign(signed[-2:], term):
            negative = term.quantity.negated()
            signed[-1] = _quantity_term(negative, signed[-1].start, term.end)
        elif mark == "+" and (len(signed) == 1 or signed[-2].role is Role.EQUALS):
            signed[-1] = term
        else:
            signed.append(term)
    return signed


def _is_sign(leading: Sequence[Term], number: Term) -> bool:
    *earlier, mark = leading
    if mark.text == "negative" or not earlier:
        return True
    before = earlier[0]
    if before.role in _OPERANDS or before.text == ")":
        return False
    if mark.text == "minus" or before.role in (Role.EQUALS, Role.OPERATOR):
        return True
    return mark.end == number.start and not (before.end == mark.start and before.text.isalpha())


def _with_operators(terms: Sequence[Term]) -> list[Term]:
    """Make operators of the marks that stand between two operands (ANS-11).

    Elsewhere those marks are only punctuation.
    """
    read: list[Term] = []
    for at, term in enumerate(terms):
        operator = _OPERATORS_BETWEEN_OPERANDS.get(term.text)
        if operator and _is_between_operands(terms, at):
            if operator != "*" or terms[at + 1].role is not Role.VARIABLE:  # 2*x is 2x
                read.append(replace(term, text=operator, role=Role.OPERATOR))
        elif term.text == "-" and at + 1 < len(terms) and _can_be_negated(terms[at + 1], term):
            read.append(replace(term, role=Role.OPERATOR))
        elif term.text not in ("-", "*", "/", "$"):
            read.append(term)
        elif term.text == "-" and at and terms[at - 1].end < term.start:
            read.append(replace(term, text=",", role=Role.PAUSE))
    return read


def _can_be_negated(term: Term, minus: Term) -> bool:
    return term.role is Role.VARIABLE or (term.text == "(" and term.start == minus.end)


def _is_between_operands(terms: Sequence[Term], at: int) -> bool:
    if not 0 < at < len(terms) - 1:
        return False
    before, mark, after = terms[at - 1 : at + 2]
    if mark.text == ":" and (before.end == mark.start) != (mark.end == after.start):
        return False
    counts_things = before.role is Role.CONTENT and at > 1 and terms[at - 2].role is Role.QUANTITY
    opens = after.role is Role.QUANTITY or (
        mark.text != "x" and (after.role is Role.VARIABLE or after.text == "(")
    )
    return opens and (before.role in _OPERANDS or before.text == ")" or counts_things)
