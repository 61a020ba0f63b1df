"""The grammar, by recursive descent. Each rule gives the closure that evaluates it.

Whatever repeats (operators, reads, the arms of `? :`) is taken by a loop and run by a
loop. Only nesting uses the stack, and `EXPRESSION_DEPTH` bounds it.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.expressions import closures
from hornbook_kernel.expressions.closures import Closure
from hornbook_kernel.expressions.functions import FUNCTIONS
from hornbook_kernel.expressions.operators import BINARY, PREFIX
from hornbook_kernel.expressions.tokens import Token, expression_error, tokens
from hornbook_kernel.limits import EXPRESSION_DEPTH, EXPRESSION_LENGTH
from hornbook_kernel.values import Map, length

_KEYWORDS: Final[Map] = {"true": True, "false": False, "null": None}

_LOOSEST_FIRST: Final = (
    ("||",),
    ("&&",),
    ("==", "!=", "===", "!=="),
    ("<", ">", "<=", ">="),
    ("+", "-"),
    ("*", "/", "%"),
)


class Expression(NamedTuple):
    run: Closure
    paths: tuple[str, ...]
    builds: bool
    """Whether the result can be a new list or map, rather than one read from the scope."""


def parse(source: str) -> Expression:
    """Raises `agent_expression_error` or `limit_exceeded`."""
    if length(source) > EXPRESSION_LENGTH:
        raise limit_exceeded(
            f"An expression is longer than the limit of {EXPRESSION_LENGTH:,} characters."
        )
    return _Parser(source).whole()


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._ahead = list(tokens(source))[::-1]
        self._depth = 0
        self._paths: list[str] = []
        self._builds = False

    def whole(self) -> Expression:
        run = self._expression()
        self._expect("end", "an operator or the end")
        return Expression(run, tuple(dict.fromkeys(self._paths)), self._builds)

    def _expression(self) -> Closure:
        if self._depth > EXPRESSION_DEPTH:
            raise limit_exceeded(
                f"An expression is nested more than {EXPRESSION_DEPTH} deep, the limit."
            )
        self._depth += 1
        arms = []
        last = self._binary(0)
        while self._accept("?"):
            arms.append((last, self._expression()))
            self._expect(":", "`:`")
            last = self._binary(0)
        self._depth -= 1
        return closures.conditional(arms, last) if arms else last

    def _binary(self, level: int) -> Closure:
        symbols, operands = [], []
        while True:
            tightest = level + 1 == len(_LOOSEST_FIRST)
            operands.append(self._operand() if tightest else self._binary(level + 1))
            if self._ahead[-1].kind not in _LOOSEST_FIRST[level]:
                break
            symbols.append(self._ahead.pop().kind)
        if not symbols:
            return operands[0]
        if symbols[0] in ("||", "&&"):
            return closures.first_with_truth(symbols[0] == "||", operands)
        return closures.chain([BINARY[symbol] for symbol in symbols], operands)

    def _operand(self) -> Closure:
        prefixes = []
        while self._ahead[-1].kind in PREFIX:
            prefixes.append(PREFIX[self._ahead.pop().kind])
        operand = self._atom()
        keys: list[str | Closure] = []
        while self._ahead[-1].kind in (".", "["):
            keys.append(self._member() if self._ahead[-1].kind == "." else self._index())
        if keys:
            operand = closures.reads(operand, keys)
        return closures.prefixed(prefixes, operand) if prefixes else operand

    def _member(self) -> str:
        self._ahead.pop()
        return self._expect("name", "a name after `.`").text

    def _index(self) -> str | Closure:
        """A lone string names its key just as `.name` does; any other index is computed."""
        self._ahead.pop()
        named = self._ahead[-1].kind == "string" and self._ahead[-2].kind == "]"
        key = self._ahead.pop().text if named else self._expression()
        self._expect("]", "`]`")
        return key

    def _atom(self) -> Closure:
        token = self._ahead.pop()
        match token.kind:
            case "number":
                return closures.constant(float(token.text))
            case "string":
                return closures.constant(token.text)
            case "name" if token.text in _KEYWORDS:
                return closures.constant(_KEYWORDS[token.text])
            case "name":
                return self._call(token) if self._accept("(") else self._path(token.text)
            case "(":
                inner = self._expression()
                self._expect(")", "`)`")
                return inner
            case "[":
                return closures.new_list([self._expression() for _ in self._slots("]")])
            case "{":
                entries = [(self._key(), self._expression()) for _ in self._slots("}")]
                return closures.new_map(entries)
        raise self._unexpected(token, "a value")

    def _path(self, name: str) -> Closure:
        keys = []
        while self._ahead[-1].kind == ".":
            keys.append(self._member())
        self._paths.append(".".join((name, *keys)))
        return closures.path(name, keys)

    def _call(self, name: Token) -> Closure:
        if name.text != "if" and name.text not in FUNCTIONS:
            raise self._error(name, "There is no function of this name")
        arguments = [self._expression() for _ in self._slots(")")]
        if name.text != "if":
            return closures.call(FUNCTIONS[name.text], arguments)
        if not arguments:
            return closures.failure(self._source, name.position, "`if` needs a condition")
        condition, then, otherwise, *_ = (*arguments, closures.ABSENT, closures.ABSENT)
        return closures.conditional([(condition, then)], otherwise)

    def _key(self) -> str:
        key = self._ahead.pop()
        if key.kind not in ("name", "string"):
            raise self._unexpected(key, "a name or a string as a key")
        if key.text == "__proto__":
            raise self._error(key, "`__proto__` cannot be a key")
        self._expect(":", "`:` after the key")
        return key.text

    def _slots(self, closer: str) -> Iterator[None]:
        """Pause at each member of a list, map or call, taking the commas and the closer."""
        self._builds = True
        while not self._accept(closer):
            yield
            if self._ahead[-1].kind != closer:
                self._expect(",", f"`,` or `{closer}`")

    def _accept(self, kind: str) -> bool:
        found = self._ahead[-1].kind == kind
        if found:
            self._ahead.pop()
        return found

    def _expect(self, kind: str, wanted: str) -> Token:
        token = self._ahead.pop()
        if token.kind != kind:
            raise self._unexpected(token, wanted)
        return token

    def _unexpected(self, token: Token, wanted: str) -> HornbookError:
        words = {"end": "the end", "name": "a name", "number": "a number", "string": "a string"}
        found = words.get(token.kind, f"`{token.kind}`")
        return self._error(token, f"Expected {wanted} but found {found}")

    def _error(self, token: Token, complaint: str) -> HornbookError:
        return expression_error(self._source, token.position, complaint)
