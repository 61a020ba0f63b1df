"""The operators that evaluate all their operands, as two tables. No arithmetic fails."""

import math
import operator
from collections.abc import Callable
from typing import Final, Protocol, TypeAlias, TypeVar

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.values import Value, loosely_equal, strictly_equal, truthy

Prefix: TypeAlias = Callable[[Environment, Value], Value]
Binary: TypeAlias = Callable[[Environment, Value, Value], Value]

_READ_AS_TEXT: Final = (str, list, dict)
_Ordered = TypeVar("_Ordered", str, float)


class _Order(Protocol):
    def __call__(self, left: _Ordered, right: _Ordered, /) -> bool: ...


def identical(env: Environment, left: Value, right: Value) -> bool:
    """Compare two values as `===` does."""
    if isinstance(left, str):
        return isinstance(right, str) and len(left) == len(right) and env.text(left) == right
    return strictly_equal(left, right)


def _add(env: Environment, left: Value, right: Value) -> Value:
    if isinstance(left, _READ_AS_TEXT) or isinstance(right, _READ_AS_TEXT):
        return env.joined([env.string(left), env.string(right)])
    return env.number(left) + env.number(right)


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _arithmetic(apply: Callable[[float, float], float]) -> Binary:
    return lambda env, left, right: apply(env.number(left), env.number(right))


def _ordering(holds: _Order) -> Binary:
    def compare(env: Environment, left: Value, right: Value) -> bool:
        if isinstance(left, _READ_AS_TEXT) and isinstance(right, _READ_AS_TEXT):
            return holds(env.units(env.string(left)), env.units(env.string(right)))
        return holds(env.number(left), env.number(right))

    return compare


PREFIX: Final[dict[str, Prefix]] = {
    "!": lambda _, value: not truthy(value),
    "-": lambda env, value: -env.number(value),
}

BINARY: Final[dict[str, Binary]] = {
    "==": lambda env, left, right: loosely_equal(left, right, env.string),
    "!=": lambda env, left, right: not loosely_equal(left, right, env.string),
    "===": identical,
    "!==": lambda env, left, right: not identical(env, left, right),
    "<": _ordering(operator.lt),
    ">": _ordering(operator.gt),
    "<=": _ordering(operator.le),
    ">=": _ordering(operator.ge),
    "+": _add,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(_divide),
    "%": _arithmetic(_remainder),
}
