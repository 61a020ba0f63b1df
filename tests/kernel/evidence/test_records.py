import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.evidence.records import Learner, merged, read_record
from hornbook_kernel.values import iso_time, parse_time
from hornbook_kernel.values.time import LATEST_TIME


@given(st.integers(-62_135_596_800_000, LATEST_TIME))
def test_a_written_time_reads_back(time):
    assert parse_time(iso_time(time)) == time


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-02",
        "2026-03-02 09:00:00Z",
        "2026-W10-1T09:00:00Z",
        "2026-03-02T09:00:00+0100",
        "2026-03-02T09:00:00+24:00",
        "2026-03-02T09:00:00Z\n",
        "0001-01-01T00:00:00+01:00",
    ],
)
def test_what_only_some_parsers_take_is_no_time(text):
    assert parse_time(text) is None


def test_a_users_records_are_joined_and_nameless_ones_stay_apart():
    records = [
        {"user": "ada", "learner_group": "a", "events": [{"seq": 1}]},
        {"user": "", "turns": [{}]},
        {"user": "ada", "learner_group": "b", "events": [{"seq": 2}], "turns": [{}]},
        {},
    ]
    assert merged(map(read_record, records)) == [
        Learner("ada", "a", [{"seq": 1}, {"seq": 2}], [{}]),
        Learner(None, None, [], [{}]),
        Learner(None, None, [], []),
    ]
