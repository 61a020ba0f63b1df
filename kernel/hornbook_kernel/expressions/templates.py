"""Finding a template's `{{ }}` placeholders. Nothing here parses what is inside them."""

import re
from typing import Final, NamedTuple

from hornbook_kernel.errors import limit_exceeded
from hornbook_kernel.limits import EXPRESSION_LENGTH
from hornbook_kernel.values import WHITESPACE, length, trim
from hornbook_kernel.values.remembering import remembered

_OPENING: Final = re.compile(rf"\{{\{{(?![{WHITESPACE}]*+\}}\}})")
_BRACE_OR_STRING: Final = re.compile(r"""[{}]|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?""", re.DOTALL)


class Pieces(NamedTuple):
    literals: list[str]
    """The text before each placeholder, and after the last."""
    sources: list[str]
    """The trimmed inside of each placeholder."""

    def lone_source(self) -> str | None:
        alone = len(self.sources) == 1 and not any(map(trim, self.literals))
        return self.sources[0] if alone else None


@remembered
def placeholders(template: str) -> tuple[str, ...]:
    """The trimmed source of each placeholder, in order."""
    return tuple(scan(template).sources)


def lone_placeholder(template: str) -> str | None:
    """The trimmed source, if the trimmed text is exactly one placeholder."""
    return scan(template).lone_source()


def scan(template: str) -> Pieces:
    """Raises `limit_exceeded` if the placeholders together are too long."""
    pieces = Pieces([], [])
    done, room, balanced = 0, EXPRESSION_LENGTH, True
    while opening := _OPENING.search(template, done):
        start = opening.end()
        # An unbalanced placeholder never parses, so the template is already lost. Not
        # looking far ahead again for each later one keeps the scan linear.
        end = _balanced_end(template, start) if balanced else -1
        if end < 0:
            balanced, end = False, template.find("}}", start)
        if end < 0:
            break
        room -= length(template[start:end])
        if room < 0:
            raise limit_exceeded(
                "The placeholders of a template are together longer than the limit of "
                f"{EXPRESSION_LENGTH:,} characters."
            )
        pieces.literals.append(template[done : opening.start()])
        pieces.sources.append(trim(template[start:end]))
        done = end + 2
    pieces.literals.append(template[done:])
    return pieces


def _balanced_end(template: str, start: int) -> int:
    """Where `}}` first stands outside every string and brace, or -1."""
    depth = 0
    for match in _BRACE_OR_STRING.finditer(template, start, start + EXPRESSION_LENGTH + 1):
        if depth == 0 and template.startswith("}}", match.start()):
            return match.start()
        depth += (match[0] == "{") - (match[0] == "}")
    return -1
