"""The keywords of `create_app`."""

from typing import get_type_hints

import pytest

from hornbook.server import create_app
from hornbook.server.mode import TRY_OUT
from hornbook.server.settings import Keywords, Settings


def test_the_keywords_are_typed_as_the_settings_are():
    assert get_type_hints(Keywords) == get_type_hints(Settings)


@pytest.mark.parametrize(("name", "value"), [("trying", True), ("mode", TRY_OUT)])
def test_a_host_cannot_ask_for_a_try_out(agents, name, value):
    with pytest.raises(TypeError, match=name):
        create_app([agents], **{name: value})
