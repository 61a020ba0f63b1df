"""No source or scope can exhaust the stack, the memory or the time."""

import pytest

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.expressions import Environment, evaluate, render_text, render_value
from hornbook_kernel.expressions.cache import CAPACITY, Cache
from hornbook_kernel.limits import EXPRESSION_DEPTH, EXPRESSION_LENGTH, NESTING, VALUE_SIZE, Work

LARGE = {
    "text": "1," * 10_000,
    "copy": "".join(["1,"] * 10_000),
    "wide": "😀" * 10_000,
    "items": [{"n": 1}] * 10_000,
    "entries": {f"k{n}": n for n in range(10_000)},
}


def environment(**names):
    return Environment(names, 0, Work())


def refused():
    return pytest.raises(HornbookError, match="limit")


def nested(value, depth):
    for _ in range(depth):
        value = [value]
    return value


def called_from(depth, function):
    return called_from(depth - 1, function) if depth else function()


def test_every_nesting_at_its_limit_at_once_fits_on_a_deep_stack():
    source = "deep + 1"
    for _ in range(EXPRESSION_DEPTH):
        source = f"0 || 1 && 1 == 1 < 1 + 1 * -slice({source}, 0, 1)[0] ? 'yes' : 'no'"
    template = nested("{{" + source + "}}", NESTING)
    env = environment(deep=nested(1, NESTING))
    assert called_from(200, lambda: render_value(template, env)) == nested("no", NESTING)


@pytest.mark.parametrize("opener", ["(", "[", "{a:", "len(", "a[", "1?", "-("])
def test_deep_nesting_is_refused(opener):
    with refused():
        called_from(200, lambda: evaluate(opener * 5000, environment()))


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("1" + "+1" * 3000, 3001),
        ("0||" * 3000 + "7", 7),
        ("-" * 3000 + "7", 7),
        ("'a'" + "[0]" * 3000, "a"),
        ("0?0:" * 3000 + "7", 7),
    ],
    ids=["sum", "or", "prefix", "index", "conditional"],
)
def test_a_long_flat_chain_works(source, value):
    assert evaluate(source, environment()) == value


def test_an_expression_may_be_as_long_as_the_limit():
    assert evaluate("7".ljust(EXPRESSION_LENGTH), environment()) == 7


def test_the_placeholders_of_a_template_share_the_length_limit():
    half = "{{" + "7".ljust(EXPRESSION_LENGTH // 2) + "}}"
    assert render_text(half + half, environment()) == "77"
    with refused():
        render_text(half + half + "{{7}}", environment())


@pytest.mark.parametrize("piece", ["{{ {}}", "{{'}}", "{{a}}"])
def test_a_template_of_endless_placeholders_is_refused(piece):
    with refused():
        render_text(piece * 200_000, environment())


@pytest.mark.parametrize("piece", ["{", "{{ ", "{{}}"])
def test_a_template_of_endless_braces_is_literal(piece):
    assert render_text(piece * 200_000, environment()) == piece * 200_000


@pytest.mark.parametrize(
    "source", ["half + half", "join([half, half])", "and_list([half, half])", "split(half, '')"]
)
def test_what_would_be_too_large_is_refused(source):
    with refused():
        evaluate(source, environment(half="a" * (VALUE_SIZE // 2)))


def test_size_counts_units_rather_than_characters():
    with refused():
        evaluate("quarter + quarter", environment(quarter="😀" * (VALUE_SIZE // 4)))


def test_a_large_value_can_be_read_and_handed_on():
    pictures = ["a" * VALUE_SIZE]
    assert render_value("{{ pictures }}", environment(pictures=pictures)) is pictures


@pytest.mark.parametrize(
    "source",
    [
        *(f"text {symbol} copy" for symbol in ("+", "*", "<", "==", "===")),
        *(f"{name}(text)" for name in ("lower", "trim", "empty", "split", "number", "slice")),
        *(f"{name}(items)" for name in ("json", "join", "reverse", "compact", "unique", "sum")),
        *(f"{name}(items, 'n')" for name in ("pluck", "count", "find", "sort", "contains")),
        *("keys(entries)", "merge(entries)", "entries[text]", "wide[0]", "wide.length", "-items"),
    ],
)
def test_a_pass_over_a_large_value_is_paid_for(source):
    env = environment(**LARGE)
    env.work.left = 10_000
    with refused():
        evaluate(f"!({source})", env)


def test_a_source_is_compiled_once():
    cache = Cache(list)
    assert cache["a"] is cache["a"]


def test_the_cache_stays_within_its_capacity():
    cache = Cache(len)
    for size in (*range(CAPACITY // 4, CAPACITY // 4 + 9), CAPACITY + 1):
        assert cache["a" * size] == size
        assert sum(map(len, cache)) <= CAPACITY
