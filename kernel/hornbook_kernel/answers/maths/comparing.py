"""Comparing a response with a key, whatever kinds of thing they are (MATH-24, MATH-31, MATH-32)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.maths.arithmetic import are_equal
from hornbook_kernel.answers.maths.expressions import compare_expressions
from hornbook_kernel.answers.maths.forms import plain_number
from hornbook_kernel.answers.maths.intervals import real_set
from hornbook_kernel.answers.maths.reading import Maths, kind_of
from hornbook_kernel.answers.maths.relations import (
    compare_equations,
    compare_inequalities,
    compare_sets,
    compare_with_working,
)
from hornbook_kernel.answers.maths.task import Task, read_task
from hornbook_kernel.answers.maths.tokens import Way
from hornbook_kernel.answers.maths.tree import (
    BLANK,
    STRUCTURES,
    Node,
    holds,
    is_equation,
    members_of,
    names_in,
    replaced,
    shape,
    solved,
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
    unknown,
)

MOST_MEMBERS: Final = 24
"""Members of a list whose order does not count."""

_RESPONSE_WAYS: Final = (
    Way.COMMAS_SEPARATE,
    Way.COMMAS_JOIN,
    Way.WIDE_DIVISOR,
    Way.WIDE_EXPONENT,
    Way.WIDE_ROOT,
)
_SETS: Final = ("inequality", "interval")


def compare(
    key: Maths,
    response: Maths,
    question: str = "",
    *,
    tolerance: Fraction = Fraction(0),
    keeps_case: bool = False,
) -> Comparison:
    """Compare a response with the key to a question. DIFFERENT means that both were understood."""
    if key.text == response.text:
        return SAME
    setting = Setting(read_task(question, key.locale), tolerance)
    key_way = _key_way(key, setting.task)
    way = _response_way(key.read(key_way) or key.tree, response, setting.task)
    keys = list(key.readings(key_way, _comma_ways(key)))
    if not (given := list(response.readings(way, _RESPONSE_WAYS))):
        return SAME if shape(key.tree) == shape(response.tree) else UNKNOWN
    found = []
    for wanted in keys:
        for tree in given:
            tree = tree if keeps_case else _in_case_of(wanted, tree)
            if (each := _compare_reading(wanted, tree, setting, key.tree)) == SAME:
                return SAME
            found.append(each)
    best = min((each for each in found if each != UNKNOWN), key=rank, default=UNKNOWN)
    if best == DIFFERENT and found[0] == UNKNOWN and len(keys) == 1 and response.kind != "number":
        best = UNKNOWN
    if not is_equal(best) and (key.has_way(Way.OTHER_MARK) or response.has_way(Way.OTHER_MARK)):
        others = (
            (key.read(key_way | Way.OTHER_MARK), given[0]),
            (keys[0], response.read(way | Way.OTHER_MARK)),
        )
        if any(one and other and is_equal(_compare(one, other, setting)) for one, other in others):
            return unknown("decimal_mark")
    return best


def _key_way(key: Maths, task: Task) -> Way:
    """Choose whether a key's letters are units or variables.

    The `m` of a key `5m` is a variable in LaTeX, and where the question has it as one.
    """
    if not (key.has_way(Way.LETTERS) and holds(key.tree, "measure") and key.read(Way.LETTERS)):
        return Way.USUAL
    is_variable = key.letters <= task.variables or (key.is_typeset and key.unit not in task.units)
    return Way.LETTERS if is_variable else Way.USUAL


def _response_way(key: Node, response: Maths, task: Task) -> Way:
    if not response.has_way(Way.LETTERS) or holds(key, "measure"):
        return Way.USUAL
    members = key.parts if key.kind == "list" else (key,)
    values = [named[1] if (named := solved(each)) else each for each in members]
    has_letters = any(names_in(value) or holds(value, "constant", "e") for value in values)
    is_algebra = has_letters or (
        holds(response.tree, "measure") and response.letters <= task.variables
    )
    return Way.LETTERS if is_algebra else Way.USUAL


def _comma_ways(key: Maths) -> tuple[Way, ...]:
    """The other ways to read a key's commas.

    A key `2,3` may be a list, unless the locale makes it a decimal.
    """
    is_decimal = key.locale.decimal_mark == "," and key.value is not None
    return () if is_decimal else (Way.COMMAS_SEPARATE,)


def _in_case_of(key: Node, response: Node) -> Node:
    """Put the response's names in the key's letter case.

    A phone makes the first letter a capital, so `X` is `x` unless the key has both.
    """
    given = names_in(response)
    wanted = names_in(key) if given else given
    changed = {
        name: Node("name", text=name.swapcase())
        for name in given - wanted
        if name.swapcase() in wanted - given
    }
    return replaced(response, changed) if changed else response


def _compare_reading(key: Node, response: Node, setting: Setting, usual: Node) -> Comparison:
    if key == response or shape(key) == shape(response):
        return SAME
    is_in_doubt = key.kind == "list" and kind_of(usual) == "number"
    if is_in_doubt and not setting.task.variables:  # `2,5` may be a decimal, so `5,2` is not it.
        return _in_order(key.parts, response.parts, setting) if response.kind == "list" else UNKNOWN
    found = _compare(key, response, setting)
    if not is_equal(found) and response.parts and key.kind not in STRUCTURES:
        for filler in _fillers(response, setting.task):
            return _compare(key, filler, setting)
    named = solved(response)
    is_copy = response.kind in STRUCTURES and not (named and plain_number(named[1]))
    if is_copy and found != DIFFERENT and shape(response) in setting.task.shapes:
        return unfinished("handed_back") if is_equal(found) else unknown("handed_back")
    return found


def _fillers(response: Node, task: Task) -> Iterator[Node]:
    """Find what a response puts in a blank of the question (MATH-32).

    That is the 12 of `12/20`, when the question is `3/5 = ?/20`.
    """
    for piece in task.with_blanks:
        if (found := _filling(piece, response)) and len(found) == 1:
            yield found[0]


def _filling(pattern: Node, node: Node) -> list[Node] | None:
    if pattern.kind == "name" and pattern.text == BLANK:
        return [node]
    if pattern._replace(parts=()) != node._replace(parts=()) or len(pattern.parts) != len(
        node.parts
    ):
        return None
    found = list(map(_filling, pattern.parts, node.parts))
    return None if None in found else [filler for each in found for filler in each or ()]


def _compare(key: Node, response: Node, setting: Setting) -> Comparison:
    if key.kind == response.kind and shape(key) == shape(response):
        return SAME
    key, response = _without_label(key), _without_label(response)
    kinds = kind_of(key), kind_of(response)
    if kinds[0] in _SETS or (kinds[1] in _SETS and kinds[0] in ("pair", "list")):
        return _compare_as_sets(key, response, setting)
    if key.kind in ("ratio", "matrix") or response.kind in ("ratio", "matrix"):
        return _compare_tables(key, response, setting)
    if _is_several(key) or _is_several(response):
        return _compare_several(key, response, setting)
    if kinds[1] in _SETS:
        return UNKNOWN
    if is_equation(key) and is_equation(response):
        return compare_equations(key, response, setting)
    if is_equation(key):
        named = solved(key)
        is_value = named and bool(names_in(named[1])) == bool(names_in(response))
        return compare_expressions(named[1], response, setting) if named and is_value else UNKNOWN
    if is_equation(response):
        return compare_with_working(key, response, setting)
    return compare_expressions(key, response, setting)


def _without_label(node: Node) -> Node:
    """Drop a label: keep the pair of `(x, y) = (4, 5)`, and the interval of `D = [0, ∞)`."""
    is_labelled = node.kind == "relation" and node.text == "=" and node.parts[1].kind in STRUCTURES
    return node.parts[1] if is_labelled else node


def _is_several(node: Node) -> bool:
    return node.kind in ("list", "brackets") or node.text == "∅" or holds(node, "either_sign")


def _compare_as_sets(key: Node, response: Node, setting: Setting) -> Comparison:
    wanted, given = real_set(key), real_set(response)
    if wanted and given:
        return compare_sets(key, wanted, response, given, setting)
    if wanted and response.kind == "brackets" and not names_in(response):
        return DIFFERENT  # Its ends are the wrong way round.
    if key.kind == response.kind == "brackets" and key.text == response.text:
        return _in_order(key.parts, response.parts, setting)
    if key.kind == response.kind == "list" and (key.text == "or") == (response.text == "or"):
        return _in_any_order(key.parts, response.parts, setting)
    return compare_inequalities(key, response, setting)


def _compare_tables(key: Node, response: Node, setting: Setting) -> Comparison:
    if key.kind == "matrix" and response.kind in ("matrix", "brackets"):
        rows = [row.parts for row in key.parts], [row.parts for row in response.parts]
        if [len(row) for row in rows[0]] != [len(row) for row in rows[1]]:
            return DIFFERENT if response.kind == "matrix" else UNKNOWN
        return _in_order(sum(rows[0], ()), sum(rows[1], ()), setting)
    if key.kind != "ratio" or response.kind != "ratio":
        return UNKNOWN
    found = _in_order(key.parts, response.parts, setting)
    if (
        found != DIFFERENT
        or len(key.parts) != len(response.parts)
        or not setting.task.asks("ratio")
    ):
        return found
    crossed = (
        are_equal(
            Node("product", (key.parts[0], given)), Node("product", (wanted, response.parts[0]))
        )
        for wanted, given in zip(key.parts, response.parts, strict=True)
    )
    if not all(crossed) or not any(part.value for part in response.parts):
        return DIFFERENT
    return unfinished("lowest_terms") if setting.task.asks("simplify") else SAME


def _compare_several(key: Node, response: Node, setting: Setting) -> Comparison:
    """Compare when the key or the response is a pair or a list of solutions (MATH-31)."""
    wanted, given = members_of(key), members_of(response)
    if response.text == "∅" or key.text == "∅":
        return DIFFERENT
    if not _is_several(key):  # `x = 2, x = 3` claims two solutions, where `2 or 3` may be guesses.
        is_claim = all(map(solved, given)) and len({shape(each) for each in given}) > 1
        return (
            DIFFERENT
            if is_claim and not _by_name(given) and setting.task.asks("solve")
            else UNKNOWN
        )
    if is_equation(response) and any(map(names_in, response.parts[1:-1])):
        return UNKNOWN  # `x=4 x=-2` reads as a chain, and may be two solutions.
    if key.kind == "brackets" and len(wanted) == 1:
        if response.kind == "brackets":
            return _in_order(key.parts, response.parts, setting)
        if len(given) != len(key.parts) or any(each.kind == "brackets" for each in given):
            return UNKNOWN
        if by_name := _by_name(given):
            return _in_order(key.parts, by_name, setting)
        found = _in_order(key.parts, given, setting)
        is_reordered = found == DIFFERENT and is_equal(_in_any_order(key.parts, given, setting))
        return UNKNOWN if is_reordered else found
    if response.kind == "brackets" and not any(each.kind == "brackets" for each in wanted):
        found = _in_order(_by_name(wanted) or wanted, response.parts, setting)
        is_reordered = not _by_name(wanted) and is_equal(
            _in_any_order(wanted, response.parts, setting)
        )
        return UNKNOWN if found == DIFFERENT and is_reordered else found
    found = _in_any_order(wanted, given, setting)
    if is_equal(found) and _order_counts(key, wanted, given, setting.task):
        return _in_order(wanted, given, setting)
    return found


def _order_counts(key: Node, wanted: list[Node], given: list[Node], task: Task) -> bool:
    if _by_name(wanted):  # `x = 4, y = 5` may be answered `4, 5`, but not `5, 4`.
        return not _by_name(given)
    is_solutions = key.text == "or" or holds(key, "either_sign") or holds(key, "relation")
    return not is_solutions and task.asks("order") and not task.asks("solve")


def _by_name(members: Sequence[Node]) -> list[Node]:
    """The values of `y = 5, x = 4` in the order of their names. Empty unless each has its own."""
    named = dict(filter(None, map(solved, members)))
    is_each_named = len({name[0] for name in named}) == len(members)
    return [named[name] for name in sorted(named)] if is_each_named else []


def _in_order(wanted: Sequence[Node], given: Sequence[Node], setting: Setting) -> Comparison:
    if len(wanted) != len(given):
        return DIFFERENT
    return max((_compare(*pair, setting) for pair in zip(wanted, given, strict=True)), key=rank)


def _in_any_order(wanted: Sequence[Node], given: Sequence[Node], setting: Setting) -> Comparison:
    if len(wanted) != len(given):
        wanted, given = ([*{shape(n): n for n in side}.values()] for side in (wanted, given))
        if len(wanted) != len(given):
            return DIFFERENT
    if len(wanted) > MOST_MEMBERS:
        return SAME if _in_order(wanted, given, setting) == SAME else UNKNOWN
    left, results = list(given), []
    for member in wanted:
        found = [_compare_members(member, each, setting) for each in left]
        best = min(found, key=rank)
        results.append(best)
        left.pop(found.index(best))
    return max(results, key=rank)


def _compare_members(key: Node, response: Node, setting: Setting) -> Comparison:
    if (key.kind == "brackets") != (response.kind == "brackets") and not is_equation(response):
        return DIFFERENT
    return _compare(key, response, setting)
