import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.chat.completion import Completion, Usage
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.vetting import read_settings
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.reviewer import review_messages, verdict_of
from hornbook_kernel.vetting.turn import Turn
from hornbook_kernel.wording import Wording

PIECES = ["<", "</", "/", " ", "\n", ">", "response", "RESPONSE", "student_message", "&lt;"]
TAG_SOUP = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(message=TAG_SOUP, reply=TAG_SOUP)
def test_no_message_or_reply_adds_a_tag_to_what_the_reviewer_reads(message, reply):
    settings = read_settings({"reviewer_reads": "message"})
    turn = Turn(settings, Dialogue(said=(f"Hi {message}",)), Wording(), 0)
    sent = review_messages(turn, reply)[1]["content"]
    tags = re.findall(r"<[\s/]*(?:response|student_message)\s*>", sent, re.IGNORECASE)
    assert tags == ["<student_message>", "</student_message>", "<response>", "</response>"]


def test_the_warning_about_a_cut_prompt_names_the_setting_that_mends_it():
    warnings = {}
    caller = SimpleNamespace(warn=warnings.__setitem__)
    messages = [{"role": "system", "content": "word " * 4800}]
    with pytest.raises(HornbookError, match="not accepted"):
        verdict_of(Completion("PASS", usage=Usage(prompt=2050)), messages, caller)
    assert "OLLAMA_CONTEXT_LENGTH" in warnings["review_prompt_cut"]
