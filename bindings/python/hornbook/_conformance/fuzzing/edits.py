"""Small changes to a JSON value: random ones to make an input, and others to shrink it."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Final, TypeAlias

from hornbook_kernel.values import MISSING, Value, is_number

Path: TypeAlias = tuple[str | int, ...]

_ODD_VALUES: Final[list[Value]] = [None, True, False, 0, -1, 1, 2.5, 100, [], {}, [None], ["a"]]
_ODD_TEXTS: Final = ("", " ", "a", "0", "true", "é😀", "{{input}}")


def places(value: Value) -> list[tuple[Path, Value]]:
    """Every member at any depth, outer ones first."""
    level: list[tuple[Path, Value]] = [((), value)]
    for at, holder in level:
        if isinstance(holder, dict):
            level += [((*at, key), member) for key, member in holder.items()]
        elif isinstance(holder, list):
            level += [((*at, index), member) for index, member in enumerate(holder)]
    return level[1:]


def replace_at(value: Value, path: Path, new: Value) -> Value:
    """A copy with another value at the path, or none there if that is `MISSING`."""
    if not path:
        return new
    key, rest = path[0], path[1:]
    if isinstance(value, dict) and isinstance(key, str):
        entries = value | {key: replace_at(value[key], rest, new)}
        return {name: member for name, member in entries.items() if member is not MISSING}
    if isinstance(value, list) and isinstance(key, int):
        items = [*value[:key], replace_at(value[key], rest, new), *value[key + 1 :]]
        return [item for item in items if item is not MISSING]
    return value


def mutate(value: Value, donor: Value, rng: Random) -> Value:
    """One member dropped, nudged, made odd, or swapped for its like in another input."""
    if not (members := places(value)):
        return value
    path, old = rng.choice(members)
    alike = [v for at, v in places(donor) if type(v) is type(old) and _name(at) == _name(path)]
    choices: list[Value] = [
        MISSING,
        rng.choice([*_ODD_VALUES, *_ODD_TEXTS]),
        *[_nudge(old, rng)] * 2,
    ]
    return replace_at(value, path, rng.choice([*choices, *rng.sample(alike, min(4, len(alike)))]))


def shrink(value: Value, still_shows: Callable[[Value], bool], most_tries: int) -> Value:
    """The simplest value found, within so many tries, that still shows the fault."""
    candidates = _simpler(value)
    for _ in range(most_tries):
        if (candidate := next(candidates, MISSING)) is MISSING:
            break
        if still_shows(candidate):
            value, candidates = candidate, _simpler(candidate)
    return value


def _name(path: Path) -> list[str]:
    return [key for key in path if isinstance(key, str)][-1:]


def _nudge(value: Value, rng: Random) -> Value:
    if isinstance(value, bool):
        return not value
    if is_number(value):
        return rng.choice([value + 1, value - 1, value + 0.5, -value, value * 10])
    if isinstance(value, str):
        return rng.choice(
            [value.upper(), f" {value}", f"{value}\n", value[:-1], value[1:], value * 2]
        )
    if isinstance(value, list):
        return rng.choice([value + value, value[::-1], value[:1]])
    return {**value, "extra": 1} if isinstance(value, dict) else 0


def _simpler(value: Value) -> Iterator[Value]:
    members = places(value)
    for path, _ in members:
        yield replace_at(value, path, MISSING)
    for path, member in members:
        if isinstance(member, str):
            yield from (replace_at(value, path, text) for text in _shorter(member))


def _shorter(text: str) -> Iterator[str]:
    """What is inside each pair of brackets, alone and in its place; then stretches left out."""
    opened: list[int] = []
    for index, character in enumerate(text):
        if character in "([":
            opened.append(index)
        elif character in ")]" and opened:
            start = opened.pop()
            name = len(text[:start].rstrip("abcdefghijklmnopqrstuvwxyz_"))
            inside = text[start + 1 : index]
            shorter = [inside, text[name : index + 1], *inside.split(", ")]
            shorter += [text[:name] + part + text[index + 1 :] for part in (inside, "0")]
            yield from (part for part in shorter if part and len(part) < len(text))
    size = len(text) // 2
    while size:
        # Short stretches are tried at every place, since a token may start anywhere.
        for start in range(0, len(text) - size + 1, size if size > 8 else 1):
            yield text[:start] + text[start + size :]
        size = size // 2 if size > 8 else size - 1
