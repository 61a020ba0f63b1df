"""Random expressions and templates, built from the grammar and the values that ports trip on."""

from random import Random
from typing import Final

from hornbook_kernel.expressions.functions import FUNCTIONS
from hornbook_kernel.expressions.operators import BINARY
from hornbook_kernel.values import Map

_SCOPE: Final[Map] = {
    "n": -2.5,
    "s": " Straße 😀 ",
    "xs": [3, "10", None, [1], True],
    "m": {"b": 1, "2": "two", "k": {"v": []}},
    "rows": [{"a": 2, "b": "x"}, {"a": "2"}, {"a": 0, "b": None}],
}
_ATOMS: Final = (
    *(
        "0",
        "1",
        "2",
        "7",
        "-1",
        "0.1",
        "2.5",
        "-0.5",
        "-2.5",
        "1000000000000000000000",
        "0.0000001",
    ),
    *("''", "' '", "'a'", "'A,b'", "'2'", "'0x1f'", "'1e3'", "'é'", "'length'"),
    *(
        "'\ufeffa\x85'",
        "'\ufeff2'",
        "'\ufeff'",
        "'1_0'",
        "'😀a'",
        "'İß'",
        "'inf'",
        "1.005",
        "0.125",
        "[0]",
    ),
    *("true", "false", "null", "nothing", "[]", "{}", *_SCOPE),
)
# The order of `sort` is left open for keys of mixed kinds.
_FUNCTIONS: Final = [name for name in FUNCTIONS if name != "sort"]
_OPERATORS: Final = [*BINARY, "&&", "||"]


def expression_input(rng: Random) -> Map:
    source = _sweep(rng) if rng.random() < 0.4 else _expression(rng, rng.randint(1, 4))
    written: Map = (
        {"expression": source} if rng.random() < 0.7 else {"template": f"<{{{{ {source} }}}}>"}
    )
    return written | {"scope": _SCOPE}


def _sweep(rng: Random) -> str:
    """One function or operator on many values, since a fault often shows on just one."""
    other = rng.choice(_ATOMS)
    name, operator = rng.choice(_FUNCTIONS), rng.choice(_OPERATORS)
    before, after = rng.choice(
        [
            (f"{name}(", ")"),
            (f"{name}(", ")"),
            (f"{name}(", f", {other})"),
            ("", f" {operator} {other}"),
        ]
    )
    return f"[{', '.join(before + atom + after for atom in rng.sample(_ATOMS, 20))}]"


def _expression(rng: Random, depth: int) -> str:
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(_ATOMS)
    a, b, c = (_expression(rng, depth - 1) for _ in range(3))
    call = f"{rng.choice(_FUNCTIONS)}({', '.join([a, b, c][: rng.randint(1, 3)])})"
    operation = f"{a} {rng.choice(_OPERATORS)} {b}"
    forms = [call, call, call, operation, f"({operation})", f"({operation})"]
    forms += [f"{rng.choice('!-')}{a}", f"({a} ? {b} : {c})", f"({a})[{b}]", f"[{a}, {b}]"]
    return rng.choice(
        [*forms, f"({a}).{rng.choice(['length', 'a', 'k'])}", f"({{b: {a}, '1': {b}}})"]
    )
