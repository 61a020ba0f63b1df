import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.steps.agent.replies import AnswerText, read_reply


@given(st.text(), st.booleans(), st.integers(1, 9))
def test_an_answer_is_decoded_the_same_however_it_is_split(answer, escaped, size):
    reply = json.dumps({"final": answer, "note": "Never shown."}, ensure_ascii=escaped)
    read = AnswerText(native=False)

    assert "".join(read(reply[i : i + size]) for i in range(0, len(reply), size)) == answer


def test_nothing_is_shown_after_an_escape_that_json_lacks():
    read = AnswerText(native=False)

    assert [read('{"final": "Use \\'), read("(x"), read(" and more")] == ["Use ", "", ""]


@pytest.mark.parametrize("unit", ["{", "}", "{}", '{"tool"}', '{"', '"\\', '{"a":'])
def test_a_long_run_of_braces_is_plain_text(unit):
    reading = read_reply(Completion(unit * 50_000), native=False, has_tools=False)

    assert (reading.calls, reading.answer) == ([], unit * 50_000)
