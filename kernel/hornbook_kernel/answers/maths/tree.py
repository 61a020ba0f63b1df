"""The tree that mathematics is read into, and its shape (MATH-6, MATH-12)."""

from fractions import Fraction
from typing import Final, Literal, NamedTuple

from hornbook_kernel.answers.maths.units import Unit

Kind = Literal[
    "number",  # `value`; `text` has a "." for each decimal place, or is "…" when they repeat
    "mixed",  # whole, top, bottom
    "name",  # `text` is a variable, or a label such as "f(x)"
    "constant",  # `text` is one of π e i ∞ ∅ ℝ
    "sum",
    "minus",
    "either_sign",  # ±
    "product",
    "quotient",
    "power",
    "root",  # radicand, index
    "call",  # `text` is the function; a logarithm's second part is its base
    "measure",  # an amount of `unit`; `text` is the unit as written
    "relation",  # `text` has one sign for each gap between the parts
    "brackets",  # a pair or an interval; `text` is the two brackets
    "union",
    "ratio",
    "list",  # `text` is "or", "and" or ","
    "matrix",  # rows, each of them brackets
]

STRUCTURES: Final = frozenset({"relation", "brackets", "union", "ratio", "list", "matrix"})
"""The kinds that have no value, so nothing can be added to them."""
REVERSED: Final = str.maketrans("<>≤≥", "><≥≤")
BLANK: Final = "?"


class Node(NamedTuple):
    kind: Kind
    parts: tuple["Node", ...] = ()
    text: str = ""
    value: Fraction = Fraction(0)
    unit: Unit | None = None


class Factors(NamedTuple):
    """A term taken apart: what it multiplies, what it divides by, and its minus signs."""

    top: list[Node]
    bottom: list[Node]
    minuses: int


def number(value: int) -> Node:
    return Node("number", value=Fraction(value))


def negated(node: Node) -> Node:
    return Node("minus", (node,))


def walk(node: Node) -> list[Node]:
    """The node and all that it holds."""
    nodes = [node]
    for each in nodes:
        nodes += each.parts
    return nodes


def names_in(node: Node) -> frozenset[str]:
    return frozenset([each.text for each in walk(node) if each.kind == "name"])


def holds(node: Node, kind: Kind, text: str | None = None) -> bool:
    return any(each.kind == kind and text in (None, each.text) for each in walk(node))


def replaced(node: Node, values: dict[str, Node]) -> Node:
    """The tree with these values in place of the names."""
    if node.kind == "name":
        return values.get(node.text, node)
    return node._replace(parts=tuple(replaced(part, values) for part in node.parts))


def factors_of(term: Node) -> Factors:
    top: list[Node] = []
    bottom: list[Node] = []
    minuses, waiting = 0, [(term, top)]
    while waiting:
        node, side = waiting.pop()
        if node.kind in ("minus", "product"):
            minuses += node.kind == "minus"
            waiting += [(part, side) for part in node.parts]
        elif node.kind == "quotient" and side is top:
            waiting += [(node.parts[0], top), (node.parts[1], bottom)]
        else:
            side.append(node)
    return Factors(top, bottom, minuses)


def is_equation(node: Node) -> bool:
    return node.kind == "relation" and not node.text.strip("=")


def solved(node: Node) -> tuple[str, Node] | None:
    """The name and the value of `x = 2` or `2 = x`."""
    if node.kind == "relation" and node.text == "=":
        for name, value in (node.parts, node.parts[::-1]):
            if name.kind == "name" and name.text not in names_in(value):
                return name.text, value
    return None


def members_of(node: Node) -> list[Node]:
    """What a list holds, with both values of each `±`."""
    members = []
    for member in node.parts if node.kind == "list" else (node,):
        if member.kind == "list":
            members += members_of(member)
        elif holds(member, "either_sign"):
            members += [_with_sign(member, is_plus=False), _with_sign(member, is_plus=True)]
        else:
            members.append(member)
    return members


def _with_sign(node: Node, *, is_plus: bool) -> Node:
    parts = tuple(_with_sign(part, is_plus=is_plus) for part in node.parts)
    if node.kind == "either_sign":
        return parts[0] if is_plus else negated(parts[0])
    return node._replace(parts=parts)


def shape(node: Node) -> str:
    """A text that two trees share when they differ only in order and in needless brackets."""
    kind = node.kind
    if kind == "number":
        return str(node.value)
    if kind in ("minus", "product", "quotient"):
        top, bottom, minuses = factors_of(node)
        above, below = ("*".join(sorted(map(shape, side))) for side in (top, bottom))
        return f"({'-' * minuses}{above}/{below})"
    parts = [shape(part) for part in node.parts]
    if kind == "relation":
        backward = node.text[::-1].translate(REVERSED)
        return min(f"{node.text}({' '.join(parts)})", f"{backward}({' '.join(parts[::-1])})")
    if kind in ("sum", "union"):
        parts.sort()
    return f"{kind}{node.unit or node.text}({' '.join(parts)})"
