"""A stored picture memory is checked when it is read. No case can expect `bad_request`."""

import pytest

import hornbook
from tests.graphs import graph, step


@pytest.mark.parametrize(
    ("pictures", "place"),
    [
        ([], "pictures"),
        ({"turn": -1}, "pictures.turn"),
        ({"current": [{"number": "one"}]}, "pictures.current[0].number"),
        ({"current": [{"number": 1, "source": []}]}, "pictures.current[0].source"),
        ({"history": [{"url": 7}]}, "pictures.history[0].url"),
    ],
)
def test_a_damaged_memory_is_refused_and_the_place_named(pictures, place):
    conversation = {"format": "hornbook.conversation", "version": 1, "pictures": pictures}
    with pytest.raises(hornbook.HornbookError) as raised:
        hornbook.run_agent(graph(step("reply", "output")), conversation=conversation)

    assert raised.value.code == "bad_request"
    assert f"{place}`" in raised.value.message
