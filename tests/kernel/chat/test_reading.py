"""What the `chat` suite cannot show: properties, and the class of an error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.operations.chat import perform
from hornbook_kernel.values import Fields

FRAGMENTS = ["<think>", "</think>", "<", "</", "think>", " ", "\n", "a", "\ud83d", "\ude00"]
KEYS = ["choices", "message", "delta", "content", "error", "tool_calls", "function", "usage"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["", "a", "error"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(st.lists(st.sampled_from(FRAGMENTS)).map("".join), st.integers(1, 9))
def test_what_a_stream_shows_is_its_content_however_it_is_split(text, size):
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    result = perform(Fields({"chunks": chunks}))
    assert "".join(result["pieces"]) == result["content"] == read_answer(text).content


@given(JUNK)
def test_junk_in_a_message_never_breaks_the_reading(junk):
    message = {"content": junk, "tool_calls": [junk, {"id": junk, "index": junk, "function": junk}]}
    body = {"choices": [{"message": message, "delta": message, "finish_reason": "stop"}]}
    whole, streamed = (perform(Fields(each)) for each in ({"answer": body}, {"chunks": [body]}))
    assert whole["content"] == streamed["content"]


@pytest.mark.parametrize(
    ("category", "filtered", "is_distress"),
    [("self_harm", True, True), ("self_harm", False, False), ("violence", True, False)],
)
def test_only_a_block_for_self_harm_is_distress(category, filtered, is_distress):
    found = {category: {"filtered": filtered}}
    prompt = {"error": {"code": "content_filter", "innererror": {"content_filter_result": found}}}
    reply = {"choices": [{"finish_reason": "content_filter", "content_filter_results": found}]}
    for answer in (prompt, reply):
        with pytest.raises(HornbookError) as raised:
            read_answer(answer)
        assert (raised.value.code, raised.value.status) == ("model_reply_blocked", 422)
        assert isinstance(raised.value, DistressError) is is_distress
