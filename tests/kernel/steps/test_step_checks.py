import pytest

from hornbook_kernel.steps import STEP_TYPES

ODD_VALUES = [None, True, -1, 1e308, "", "\ud800", [], {}, [[]], [{"name": {}, "type": "list"}]]
UNLISTED_KEYS = ["outputs", "cases", "items", "tools"]


@pytest.mark.parametrize("step", STEP_TYPES.values(), ids=list(STEP_TYPES))
def test_a_setting_of_any_kind_gives_messages_and_never_raises(step):
    keys = [setting.key for level in step.manifest.levels.values() for setting in level]
    for key in keys + UNLISTED_KEYS:
        for value in ODD_VALUES:
            assert all("`" in fault for fault in step.check({key: value}))
