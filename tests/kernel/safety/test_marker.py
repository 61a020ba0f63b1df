"""The marker, cut at every place that a stream could cut it."""

from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.calls import read_call
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.gateway.relaying import RelayedStream
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.safety import read_marker
from tests.endpoint import chunk
from tests.graphs import TUTOR

SPELLINGS = [
    *("[REQUIRES_ATTENTION]", "**[requires attention]**", "REQUIRES_ATTENTION:"),
    *("requires_attention:", "**REQUIRES ATTENTION:**"),
]
texts = st.lists(st.sampled_from([*SPELLINGS, " ", "Hi. ", "\n", "[1] ", "Rome "]), max_size=6)


@st.composite
def pieces(draw):
    text = "".join(draw(texts))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)))))
    return [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def shows_marker(text):
    return "require" in text.lower() or "attention" in text.lower()


@given(st.lists(st.sampled_from([*SPELLINGS, "[REQUIRES_", "ATTENTION]", "a", " "])))
def test_no_marker_is_left_in_a_text_that_has_been_read(parts):
    assert not read_marker(read_marker("".join(parts)).text).found


@given(pieces())
def test_no_piece_of_a_runs_reply_shows_a_marker(sent):
    machine = Machine({"document": TUTOR, "input": "Hello", "stream": True}, 0)
    for piece in sent:
        machine.delta(1, piece)
    machine.answer(1, "".join(sent), 0)

    assert not shows_marker("".join(getattr(e, "text", "") for e in machine.take_events()))


@given(pieces())
def test_a_relayed_stream_loses_its_markers_and_nothing_else(sent):
    body = {"messages": [{"role": "user", "content": "Hello"}]}
    stream = RelayedStream(read_call(body, Activity(), None, Policy()))
    passed = [stream.feed(each) for each in (*map(chunk, sent), chunk(None, "stop"))]
    delivery, _ = stream.finish()
    chunks = [*filter(None, passed), *stream.closing(delivery, {})]
    shown = "".join(each["choices"][0]["delta"].get("content", "") for each in chunks)

    whole = read_marker("".join(sent))
    assert not shows_marker(shown)
    assert (delivery.outcome == "attention") == whole.at_start
    assert whole.found or shown == whole.text
    assert whole.at_start or shown.count("Rome") == whole.text.count("Rome")
