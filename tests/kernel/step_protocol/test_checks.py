import pytest

from hornbook_kernel.step_protocol.checks import whole_setting


@pytest.mark.parametrize(
    ("written", "read"),
    [(3.9, 3), ("7", 7), (0, 1), (1e300, 10), ("", 1), (None, 5), ("many", 5), ("Infinity", 5)],
)
def test_a_count_is_rounded_down_and_held_to_its_bounds_or_else_is_the_default(written, read):
    assert whole_setting({"n": written}, "n", 1, 10, 5) == read
