"""The functions that an expression can call. Adding one is adding a row.

`if` is not here: it evaluates only one arm, so the parser treats it as `? :`.
"""

from collections.abc import Callable
from typing import Final, NamedTuple

from hornbook_kernel.expressions.functions import fields, general, lists, numbers, text
from hornbook_kernel.values import Value


class Function(NamedTuple):
    run: Callable[..., Value]
    """Takes the environment, then the arguments."""
    takes: int
    variadic: bool = False
    """Whether it is also given the arguments written after those it takes."""


FUNCTIONS: Final = {
    "and_list": Function(text.and_list, 2),
    "append": Function(lists.append, 2),
    "capitalize": Function(text.capitalize, 1),
    "compact": Function(lists.compact, 1),
    "concat": Function(lists.concat, 2),
    "contains": Function(general.contains, 2),
    "count": Function(fields.count, 1, variadic=True),
    "default": Function(general.default, 2),
    "empty": Function(general.empty, 1),
    "find": Function(fields.find, 2, variadic=True),
    "first": Function(lists.first, 1),
    "join": Function(text.join, 2),
    "json": Function(text.string, 1),
    "keys": Function(general.keys, 1),
    "last": Function(lists.last, 1),
    "len": Function(general.size, 1),
    "lower": Function(text.lower, 1),
    "max": Function(numbers.greater, 2),
    "merge": Function(general.merge, 2),
    "min": Function(numbers.lesser, 2),
    "now": Function(general.now, 0),
    "number": Function(numbers.number, 1),
    "numbers": Function(lists.numbers, 2),
    "pluck": Function(fields.pluck, 2),
    "plural": Function(text.plural, 3),
    "reverse": Function(lists.reverse, 1),
    "round": Function(numbers.rounded, 2),
    "slice": Function(general.part, 3),
    "sort": Function(fields.sort, 2),
    "split": Function(lists.split, 2),
    "string": Function(text.string, 1),
    "sum": Function(fields.total, 2),
    "trim": Function(text.trimmed, 1),
    "unique": Function(lists.unique, 1),
    "upper": Function(text.upper, 1),
    "where": Function(fields.where, 2, variadic=True),
    "without": Function(fields.without, 2, variadic=True),
}
