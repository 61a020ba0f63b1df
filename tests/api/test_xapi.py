import json
import math
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook import HornbookError, to_statements
from hornbook_kernel.evidence.xapi.ids import StatementIds, canonical_json
from hornbook_kernel.values import adopt, json_text
from tests.xapi_record import HOME, full_record

TEXTS = st.text(st.characters(exclude_categories=()) | st.sampled_from("a9～😀"), max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)


def in_utf16_order(value):
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be", "surrogatepass"))
        return {key: in_utf16_order(value[key]) for key in keys}
    return list(map(in_utf16_order, value)) if isinstance(value, list) else value


@given(VALUES)
def test_an_id_is_the_uuid_of_canonical_json_whichever_encoder_wrote_it(data):
    source = adopt({"event": data})
    name = json_text(in_utf16_order([HOME, source]))
    namespace = uuid.uuid5(uuid.NAMESPACE_URL, "https://developers.viablelab.org/xapi")

    assert canonical_json([HOME, source]) == name
    assert StatementIds([HOME]).of(source) == str(uuid.uuid5(namespace, name))


@given(VALUES)
def test_any_value_in_any_field_gives_statements_that_are_strict_json_in_utf8(value):
    record = full_record() | {"activity": value, "session": value}
    for event in record["events"]:
        event |= {"panel": value, "item": value, "at": value, "seq": value}
        event["data"] = dict.fromkeys(event["data"], value)
    record["turns"] = [dict.fromkeys(record["turns"][0], value)]
    made = to_statements(record, home_page=HOME, include_text=True)

    assert b":null" not in json.dumps(
        made, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    ).encode("utf-8")


def test_a_path_gives_what_its_data_gives(tmp_path):
    (tmp_path / "wren.json").write_text(json.dumps(full_record()), encoding="utf-16")

    made = to_statements(tmp_path / "wren.json", home_page=HOME)
    assert made == to_statements(full_record(), home_page=HOME)
    assert len(made) == 22


def test_a_refusal_names_the_file(tmp_path):
    (tmp_path / "wren.json").write_text('{"events": []}')
    with pytest.raises(HornbookError, match=r"wren\.json: .*`user`"):
        to_statements(str(tmp_path / "wren.json"), home_page=HOME)


def test_changing_one_statement_changes_no_other():
    first, second, *_ = to_statements(full_record(), home_page=HOME)
    before = json.dumps(second)
    first["actor"]["account"].clear()
    first["context"]["contextActivities"]["parent"][0].clear()

    assert json.dumps(second) == before


def test_a_number_that_json_cannot_hold_is_left_out():
    event = {"type": "app.event", "data": {"score": math.inf, "n": math.nan}}
    [statement] = to_statements({"user": "wren", "events": [event]}, home_page=HOME)

    assert "result" not in statement


def test_only_true_sends_text():
    with pytest.raises(HornbookError, match="true or false"):
        to_statements(full_record(), home_page=HOME, include_text="false")
