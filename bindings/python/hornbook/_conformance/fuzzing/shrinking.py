"""Making an input that shows a fault as simple as it can be."""

from collections.abc import Callable, Iterator

from hornbook._conformance.fuzzing.members import members, replace_at
from hornbook_kernel.values import MISSING, Value


def shrink(value: Value, still_shows: Callable[[Value], bool], most_tries: int) -> Value:
    """The simplest value found, within so many tries, that still shows the fault."""
    candidates = _simpler(value)
    for _ in range(most_tries):
        if (candidate := next(candidates, MISSING)) is MISSING:
            break
        if still_shows(candidate):
            value, candidates = candidate, _simpler(candidate)
    return value


def _simpler(value: Value) -> Iterator[Value]:
    found = members(value)
    for route, _, _ in found:
        yield replace_at(value, route, MISSING)
    for route, _, member in found:
        if isinstance(member, str):
            yield from (replace_at(value, route, text) for text in _shorter(member))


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
