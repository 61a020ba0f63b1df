"""Functions that give text."""

from hornbook_kernel.expressions.environment import Environment
from hornbook_kernel.values import MISSING, Value, is_nullish, length, trim


def string(env: Environment, value: Value) -> str:
    return env.text(value)


def lower(env: Environment, value: Value) -> str:
    return env.built(env.text(value).lower())


def upper(env: Environment, value: Value) -> str:
    return env.built(env.text(value).upper())


def trimmed(env: Environment, value: Value) -> str:
    return trim(env.text(value))


def capitalize(env: Environment, value: Value) -> str:
    text = env.text(value)
    return env.built(text[0].upper() + text[1:]) if length(text[:1]) == 1 else text


def join(env: Environment, items: Value, separator: Value) -> str:
    texts = [env.text(item) for item in env.items(items)]
    return env.joined(texts, ", " if separator is MISSING else env.text(separator))


def and_list(env: Environment, items: Value, word: Value) -> str:
    texts = [text for item in env.items(items) if (text := env.text(item))]
    if len(texts) < 2:
        return "".join(texts)
    conjunction = "and" if word is MISSING else env.text(word)
    return env.joined([env.joined(texts[:-1], ", "), conjunction, texts[-1]], " ")


def plural(env: Environment, count: Value, one: Value, many: Value) -> str:
    if env.number(count) == 1:
        return env.text(one)
    return env.built(env.text(one) + "s") if is_nullish(many) else env.text(many)
