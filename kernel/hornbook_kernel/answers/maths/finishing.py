"""What is left to do to a response that equals the key (MATH-19 to MATH-23)."""

from typing import Final

from hornbook_kernel.answers.maths.arithmetic import are_equal
from hornbook_kernel.answers.maths.forms import (
    PlainNumber,
    Work,
    degree_below,
    is_factored,
    is_factored_as_far,
    is_product_of_primes,
    plain_number,
    work_left,
)
from hornbook_kernel.answers.maths.reading import without_unit
from hornbook_kernel.answers.maths.task import Task
from hornbook_kernel.answers.maths.tree import Node, holds, shape, walk
from hornbook_kernel.answers.maths.verdicts import Advice

_ADVICE: Final[dict[Work, Advice]] = {
    Work.BRACKETS: "expand",
    Work.LOWEST_TERMS: "lowest_terms",
}


def is_handed_back(response: Node, key: Node, task: Task) -> bool:
    """Whether a response only copies a piece of the question (MATH-20).

    A number that happens to be among the givens is no copy, but a division is.
    """
    plain = plain_number(without_unit(response)[0])
    key_plain = plain_number(key)
    is_division = plain and plain.style == "fraction" and key_plain == PlainNumber("whole")
    if plain and not is_division:
        return task.shows_amount(response)
    return shape(response) in task.shapes


def form_advice(key: Node, response: Node, task: Task, *, is_converted: bool) -> Advice:
    """What is left to do to a response that equals the key. It is empty if nothing is."""
    wanted, given = plain_number(key), plain_number(response)
    if wanted and given:
        return "" if is_converted else _number_advice(wanted, given, task)
    if wanted:
        return "work_out"
    if is_product_of_primes(key) and (key.kind == "product" or task.asks("factor")):
        return "" if is_product_of_primes(response) else "factor"
    if _is_a_calculation(key):
        return "form"
    if is_factored(key) and (task.asks("factor") or _shows_it_expanded(key, task)):
        return "" if is_factored_as_far(response, key) else "factor"
    if _breaks_named_form(key, response, task):
        return "form"
    left = work_left(response) - work_left(key)
    if Work.ARITHMETIC in left:
        return "work_out"
    return _simplifying_advice(key, response, left, task)


def _is_a_calculation(key: Node) -> bool:
    """Whether a key is there for how it is written, as `300 + 40 + 5` and `1914-1918` are."""
    return key.kind in ("sum", "product") and all(map(plain_number, key.parts))


def _number_advice(wanted: PlainNumber, given: PlainNumber, task: Task) -> Advice:
    if task.asks("number_form"):
        if wanted.style != given.style:
            return wanted.style
        is_unreduced = wanted.is_in_lowest_terms and not given.is_in_lowest_terms
        return "lowest_terms" if is_unreduced else "form"
    if task.asks("simplify") and wanted.is_in_lowest_terms:
        if not given.is_in_lowest_terms:
            return "lowest_terms"
        if wanted.style in ("fraction", "mixed_number") and given.style == "decimal":
            return "fraction"
    return ""


def _shows_it_expanded(key: Node, task: Task) -> bool:
    """Whether the question gives the key multiplied out, which says "factor" in any language."""
    shown = (piece for piece in task.expressions if piece.kind == "sum")
    return any(not degree_below(p) and not work_left(p) and are_equal(key, p) for p in shown)


def _breaks_named_form(key: Node, response: Node, task: Task) -> bool:
    """Whether the response lacks a form that is asked for and that the key shows (MATH-22)."""
    if _logarithms(key) != _logarithms(response) and _is_rewriting(key, task):
        return True
    if holds(key, "root") != holds(response, "root") and task.asks("radical"):
        return True
    if holds(key, "power") and not holds(response, "power") and task.asks("power"):
        return True
    has_square = any(n.kind == "power" and n.parts[0].kind == "sum" for n in walk(key))
    if has_square and _letter_count(response) > _letter_count(key):
        return task.asks("square") or task.asks("equation_form") or _shows_it_expanded(key, task)
    return False


def _logarithms(tree: Node) -> int:
    return sum(node.kind == "call" and node.text == "log" for node in walk(tree))


def _letter_count(tree: Node) -> int:
    return sum(node.kind == "name" for node in walk(tree))


def _is_rewriting(key: Node, task: Task) -> bool:
    """Whether the question says to simplify, or shows something that equals the key."""
    shown = (piece for piece in task.expressions if piece.parts)
    return task.asks("simplify") or any(are_equal(key, piece) for piece in shown)


def _simplifying_advice(key: Node, response: Node, left: set[Work], task: Task) -> Advice:
    if Work.NEGATIVE_EXPONENT in left:
        shown = any(Work.NEGATIVE_EXPONENT in work_left(piece) for piece in task.expressions)
        if shown or task.asks("positive_exponents"):
            return "simplify"
    left = left - {Work.NEGATIVE_EXPONENT}
    if below := degree_below(key):  # A fraction may be left factored.
        left -= {Work.BRACKETS}
    if not (left or degree_below(response) > below) or not _is_rewriting(key, task):
        return ""
    return _ADVICE.get(left.pop(), "simplify") if len(left) == 1 else "simplify"
