import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.teaching import teaching_warnings
from hornbook_kernel.teaching.resolving import attach, resolve
from hornbook_kernel.teaching.settings import FIELDS
from hornbook_kernel.values import seal
from hornbook_kernel.wording import Wording

HINT = resolve({"help": "hint"}, None, Wording())

KEYS = st.sampled_from([*FIELDS, "sec_a", "note", "id", "text", "when", "writing", "words", "how"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["hint", "off", "", 50]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_a_goal_survives_any_other_settings_and_the_rest_is_only_warned_of(others):
    settings = others | {"goal": "Read a map.", "colour": "red"}
    assert "Read a map." in resolve(settings, "sec_a", Wording()).text
    assert ".colour" in dict(teaching_warnings(settings))


def test_attaching_keeps_a_sealed_answer_key_sealed():
    attached = attach(seal({"answer_key": "56"}), HINT)
    assert "answer_key" not in attached
    assert attached.hidden == {"answer_key": "56"}


def test_a_context_that_cannot_hold_the_settings_is_refused_rather_than_lost():
    with pytest.raises(HornbookError, match="must be an object, not a list"):
        attach(["chapter 4"], HINT)
