import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.steps.guardrail_pii import redact

EMAIL_IN_THE_SPEC = r"[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}"


@given(st.lists(st.sampled_from(["a", "org", ".org", "@", "@b", ".", "_", "-", " ", "é"])))
def test_the_linear_pattern_finds_the_addresses_that_the_spec_does(pieces):
    text = "".join(pieces)

    assert redact(text)[0] == re.sub(EMAIL_IN_THE_SPEC, "[email address]", text)


@pytest.mark.parametrize(
    ("start", "unit"), [("", "a"), ("", "a@"), ("a@", "a."), ("a@", "."), ("+", "1"), ("", "(1 ")]
)
def test_an_address_is_found_after_a_long_run_of_near_misses(start, unit):
    hostile = start + unit * 100_000

    assert redact(f"{hostile} sam@example.org") == (f"{hostile} [email address]", ["email address"])
