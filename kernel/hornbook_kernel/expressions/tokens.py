"""An expression's source cut into tokens, and the errors that point into it."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import WHITESPACE, from_units

_TOKEN: Final = re.compile(
    rf"""[{WHITESPACE}]*+(?:
      (?P<number> [0-9]+ (?:\.[0-9]+)? )
    | (?P<name>   [A-Za-z_$][A-Za-z0-9_$]* )
    | (?P<string> '(?:[^'\\]|\\[^\n\r\u2028\u2029])*+' | "(?:[^"\\]|\\[^\n\r\u2028\u2029])*+" )
    | (?P<symbol> [=!]==? | [<>]=? | && | \|\| | [-+*/%!().,?:\[\]{{}}] )
    | (?P<end>    \Z )
    | (?P<stray>  . )
    )""",
    re.VERBOSE,
)
_ESCAPE: Final = re.compile(r"\\(.)")
_EXCERPT_REACH: Final = 40


class Token(NamedTuple):
    kind: str
    """`number`, `name`, `string` or `end`; a symbol is its own kind."""
    text: str
    """As written, but a string is without its quotes and escapes."""
    position: int


def tokens(source: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(source):
        kind = str(match.lastgroup)
        text, position = match[kind], match.start(kind)
        if kind == "stray":
            raise expression_error(source, position, _stray_complaint(text))
        if kind == "string":
            yield Token(kind, from_units(_ESCAPE.sub(r"\1", text[1:-1])), position)
        else:
            yield Token(text if kind == "symbol" else kind, text, position)


def expression_error(source: str, position: int, complaint: str) -> HornbookError:
    message = f"{complaint}, at character {position + 1} of `{_surroundings(source, position)}`."
    return HornbookError("agent_expression_error", message, 422)


def _surroundings(source: str, position: int) -> str:
    start, end = max(position - _EXCERPT_REACH, 0), position + _EXCERPT_REACH
    return ("…" if start else "") + source[start:end] + ("…" if end < len(source) else "")


def _stray_complaint(character: str) -> str:
    if character in "'\"":
        return "This string is never closed, or has a backslash at the end of a line"
    if character in "=&|":
        return f"`{character}` is not an operator (write `{character * 2}`)"
    return f"The character {character!r} can only stand inside a string"
