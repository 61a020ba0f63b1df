import json
from types import MappingProxyType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook import HornbookError, measure_learner


def test_data_any_mapping_and_a_path_give_the_same(tmp_path):
    record = {"turns": [{"message": "one half"}]}
    (file := tmp_path / "ada.json").write_text(json.dumps(record), encoding="utf-16")

    assert measure_learner(record)["metrics"]["words_per_message"] == 2
    for other in (file, str(file), MappingProxyType(record)):
        assert measure_learner(other) == measure_learner(record)


def test_a_malformed_record_names_its_file_and_path(tmp_path):
    (file := tmp_path / "ada.json").write_text('{"events": [{}, 3]}')
    with pytest.raises(HornbookError, match=r"ada\.json: .*`events\[1\]` must be an obj") as caught:
        measure_learner(file)
    assert (caught.value.code, caught.value.status) == ("invalid_record", 400)


ODD = st.sampled_from(
    [None, True, 0, 2, -1.5, 5e-324, 1.7e308, 10**308, 10**400, float("nan"), "", "\ud800", [], {}]
)


def odd(keys, **usual):
    return st.fixed_dictionaries(dict.fromkeys(keys.split(), ODD) | usual)


def usually(*values):
    return st.sampled_from(values) | ODD


TIME = usually("2026-03-02T09:00:00Z")
EVENT = odd(
    "seq panel",
    at=TIME,
    type=usually("questions.answer", "panel.view", "writing.start", "writing.progress"),
    data=odd("correct skill keys pasted chars visible_ms p_bursts", field=usually("draft")),
)
TURN = odd(
    "message words turn_index conversation_id first_output_ms assessment",
    started_at=TIME,
    signals=odd("think_ms keys deleted pasted active_2m_ms", source=usually("typed")),
)


@given(st.lists(EVENT, max_size=4), st.lists(TURN, max_size=4))
def test_whatever_the_entries_hold_the_result_is_strict_json(events, turns):
    measures = measure_learner({"events": events, "turns": turns})
    assert json.loads(json.dumps(measures, allow_nan=False))["metrics"]["turns"] == len(turns)
