"""What values do for Python callers. Their meaning in expressions is in the conformance cases."""

import enum
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel import values
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import DOCUMENT_BYTES, NESTING
from hornbook_kernel.values import MISSING, Fields

texts = st.text(st.sampled_from('a"\\\n\x00é分😀\U00010000\U0010ffff'))
documents = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner) | st.dictionaries(texts, inner),
    max_leaves=10,
)


def refusal(function, *arguments):
    with pytest.raises(HornbookError) as caught:
        function(*arguments)
    return caught.value


@given(documents)
def test_json_text_reads_back_as_the_same_value(document):
    assert values.parse_json(values.json_text(document)) == document


@given(st.floats(allow_nan=False))
def test_a_printed_number_reads_back_as_itself(number):
    assert values.to_number(values.number_text(number)) == number


@given(texts)
def test_units_are_those_of_utf_16(text):
    units = values.to_units(text)
    assert units.encode("utf-16-le", "surrogatepass") == text.encode("utf-16-le")
    assert len(units) == values.length(text) == len(text.encode("utf-16-le")) // 2
    assert values.from_units(units) == text


@pytest.mark.parametrize(("most", "kept"), [(0, ""), (2, "a"), (3, "a😀"), (9, "a😀b")])
def test_a_cut_never_splits_a_character(most, kept):
    assert values.cut("a😀b", most) == kept


def test_json_text_escapes_only_lone_surrogates_beyond_ascii():
    assert values.json_text("é\ud83d😀") == '"é\\ud83d😀"'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    assert values.parse_json('{"a": "é"}\r\n'.encode(encoding)) == {"a": "é"}


@pytest.mark.parametrize("text", ["", "{", "NaN", "[Infinity]", "[1,]", b'"\xff"'])
def test_what_is_not_json_is_refused(text):
    assert refusal(values.parse_json, text).code == "invalid_json"


def test_whole_numbers_are_read_as_doubles():
    assert values.parse_json(f"[9007199254740993, {'9' * 5000}]") == [2**53, math.inf]
    assert math.copysign(1, values.parse_json("-0")) == -1


def test_a_document_may_nest_to_the_limit():
    text = "[" * NESTING + "]" * NESTING
    assert values.json_text(values.parse_json(text)) == text


@pytest.mark.parametrize("depth", [NESTING + 1, 100_000])
def test_a_document_nested_past_the_limit_is_refused(depth):
    assert refusal(values.parse_json, "[" * depth + "]" * depth).code == "limit_exceeded"


def test_a_document_past_the_size_limit_is_refused():
    assert refusal(values.parse_json, bytes(DOCUMENT_BYTES + 1)).code == "limit_exceeded"


def test_a_hosts_data_is_adopted_as_plain_values_in_key_order():
    level = enum.StrEnum("Level", ["hint"]).hint
    adopted = values.adopt({"b": (level, 2**53 + 1), "1": None})
    assert list(adopted.items()) == [("1", None), ("b", ["hint", 2**53])]
    assert type(adopted["b"][0]) is str


@pytest.mark.parametrize("data", [{1: "a"}, {"a"}, b"a"])
def test_data_that_is_not_json_is_not_adopted(data):
    assert refusal(values.adopt, data).code == "bad_request"


def test_data_that_holds_itself_is_not_adopted():
    loop = []
    loop.append(loop)
    assert refusal(values.adopt, loop).code == "limit_exceeded"


def test_export_gives_plain_json_without_the_answer_key():
    context = values.seal({"answer_key": "6", "gone": MISSING, "xs": [MISSING, math.nan, 2.0]})
    assert json.dumps(values.export(context)) == '{"xs": [null, null, 2]}'


def test_size_counts_each_value_text_and_key():
    assert values.size_of({"ab": ["c"]}) == 51


def test_a_value_that_doubles_at_each_level_is_refused_without_being_walked():
    value = []
    for _ in range(90):
        value = [value, value]
    assert "larger" in refusal(values.size_of, value, 10_000).message


def test_a_field_of_the_wrong_kind_is_named():
    error = refusal(Fields({"turn": {"text": 1}}).inner("turn").text, "text")
    assert error.code == "bad_request"
    assert "`input.turn.text`" in error.message


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([2.0, -0.0, 0.5], "[2,0,0.5]"),
        ({"a": 1e21, "b": 1e16}, '{"a":1e+21,"b":10000000000000000}'),
        ([1e-5, 1e-7, 1e-10], "[0.00001,1e-7,1e-10]"),
        ([math.nan, math.inf], "[null,null]"),
        ({"a": MISSING, "b": [MISSING]}, '{"b":[null]}'),
        (["2.0, e+ e-0", "é\ud800"], '["2.0, e+ e-0","é\\ud800"]'),
    ],
)
def test_json_text_is_the_same_where_pythons_encoder_would_differ(value, text):
    assert values.json_text(value) == text
