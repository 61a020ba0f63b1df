"""Makes the closure that evaluates each form of expression."""

from collections.abc import Callable
from typing import Final, TypeAlias

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.expressions.functions import Function
from hornbook_kernel.expressions.operators import Binary, Prefix
from hornbook_kernel.expressions.reading import read_computed, read_named
from hornbook_kernel.expressions.tokens import expression_error
from hornbook_kernel.values import MISSING, Value, in_key_order, truthy

Closure: TypeAlias = Callable[[Environment], Value]


def constant(value: Value) -> Closure:
    return lambda _: value


ABSENT: Final = constant(MISSING)


def new_list(items: list[Closure]) -> Closure:
    return lambda env: [item(env) for item in items]


def new_map(entries: list[tuple[str, Closure]]) -> Closure:
    return lambda env: in_key_order({key: entry(env) for key, entry in entries})


def path(name: str, keys: list[str]) -> Closure:
    """A name and the `.name` parts attached to it: the commonest form by far."""

    def run(env: Environment) -> Value:
        value = env.names.get(name, MISSING)
        for key in keys:
            value = value.get(key, MISSING) if type(value) is dict else read_named(env, value, key)
        return value

    return run


def reads(base: Closure, keys: list[str | Closure]) -> Closure:
    def run(env: Environment) -> Value:
        value = base(env)
        for key in keys:
            if isinstance(key, str):
                value = read_named(env, value, key)
            else:
                value = read_computed(env, value, key(env))
        return value

    return run


def prefixed(operators: list[Prefix], operand: Closure) -> Closure:
    def run(env: Environment) -> Value:
        value = operand(env)
        for operator in reversed(operators):
            value = operator(env, value)
        return value

    return run


def chain(operators: list[Binary], operands: list[Closure]) -> Closure:
    """Operators of one level, applied from the left."""
    first = operands[0]
    if len(operators) == 1:
        [only], second = operators, operands[1]
        return lambda env: only(env, first(env), second(env))
    rest = list(zip(operators, operands[1:], strict=True))

    def run(env: Environment) -> Value:
        value = first(env)
        for operator, operand in rest:
            value = operator(env, value, operand(env))
        return value

    return run


def first_with_truth(truth: bool, operands: list[Closure]) -> Closure:
    """`||` gives its first true operand and `&&` its first false one, or else the last."""
    *leading, last = operands

    def run(env: Environment) -> Value:
        for operand in leading:
            value = operand(env)
            if truthy(value) is truth:
                return value
        return last(env)

    return run


def conditional(arms: list[tuple[Closure, Closure]], otherwise: Closure) -> Closure:
    def run(env: Environment) -> Value:
        for condition, result in arms:
            if truthy(condition(env)):
                return result(env)
        return otherwise(env)

    return run


def call(function: Function, arguments: list[Closure]) -> Closure:
    """Absent arguments are missing. Extra ones are evaluated, then dropped."""
    run, takes, variadic = function
    arguments = arguments + [ABSENT] * (takes - len(arguments))
    if len(arguments) > takes and not variadic:
        return lambda env: run(env, *[argument(env) for argument in arguments][:takes])
    match arguments:
        case [only]:
            return lambda env: run(env, only(env))
        case [first, second]:
            return lambda env: run(env, first(env), second(env))
        case [first, second, third]:
            return lambda env: run(env, first(env), second(env), third(env))
    return lambda env: run(env, *[argument(env) for argument in arguments])


def failure(source: str, position: int, complaint: str) -> Closure:
    def run(_: Environment) -> Value:
        raise expression_error(source, position, complaint)

    return run
