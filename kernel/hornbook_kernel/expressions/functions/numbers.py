"""Functions on numbers."""

import math
from decimal import Context, Decimal
from typing import Final

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.values import Value, round_half_up

_POWER_WORK: Final = 65_536
"""A power with a fraction takes as long as visiting about a thousand items."""


def number(env: Environment, value: Value) -> float:
    result = env.number(value)
    return result if math.isfinite(result) else 0.0


def rounded(env: Environment, value: Value, places: Value) -> float:
    digits = env.number(places)
    factor = _power_of_ten(env, min(digits, 10)) if digits > 0 else 1.0
    return round_half_up(env.number(value) * factor) / factor


def lesser(env: Environment, left: Value, right: Value) -> float:
    return _ascending(env.number(left), env.number(right))[0]


def greater(env: Environment, left: Value, right: Value) -> float:
    return _ascending(env.number(left), env.number(right))[1]


def truncated(env: Environment, value: Value) -> float:
    """NUM without its fraction, and 0 for NaN. An infinity stays."""
    result = env.number(value)
    if math.isnan(result):
        return 0.0
    return result if math.isinf(result) else float(math.trunc(result))


def _power_of_ten(env: Environment, exponent: float) -> float:
    """Give the double nearest to 10 to this power, which `pow` does not do on every platform."""
    if exponent == int(exponent):
        return float(10 ** int(exponent))
    env.work.spend(_POWER_WORK)
    return float(Context(prec=40).power(10, Decimal(exponent)))


def _ascending(left: float, right: float) -> tuple[float, float]:
    """Put two numbers in order, with −0 below 0. If either is NaN, both become NaN."""
    if math.isnan(left) or math.isnan(right):
        return math.nan, math.nan
    in_order = (left, math.copysign(1, left)) <= (right, math.copysign(1, right))
    return (left, right) if in_order else (right, left)
