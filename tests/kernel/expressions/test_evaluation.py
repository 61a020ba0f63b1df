"""What the conformance cases cannot show: messages, identity, and what graph checks use."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.expressions import (
    Environment,
    evaluate,
    lone_placeholder,
    placeholders,
    render_text,
    render_value,
    syntax_fault,
)
from hornbook_kernel.expressions.functions import FUNCTIONS
from hornbook_kernel.limits import Work
from hornbook_kernel.operations.expressions import perform
from hornbook_kernel.values import Fields, seal

KEY = "the-secret"

atoms = st.sampled_from(
    ["context", "input", "u", "null", "true", "-1.5", "1/0", "0/0", "''", "'😀'", "'answer_key'"]
)


def larger(inner):
    arguments = st.lists(inner, max_size=4).map(", ".join)
    operators = st.sampled_from(["+", "-", "*", "/", "%", "<", "==", "===", "&&", "||"])
    return st.one_of(
        st.builds("{}({})".format, st.sampled_from(sorted(FUNCTIONS)), arguments),
        st.builds("({} {} {})".format, inner, operators, inner),
        st.builds("({})[({})]".format, inner, inner),
        st.builds("[{}]".format, arguments),
        st.builds("{{a: {}}}".format, inner),
    )


def environment(**names):
    return Environment(names, 0, Work())


def error_code(entry):
    try:
        perform(Fields(entry))
    except HornbookError as error:
        return error.code
    return None


@given(st.recursive(atoms, larger, max_leaves=8))
def test_an_expression_that_does_not_name_the_key_cannot_depend_on_it(source):
    def rendered(context):
        env = environment(context=seal(context), input="answer_key")
        return render_text("{{ " + source + " }}", env)

    assert rendered({"q": 1, "answer_key": KEY}) == rendered({"q": 1})


def test_a_variable_that_holds_the_context_keeps_the_seal():
    held = render_value({"c": "{{context}}"}, environment(context=seal({"answer_key": KEY})))
    text = render_text("{{ vars }} {{ vars.c.answer_key }}", environment(vars=held))
    assert text == '{"c":{}} ' + KEY


def test_a_lone_placeholder_gives_the_same_list():
    items = [1]
    assert render_value("{{ xs }}", environment(xs=items)) is items


def test_a_cached_literal_gives_a_new_list_each_time():
    assert evaluate("[]", environment()) is not evaluate("[]", environment())


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1 +", "Expected a value but found the end, at character 4 of `1 +`."),
        ("a = 1", "`=` is not an operator (write `==`), at character 3 of `a = 1`."),
        ("1 + abs(2)", "There is no function of this name, at character 5 of `1 + abs(2)`."),
        ("[a b]", "Expected `,` or `]` but found a name, at character 4 of `[a b]`."),
        ("if()", None),
        ("", None),
    ],
)
def test_a_syntax_fault_says_what_and_where(source, message):
    assert syntax_fault(source) == message


def test_a_syntax_fault_quotes_only_the_source_near_it():
    assert len(syntax_fault("1 + " * 1000 + "#" + " + 1" * 1000)) < 200


@given(st.text("a1.'\"\\{}[]()?:,!-=& \n", max_size=12))
def test_any_source_gives_a_result_or_an_expression_error(source):
    assert error_code({"expression": source}) in (None, "agent_expression_error")
    assert error_code({"template": "{{" + source + "}}"}) in (None, "agent_expression_error")


@pytest.mark.parametrize("entry", [{}, {"expression": "1", "template": "a"}])
def test_the_operation_takes_exactly_one_source(entry):
    assert error_code(entry) == "bad_request"


def test_placeholders_are_listed_without_being_parsed():
    assert placeholders("{{ a }} {{ }} {{ 1 + }} {{ it's }} {{b}}") == ("a", "1 +", "it's", "b")


@pytest.mark.parametrize(
    ("template", "source"),
    [(" {{ a.b }}\n", "a.b"), ("{{a}}{{b}}", None), ("{{a}}}", None), ("{{ }}", None), ("", None)],
)
def test_a_placeholder_is_lone_when_only_white_space_is_around_it(template, source):
    assert lone_placeholder(template) == source
