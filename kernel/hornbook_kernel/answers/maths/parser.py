"""Tokens to a tree, by recursive descent (MATH-6 to MATH-9).

Each method reads one rule of the grammar at the current token. None of them backtracks.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Final

from hornbook_kernel.answers.maths.notation import SHORT_WORDS
from hornbook_kernel.answers.maths.tokens import CLOSING, END, OPENING, RELATIONS, Token, Way
from hornbook_kernel.answers.maths.tree import BLANK, STRUCTURES, Kind, Node, number

DEEPEST: Final = 30

_SEPARATORS: Final = (",", ";", "and", "or")
_SIGNS: Final[dict[str, Kind | None]] = {"+": None, "-": "minus", "±": "either_sign"}
_ROOTS: Final = {"√": 2, "∛": 3, "∜": 4}
_E: Final = Node("constant", text="e")
_LONGEST_SUBSCRIPT: Final = 6
_LONGEST_LABEL: Final = 14
_LABEL: Final = re.compile(
    r"(?:[fgh](?:\^[({]?-1[)}]?|⁻¹)?|\([fgh][-+*/∘°o]?[fgh]\))\([^=]+\)"
    r"|[A-Za-z]\([a-z]\)|[A-Z]\([0-9]+\)|an|[a-z][0-9]"
)


class UnreadableError(Exception):
    """The tokens are not mathematics that this grammar has."""


class Parser:
    """Reads tokens as a tree, and notes the other `ways` in which they could be read."""

    def __init__(self, tokens: list[Token], way: Way) -> None:
        self.ways = 0
        self._tokens = [*tokens, *[END] * 8]
        self._way = int(way)
        self._at = self._depth = self._bars = 0

    def whole(self) -> Node:
        if self._tokens[0].text == "=":
            self._at += 1
        node = self._list()
        if self._tokens[self._at] is not END:
            raise UnreadableError
        return node

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead].text

    def _take(self, text: str) -> bool:
        is_there = self._tokens[self._at].text == text
        self._at += is_there
        return is_there

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise UnreadableError

    def _reads(self, way: Way) -> bool:
        self.ways |= way.value
        return bool(self._way & way.value)

    def _list(self) -> Node:
        items, joints = [self._statement()], set()
        while self._peek() in _SEPARATORS:
            while (joint := self._peek()) in _SEPARATORS:
                joints.add(joint)
                self._at += 1
            items.append(self._statement())
        if len(items) == 1:
            return items[0]
        if self._depth and joints >= {",", ";"}:  # In `(2,5; 3)` the comma is a decimal mark.
            raise UnreadableError
        return Node("list", tuple(items), next((j for j in ("or", "and") if j in joints), ","))

    def _statement(self) -> Node:
        if self._peek(1) == "∈":
            self._at += 2
        sides, signs = [self._label() or self._side()], ""
        while (sign := self._peek()) in RELATIONS:
            self._at += 1
            signs += sign
            sides.append(self._side())
        return Node("relation", tuple(sides), signs) if signs else sides[0]

    def _label(self) -> Node | None:
        """Read a label before `=`, such as the `f(x)` of `f(x) = 2x`. It is one name."""
        if self._tokens[self._at].kind != "letters" and self._peek() != "(":
            return None
        texts = [token.text for token in self._tokens[self._at : self._at + _LONGEST_LABEL]]
        if "=" not in texts or not _LABEL.fullmatch(label := "".join(texts[: texts.index("=")])):
            return None
        self._at += texts.index("=")
        return Node("name", text=label)

    def _side(self) -> Node:
        parts, joint = [self._sum()], self._peek()
        if joint not in ("∪", ":"):
            return parts[0]
        while self._take(joint):
            parts.append(self._sum())
        return Node("union", tuple(parts)) if joint == "∪" else _operation("ratio", *parts)

    def _sum(self) -> Node:
        terms = [self._signed(self._term)]
        while self._peek() in _SIGNS:
            terms.append(self._signed(self._term))
        return terms[0] if len(terms) == 1 else _operation("sum", *terms)

    def _signed(self, read: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > DEEPEST:
            raise UnreadableError
        if (sign := self._peek()) in _SIGNS:
            self._at += 1
            node = self._signed(read)
            node = _operation(kind, node) if (kind := _SIGNS[sign]) else node
        else:
            node = read()
        self._depth -= 1
        return node

    def _term(self) -> Node:
        factors = [self._power()]
        while True:
            token = self._tokens[self._at]
            if self._take("*"):
                factors.append(self._signed(self._power))
            elif self._take("/"):
                divisor = self._widened(self._signed(self._power), Way.WIDE_DIVISOR)
                factors = [_operation("quotient", _product(factors), divisor)]
            elif token.kind == "unit":
                factors = [self._measure(_product(factors))]
            elif self._is_at_factor():
                factors.append(self._power())
            else:
                return _product(factors)

    def _is_at_factor(self) -> bool:
        """Whether a factor stands here with no times sign before it."""
        token = self._tokens[self._at]
        if token.kind == "number":  # `x 2y` is a product, but `x2` and `7 R 2` are not.
            before = self._tokens[self._at - 1]
            is_coefficient = token.spaced and self._tokens[self._at + 1].kind == "letters"
            return before.text in CLOSING or (is_coefficient and token.text.isdigit())
        if token.kind == "sign":
            return token.text in OPENING or (token.text == "|" and not self._bars)
        return token.kind in ("letters", "constant", "function")

    def _widened(self, node: Node, way: Way) -> Node:
        """A divisor, an exponent or a radicand with the factors that touch it, if so read."""
        factors = [node]
        while self._is_at_factor() and not self._tokens[self._at].spaced and self._reads(way):
            factors.append(self._power())
        return _product(factors)

    def _measure(self, amount: Node) -> Node:
        token = self._tokens[self._at]
        self._at += 1
        node = _operation("measure", amount)._replace(text=token.text, unit=token.unit)
        return self._with_smaller_unit(node)

    def _with_smaller_unit(self, node: Node) -> Node:
        """Add a smaller unit that follows: `5 ft 3 in` is one amount, in feet."""
        at = self._at + (self._peek() == "and")
        rest, smaller, larger = self._tokens[at].node, self._tokens[at + 1].unit, node.unit
        whole = node.parts[0]
        if rest and smaller and larger and smaller.dimension == larger.dimension:
            share = rest.value * smaller.size / larger.size
            if rest.kind == whole.kind == "number" and share < 1 and smaller.size < larger.size:
                self._at = at + 2
                total = Node("number", (), "…", whole.value + share)
                return self._with_smaller_unit(node._replace(parts=(total,)))
        return node

    def _power(self) -> Node:
        first = self._tokens[self._at + 1]
        if (
            self._peek() == "{"
            and first.kind == "letters"
            and self._peek(2) + self._peek(3) == "}^"
        ):
            del self._tokens[self._at + 2], self._tokens[self._at]  # `{pq}^2` is shown as pq².
        node = self._primary()
        if self._take("!"):
            node = _operation("call", node)._replace(text="!")
        token = self._tokens[self._at]
        if token.kind == "raised" and token.node:
            self._at += 1
            return _operation("power", node, token.node)
        if not self._take("^"):
            return node
        is_bare = self._peek() not in OPENING
        exponent = self._signed(self._power)
        if is_bare and self._peek() == "/" and self._tokens[self._at + 1].kind == "number":
            if self._reads(Way.WIDE_EXPONENT):
                self._at += 1
                return _operation("power", node, _operation("quotient", exponent, self._primary()))
        elif is_bare:
            exponent = self._widened(exponent, Way.WIDE_EXPONENT)
        return _operation("power", node, exponent)

    def _primary(self) -> Node:
        token = self._tokens[self._at]
        self._at += 1
        if token.kind == "number" and token.node:
            return self._mixed(token.node)
        if token.kind == "letters":
            return self._letter(token)
        if token.kind == "constant" or token.text == BLANK:
            return Node("name" if token.text == BLANK else "constant", text=token.text)
        if token.kind == "function":
            return self._function(token.text)
        if token.kind == "money":
            amount = _operation("measure", self._signed(self._primary))
            return amount._replace(text=token.text, unit=token.unit)
        if token.text in OPENING:
            return self._bracketed(token.text)
        if token.text == "|":
            return self._between_bars()
        if token.text == "begin":
            return self._matrix()
        raise UnreadableError

    def _mixed(self, whole: Node) -> Node:
        """Read the fraction of a mixed number, if one follows: `2 1/4`, `2¼`, `2\\frac{1}{4}`."""
        ahead = self._tokens[self._at : self._at + 7]
        if whole.kind != "number" or whole.text or self._tokens[self._at - 2].text in ("^", "/"):
            return whole
        if ahead[0].node and ahead[0].node.kind == "quotient":
            parts, length = list(ahead[0].node.parts), 1
        elif ahead[0].kind == "number" and ahead[1].text == "/":
            parts, length = [each.node for each in ahead[:3] if each.node], 3
        elif ahead[0].text == "frac" and "".join(ahead[n].text for n in (1, 3, 4, 6)) == "{}{}":
            parts, length = [each.node for each in ahead if each.node], 7
        else:
            return whole
        is_whole = len(parts) == 2 and all(p.kind == "number" and not p.text for p in parts)
        if not is_whole or parts[0].value >= parts[1].value:
            return whole
        self._at += length
        return Node("mixed", (whole, *parts))

    def _letter(self, token: Token) -> Node:
        letter, rest = token.text[0], token.text[1:]
        if rest:
            if token.spaced and token.text.lower() in SHORT_WORDS:
                raise UnreadableError
            self._at -= 1
            self._tokens[self._at] = replace(token, text=rest, spaced=False)
        elif self._take("_"):
            letter += "_" + self._subscript()
        return Node("constant" if letter in ("e", "i") else "name", text=letter)

    def _subscript(self) -> str:
        """Read a subscript: the `1` of `x_1`, or the `n-1` of `a_{n-1}`."""
        ahead = self._tokens[self._at : self._at + _LONGEST_SUBSCRIPT]
        if ahead[0].kind in ("number", "letters"):
            self._at += 1
            return ahead[0].text
        end = next((at for at, token in enumerate(ahead) if token.text in CLOSING), 0)
        if ahead[0].text not in OPENING or end < 2:
            raise UnreadableError
        self._at += end + 1
        return "".join(token.text for token in ahead[1:end])

    def _function(self, name: str) -> Node:
        if name == "frac":
            return self._fraction()
        if name in _ROOTS:
            index = self._bracketed("[") if self._take("[") else number(_ROOTS[name])
            return _operation("root", self._argument(), index)
        if name == "exp":
            return _operation("power", _E, self._argument())
        if name not in ("ln", "log"):
            return _operation("call", self._argument())._replace(text=name)
        base = _E if name == "ln" else number(10)
        is_base = self._tokens[self._at].kind == "number" and self._peek(1) == "("
        if self._take("_") or (is_base and name == "log"):
            base = self._signed(self._primary)
        return _operation("call", self._argument(), base)._replace(text="log")

    def _fraction(self) -> Node:
        if len(digits := self._peek()) == 2 and digits.isdecimal():  # \frac12
            self._at += 1
            return Node("quotient", tuple(number(int(digit)) for digit in digits))
        return _operation("quotient", self._signed(self._primary), self._signed(self._primary))

    def _argument(self) -> Node:
        if self._peek() in OPENING:
            return self._primary()
        return self._widened(self._signed(self._power), Way.WIDE_ROOT)

    def _bracketed(self, opening: str) -> Node:
        is_condition = opening == "{" and self._peek(1) in ("|", ":")
        if is_condition and self._tokens[self._at].kind == "letters":  # {x | x > 3}
            self._at += 2
        bars, self._bars = self._bars, 0
        inside, closing = self._list(), self._peek()
        self._bars = bars
        self._at += 1
        brackets = opening + closing
        if inside.kind == "list" and inside.text == "," and brackets in ("()", "[]", "(]", "[)"):
            return Node("brackets", inside.parts, brackets)
        if brackets not in ("()", "[]", "{}"):
            raise UnreadableError
        return inside

    def _between_bars(self) -> Node:
        self._bars += 1
        inside = self._sum()
        self._expect("|")
        self._bars -= 1
        return _operation("call", inside)._replace(text="abs")

    def _matrix(self) -> Node:
        rows: list[Node] = []
        while not rows or (self._take("row") and self._peek() != "end"):
            cells = [self._sum()]
            while self._take("and"):
                cells.append(self._sum())
            rows.append(Node("brackets", tuple(cells), "[]"))
        self._expect("end")
        return Node("matrix", tuple(rows))


def _product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else _operation("product", *factors)


def _operation(kind: Kind, *parts: Node) -> Node:
    for part in parts:
        if part.kind in STRUCTURES:
            raise UnreadableError
    return Node(kind, parts)
