"""Generated expressions, with SymPy as the oracle of what is equal (MATH-13 to MATH-15)."""

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hornbook_kernel.answers.maths import Verdict, compare, find_spans, parse

EQUAL = (Verdict.SAME, Verdict.UNFINISHED)
X, Y = sympy.symbols("x y", real=True)

numbers = st.builds(sympy.Rational, st.integers(-12, 12), st.integers(1, 6))
surds = st.one_of(numbers, st.integers(2, 50).map(sympy.sqrt), st.just(sympy.pi), st.just(sympy.I))


def built_from(leaves):
    def combined(parts):
        return st.one_of(
            st.builds(lambda a, b: a + b, parts, parts),
            st.builds(lambda a, b: a * b, parts, parts),
            st.builds(lambda a, b: a / b if sympy.cancel(b) != 0 else a, parts, parts),
            st.builds(lambda a, n: a**n, parts, st.integers(2, 3)),
        )

    return st.recursive(leaves, combined, max_leaves=6)


expressions = built_from(st.one_of(numbers, st.just(X), st.just(Y))) | built_from(surds)
rewritings = st.sampled_from([sympy.expand, sympy.factor, sympy.together, sympy.radsimp])


def typed(expression):
    return str(expression).replace("**", "^").replace("I", "i")


def verdict(key, response):
    texts = f"$${sympy.latex(key)}$$", typed(response)
    assume(max(map(len, texts)) < 200)
    return compare(parse(texts[0]), parse(texts[1], letters=frozenset("xy")), "x + y").verdict


@settings(max_examples=150, deadline=None)
@given(expressions, rewritings)
def test_what_sympy_rewrites_is_still_equal(expression, rewrite):
    assert verdict(expression, rewrite(expression)) in EQUAL


@settings(max_examples=150, deadline=None)
@given(expressions, expressions)
def test_what_sympy_tells_apart_is_different(expression, change):
    assume(sympy.simplify(change) != 0)
    assert verdict(expression, sympy.expand(expression + change)) is Verdict.DIFFERENT


@settings(max_examples=100, deadline=None)
@given(expressions)
def test_an_expression_in_a_sentence_is_one_span(expression):
    text = typed(expression)
    assume(len(text) < 200 and text not in ("i", "y"))
    sentence = f"I think that it is {text}, but I am not sure."
    spans = find_spans(sentence, key=parse(text))
    assert [sentence[span.start : span.end] for span in spans] == [text]


bounds = st.tuples(st.integers(-4, 4), st.integers(1, 4), st.booleans(), st.booleans())
unions = st.lists(bounds, min_size=1, max_size=3)


@settings(max_examples=150, deadline=None)
@given(unions, unions)
def test_intervals_and_inequalities_are_the_sets_that_sympy_makes(one, other):
    def as_set(parts):
        return sympy.Union(*(sympy.Interval(a, a + width, *ends) for a, width, *ends in parts))

    key = " U ".join(f"{'[('[lo]}{a}, {a + width}{'])'[hi]}" for a, width, lo, hi in one)
    response = " or ".join(f"{a} {'≤<'[lo]} x {'≤<'[hi]} {a + w}" for a, w, lo, hi in other)
    expected = Verdict.SAME if as_set(one) == as_set(other) else Verdict.DIFFERENT
    assert compare(parse(key), parse(response)).verdict is expected
