"""Comparing when the key or the response is an equation or an inequality (MATH-28 to MATH-30)."""

from hornbook_kernel.answers.maths.arithmetic import are_equal, constant_ratio
from hornbook_kernel.answers.maths.expressions import compare_expressions
from hornbook_kernel.answers.maths.forms import Work, degree_below, plain_number, work_left
from hornbook_kernel.answers.maths.intervals import RealSet
from hornbook_kernel.answers.maths.reading import kind_of, without_unit
from hornbook_kernel.answers.maths.tree import (
    REVERSED,
    STRUCTURES,
    Node,
    holds,
    is_equation,
    names_in,
    negated,
    replaced,
    solved,
    walk,
)
from hornbook_kernel.answers.maths.verdicts import (
    DIFFERENT,
    SAME,
    UNKNOWN,
    Comparison,
    Setting,
    is_equal,
    rank,
    unfinished,
)


def are_rivals(one: str, other: str) -> bool:
    """Whether two names are of different things. `y`, `f(x)` and `a_n` may all name one."""
    return len(one) == len(other) == 1 and one != other


def compare_with_working(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare a value with a response that is an equation, as `3/9 + 4/9 = 7/9` is (MATH-28)."""
    sides = response.parts
    if any(side.kind in STRUCTURES for side in sides):
        return UNKNOWN
    if named := solved(response):
        sides = (named[1],)
    elif sides[0].kind == "name":
        sides = sides[1:]
    if not names_in(key) and names_in(sides[-1]) | (
        names_in(sides[0]) if len(sides) == 2 else set()
    ):
        return _compare_unsolved(key, response, setting)
    found = [compare_expressions(key, side, setting) for side in sides]
    if all(map(is_equal, found)):
        return min(found, key=rank)
    is_plain = [bool(plain_number(without_unit(side)[0])) for side in sides]
    answer = found[0] if is_plain[0] and not is_plain[-1] else found[-1]
    return UNKNOWN if answer == DIFFERENT and found[0] == SAME else answer


def _compare_unsolved(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare a value with an equation that is yet to be solved.

    `2x = 4` is on the way to 2, but only if the question is to solve for `x`.
    """
    names = names_in(response)
    if len(names) != 1 or len(response.parts) != 2 or setting.task.variables != names:
        return UNKNOWN
    if not setting.task.asks("solve"):
        return UNKNOWN
    return _compare_by_substituting(min(names), key, response)


def _compare_by_substituting(name: str, value: Node, response: Node) -> Comparison:
    if are_equal(*response.parts):
        return UNKNOWN
    holds_there = are_equal(*replaced(response, {name: without_unit(value)[0]}).parts)
    return UNKNOWN if holds_there is None else unfinished("solve") if holds_there else DIFFERENT


def compare_equations(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare a key and a response that are both equations (MATH-29)."""
    if any(side.kind in STRUCTURES for side in key.parts + response.parts):
        return UNKNOWN
    if not names_in(key):
        return _compare_statement(response)
    if named := solved(key):
        return _compare_with_solved(key, named, response, setting)
    if len(key.parts) != 2 or len(response.parts) != 2:
        return UNKNOWN
    return _compare_rearranged(key, response, setting)


def _compare_statement(response: Node) -> Comparison:
    """Judge a response to a key that is a fact, such as `2³ = 8`.

    A false one is different. Another true fact may or may not be what was meant.
    """
    if names_in(response):
        return UNKNOWN
    is_true = all(are_equal(response.parts[0], side) is not False for side in response.parts[1:])
    return UNKNOWN if is_true else DIFFERENT


def _compare_with_solved(
    key: Node, named: tuple[str, Node], response: Node, setting: Setting
) -> Comparison:
    name, value = named
    first, last = response.parts[0], response.parts[-1]
    for label, given in ((first, last), (last, first)):
        is_same_name = label.kind == "name" and not are_rivals(name, label.text)
        if is_same_name and label.text not in names_in(given):
            return compare_expressions(value, given, setting)
    if not names_in(response):
        return compare_with_working(value, response, setting)
    if len(response.parts) != 2:
        return UNKNOWN
    if name not in names_in(response):
        return DIFFERENT if solved(response) and len(name) == 1 else UNKNOWN
    found = _compare_by_substituting(name, value, response)
    if not is_equal(found) or not names_in(value):
        return found
    task = setting.task
    is_free = not (task.asks("solve") or task.asks("equation_form"))
    return SAME if is_free and constant_ratio(_difference(key), _difference(response)) else found


def _difference(relation: Node) -> Node:
    return Node("sum", (relation.parts[0], negated(relation.parts[1])))


def _compare_rearranged(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare two relations, which are the same if one is a multiple of the other."""
    ratio = constant_ratio(_difference(key), _difference(response))
    if ratio is None:
        return DIFFERENT if _is_polynomial(key) and _is_polynomial(response) else UNKNOWN
    if key.text != (response.text if ratio > 0 else response.text.translate(REVERSED)):
        return DIFFERENT
    task = setting.task
    if task.asks("equation_form") or task.asks("square"):
        return SAME if _has_the_sides_of(key, response, setting) else unfinished("form")
    is_solved = any(side.kind == "name" for side in key.parts)
    if is_solved and task.asks("solve") and not any(s.kind == "name" for s in response.parts):
        return unfinished("solve")
    return SAME


def _is_polynomial(relation: Node) -> bool:
    powers = (node.parts[1] for node in walk(relation) if node.kind == "power")
    has_function = holds(relation, "root") or holds(relation, "call")
    return (
        not has_function and not degree_below(relation) and all(p.kind == "number" for p in powers)
    )


def _has_the_sides_of(key: Node, response: Node, setting: Setting) -> bool:
    """Whether each side is the key's, in either order, or each is the key's negated."""
    for sides in (response.parts, response.parts[::-1]):
        pairs = list(zip(key.parts, sides, strict=True))
        if all(compare_expressions(*pair, setting) == SAME for pair in pairs):
            return True
        is_negated = all(are_equal(negated(wanted), given) for wanted, given in pairs)
        if is_negated and not work_left(key) and not work_left(response):
            return True
    return False


def compare_inequalities(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare inequalities that are not both solved for one variable."""
    if key.kind != "relation" or response.kind != "relation" or is_equation(response):
        return UNKNOWN
    if any(side.kind in STRUCTURES for side in key.parts + response.parts):
        return UNKNOWN
    if not names_in(key) and not names_in(
        response
    ):  # `3 < 5` is one statement and `2 < 5` another.
        is_same = key.text == response.text and all(map(are_equal, key.parts, response.parts))
        return SAME if is_same else DIFFERENT
    if len(key.parts) != 2 or len(response.parts) != 2:
        return UNKNOWN
    found = _compare_rearranged(key, response, setting)
    is_solved = len(names_in(key)) == 1 and any(side.kind == "name" for side in key.parts)
    return unfinished("solve") if found == SAME and is_solved else found


def compare_sets(
    key: Node, wanted: RealSet, response: Node, given: RealSet, setting: Setting
) -> Comparison:
    if not wanted.equals(given) or _has_closed_infinity(response) > _has_closed_infinity(key):
        return unfinished("form") if wanted.equals(given) else DIFFERENT
    if wanted.names and given.names and wanted.names != given.names:
        return DIFFERENT
    if Work.ARITHMETIC in work_left(response) - work_left(key):
        return unfinished("work_out")
    is_inequality = kind_of(response) == "inequality"
    is_other_notation = is_inequality != (kind_of(key) == "inequality")
    is_asked = is_other_notation and setting.task.asks(
        "interval" if is_inequality else "inequality"
    )
    return unfinished("form") if is_asked and response.kind != "constant" else SAME


def _has_closed_infinity(tree: Node) -> bool:
    """Whether an interval has a square bracket at infinity, as `[2, ∞]` has."""
    for node in walk(tree):
        if node.kind == "brackets":
            ends = zip(node.text, (node.parts[0], node.parts[-1]), strict=True)
            if any(bracket in "[]" and holds(end, "constant", "∞") for bracket, end in ends):
                return True
    return False
