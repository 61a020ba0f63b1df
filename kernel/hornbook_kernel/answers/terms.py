"""Text as terms: signed quantities, and words and marks with their roles (ANS-9 to ANS-11)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Final

from hornbook_kernel.answers.quantities import Quantity, QuantityReader
from hornbook_kernel.answers.tokens import Token, read_tokens, words_of
from hornbook_kernel.answers.vocabulary import ARTICLES, CLAUSE_BREAKS, ROLES, Phrases, Role

_LIST_NUMBER: Final = re.compile(r"(?:^[ \t*#]*+|(?<=\s)\(|^\()([0-9]{1,2})[.)]\** ", re.MULTILINE)
_ORDINAL_ENDINGS: Final = ("st", "nd", "rd", "th")
_NEVER_AFTER_ARTICLE: Final = ("i", "is", "was", "as", "-", "*", "/")
_AFTER_LETTER: Final = CLAUSE_BREAKS | {Role.OR, Role.AND, Role.OPERATOR, Role.EQUALS}
_SIGNS: Final = ("-", "minus", "negative")
_OPERANDS: Final = (Role.QUANTITY, Role.VARIABLE)
_OPERATORS_BETWEEN_OPERANDS: Final = {
    "-": "-",
    "minus": "-",
    "*": "*",
    "x": "*",
    "of": "*",
    "/": "/",
    ":": ":",
}


@dataclass(frozen=True, slots=True)
class Term:
    """Terms that say the same thing have the same `text`."""

    text: str
    role: Role
    start: int
    end: int
    quantity: Quantity | None = None


@cache
def _roles() -> Phrases[Role]:
    """Read at first use, so that checking a graph does not wait for it."""
    return Phrases({words_of(phrase): role for phrase, role in ROLES.items()})


def read_terms(text: str) -> list[Term]:
    unsigned = list(_unsigned(read_tokens(_without_list_numbers(text))))
    return _with_operators(_with_signs(unsigned))


def is_significant(term: Term) -> bool:
    """Whether a term counts when one phrase is compared with another."""
    return term.role is Role.VARIABLE or term.text not in (",", ".", *ARTICLES)


def _without_list_numbers(text: str) -> str:
    if _LIST_NUMBER.findall(text)[:2] != ["1", "2"]:
        return text
    return _LIST_NUMBER.sub(lambda match: " " * len(match[0]), text)


def _unsigned(tokens: Sequence[Token]) -> Iterator[Term]:
    words = [token.text for token in tokens]
    quantities, roles = QuantityReader(tokens), _roles()
    at = 0
    while at < len(tokens):
        word, start, _ = tokens[at]
        following = words[at + 1] if at + 1 < len(words) else "."
        if word.isdigit() and following in _ORDINAL_ENDINGS:
            end = at + 2
            yield Term(word + following, Role.CONTENT, start, tokens[at + 1].end)
        elif found := quantities.read(at):
            quantity, end = found
            yield _quantity_term(quantity, start, tokens[end - 1].end)
        elif (phrase := roles.longest(words, at)) and (word != "a" or _follows_article(following)):
            role, end = phrase
            yield from (Term(token.text, role, token.start, token.end) for token in tokens[at:end])
        else:
            end = at + 1
            yield _word_term(tokens[at])
        at = end


def _follows_article(word: str) -> bool:
    """Whether "a" before this word is an article, and not the letter."""
    return word not in _NEVER_AFTER_ARTICLE and ROLES.get(word) not in _AFTER_LETTER


def _word_term(token: Token) -> Term:
    word, start, end = token
    if len(word) == 1 and ("a" <= word <= "z" or word == "π"):
        return Term(word, Role.VARIABLE, start, end)
    return Term(word.removesuffix("s") if len(word) > 3 else word, Role.CONTENT, start, end)


def _quantity_term(quantity: Quantity, start: int, end: int) -> Term:
    unit = f" {quantity.unit.measure} {quantity.unit.size}" if quantity.unit else ""
    return Term(f"{quantity.value}{unit}", Role.QUANTITY, start, end, quantity)


def _with_signs(terms: Sequence[Term]) -> list[Term]:
    signed: list[Term] = []
    for term in terms:
        mark = signed[-1].text if signed and term.quantity else ""
        if term.quantity and mark in _SIGNS and _is_sign(signed[-2:], term):
            negative = replace(term.quantity, value=-term.quantity.value)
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
    """Marks that are arithmetic between two operands, and mere punctuation elsewhere."""
    read: list[Term] = []
    for at, term in enumerate(terms):
        operator = _OPERATORS_BETWEEN_OPERANDS.get(term.text)
        if operator and _is_between_operands(terms, at):
            if operator != "*" or terms[at + 1].role is not Role.VARIABLE:  # 2*x is 2x
                read.append(replace(term, text=operator, role=Role.OPERATOR))
        elif term.text == "-" and at + 1 < len(terms) and terms[at + 1].role is Role.VARIABLE:
            read.append(replace(term, role=Role.OPERATOR))
        elif term.text not in ("-", "*", "/", "$"):
            read.append(term)
        elif term.text == "-" and at and terms[at - 1].end < term.start:
            read.append(replace(term, text=",", role=Role.PAUSE))
    return read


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
