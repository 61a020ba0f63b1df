import copy
import json
import sys
from collections import OrderedDict
from pathlib import Path

import pytest

from hornbook._conformance.runner import run_conformance
from hornbook_kernel import schema_check
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats import validate

ROOT = Path(__file__).parents[3]


def refusal(document, kind=None):
    with pytest.raises(HornbookError) as caught:
        validate(document, kind)
    return caught.value


@pytest.mark.parametrize("kind", schema_check.KINDS)
def test_each_example_is_valid_with_no_warning_and_is_left_unchanged(kind):
    document = json.loads((ROOT / "schemas" / "examples" / f"{kind}.example.json").read_bytes())
    before = copy.deepcopy(document)
    report = validate(document).to_json()
    assert report == {"kind": kind, "valid": True, "errors": [], "warnings": []}
    assert document == before


@pytest.fixture
def without_jsonschema_rs(monkeypatch):
    monkeypatch.setitem(sys.modules, "jsonschema_rs", None)
    schema_check._quick_validator.cache_clear()
    yield
    schema_check._quick_validator.cache_clear()


@pytest.mark.usefixtures("without_jsonschema_rs")
@pytest.mark.parametrize(
    "folder",
    [ROOT / "conformance", "upstream/conformance", "observed"],
    ids=["ours", "upstream", "observed"],
)
def test_the_suites_pass_without_jsonschema_rs(shared, folder):
    report = run_conformance("formats", folder=shared / folder)
    assert report.ran > 40
    assert report.passed


def test_an_unknown_kind_is_refused_with_the_five_named():
    error = refusal({}, "package")
    assert error.code == "bad_request"
    assert all(kind in error.message for kind in schema_check.KINDS)


def test_data_nested_far_too_deep_is_refused():
    document = []
    for _ in range(50_000):
        document = [document]
    assert refusal(document).code == "limit_exceeded"


def test_data_that_holds_itself_is_refused():
    events = []
    events += [events, events]
    assert refusal({"events": events}).code == "limit_exceeded"


@pytest.mark.parametrize("document", [{"events": [], "tags": {"a"}}, {"events": [], 7: 0}])
def test_data_that_is_not_json_is_refused(document):
    assert refusal(document).code == "bad_request"


def test_other_mappings_and_sequences_are_read_as_objects_and_lists():
    validation = validate(OrderedDict(events=({"type": "panel.view"}, 3)))
    assert validation.kind == "learning-events"
    assert [fault.path for fault in validation.errors] == ["$.events[1]"]


def test_an_integer_too_large_for_a_double_is_an_error_not_a_crash():
    assert [fault.path for fault in validate({"goal": 10**5000}).errors] == ["$.goal"]
