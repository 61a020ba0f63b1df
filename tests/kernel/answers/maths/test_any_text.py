"""Whatever a learner types is read or refused, and never raises."""

from hypothesis import given, settings
from hypothesis import strategies as st

from hornbook_kernel.answers.maths import Verdict, compare, find_spans, parse

PIECES = [
    *[
        "0",
        "1",
        "2",
        "10",
        "999",
        "0.5",
        "1,250",
        "½",
        "²",
        "₁",
        "x",
        "y",
        "m",
        "e",
        "i",
        "pi",
        "inf",
        "xy",
        "a",
        "f(x)",
        "cm",
        "%",
        "$",
        "$$",
        "°",
        "?",
        "!",
        "_",
        ":",
        ";",
        ",",
        ".",
        "...",
    ],
    *[
        "+",
        "-",
        "*",
        "/",
        "^",
        "±",
        "=",
        "<",
        ">=",
        "!=",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "|",
        "U",
        "and",
        "or",
        "sqrt",
        "∛",
        "log",
        "ln",
        "sin",
        "abs",
        "∅",
        "ℝ",
        "1e3",
    ],
    *[
        r"\frac",
        r"\sqrt",
        r"\left(",
        r"\right)",
        r"\text{",
        r"\\",
        r"&",
        r"\begin{bmatrix}",
        r"\end{bmatrix}",
        r"\overline{3}",
    ],
    " ",
    "\n",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)
values = st.recursive(
    st.sampled_from(
        [
            "0",
            "1",
            "-2",
            "0.5",
            "3/4",
            "x",
            "y",
            "i",
            "pi",
            "inf",
            "5cm",
            "20%",
            "$3",
            "?",
            "∅",
            "ℝ",
        ]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}+{}",
                "{}-{}",
                "({})({})",
                "({})/({})",
                "({})^({})",
                "{}={}",
                "{}<{}",
                "{}±{}",
                "({},{})",
                "[{},{})",
                "{};{}",
                "{}:{}",
                "{}∪{}",
                "sqrt[{}]({})",
                "log_({})({})",
                "|{}|{}!",
                "[[{}],[{}]]",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)
requests = st.sampled_from(["", "Simplify", "Factor", "Solve", "Round the ratio in standard form"])


@settings(max_examples=500, deadline=None)
@given(texts | values, st.none() | values.map(parse))
def test_spans_are_in_order_and_do_not_overlap(text, key):
    places = [place for span in find_spans(text, key=key) for place in span[:2]]
    assert places == sorted(places)
    assert all(0 <= place <= len(text) for place in places)


@settings(max_examples=1000, deadline=None)
@given(values | texts, values | texts, requests, values)
def test_any_two_readable_texts_get_a_verdict(one, other, request, shown):
    key, response = parse(one), parse(other)
    if key and response:
        found = compare(key, response, f"{request} {shown}")
        assert found.advice or found.verdict is not Verdict.UNFINISHED
        assert compare(key, parse(f" {one} ", letters=key.letters)).verdict is Verdict.SAME
