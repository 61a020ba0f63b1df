import math
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from hornbook_kernel.schema_check import KINDS, Fault, check_schema
from hornbook_kernel.schema_check.bundle import bundled_schemas, schema_id


def package(**fields):
    return {"format": "viable.course-package", "version": 1} | fields


@pytest.mark.parametrize("kind", KINDS)
def test_each_schema_is_well_formed_under_its_id(kind):
    schema = bundled_schemas()[schema_id(kind)]
    Draft202012Validator.check_schema(schema)
    assert schema["$id"] == schema_id(kind)


@pytest.mark.parametrize(
    ("document", "path", "words"),
    [
        ({"help": "hints"}, "$.help", "`hint` is meant"),
        ({"sections": {"sec_a": {"help": "hints"}}}, "$.sections.sec_a.help", "`hint` is meant"),
        ({"goal": 3}, "$.goal", "Must be text or null, not 3."),
        ({"goal": "a" * 1001}, "$.goal", "1,000 characters"),
        ({"gaol": ""}, "$.gaol", "`goal`"),
        ({"guidance": [{}]}, "$.guidance[0]", "Needs `text`."),
        ({"standard": 3}, "$.standard", "Must be null or an object"),
        ({"ladder": {"hint_after": 9}}, "$.ladder", "At `hint_after`: Must be at most 5."),
    ],
)
def test_a_message_says_what_is_wanted(document, path, words):
    [fault] = check_schema("teaching", document)
    assert fault.path == path
    assert words in fault.message


def test_an_empty_package_is_told_of_all_three_ways_to_fill_it():
    [fault] = check_schema("course-package", package())
    assert all(key in fault.message for key in ("`course`", "`agents`", "`knowledge_bases`"))


def test_a_value_of_the_wrong_type_is_told_only_that():
    faults = check_schema("course-package", package(course={"title": "a"}, files=[7]))
    assert faults == [Fault("$.files[0]", "Must be an object, not 7.")]


def test_faults_come_in_the_order_of_the_document():
    faults = check_schema("teaching", {"role": 1, "zeal": 1, "goal": 1})
    assert [fault.path for fault in faults] == ["$.role", "$.zeal", "$.goal"]


@pytest.mark.parametrize("large", ["x\n" * 50_000, ["x"] * 50_000, {"x" * 50_000: 1}], ids=type)
@pytest.mark.parametrize("key", ["help", "turn_brief", "ladder"])
def test_a_message_never_holds_a_large_value(key, large):
    [fault] = check_schema("teaching", {key: large})
    assert len(fault.message) < 300
    assert "\n" not in fault.message


@pytest.mark.parametrize("number", [math.inf, -math.inf, math.nan])
def test_a_number_out_of_range_is_neither_a_number_nor_null(number):
    event = {"type": "embed.event", "data": {"score": number}}
    [fault] = check_schema("learning-events", {"events": [event]})
    assert fault.path == "$.events[0].data.score"
    assert [fault.path for fault in check_schema("teaching", {"help": number})] == ["$.help"]


def test_half_a_surrogate_pair_is_one_character():
    assert check_schema("teaching", {"goal": "\ud800" * 1000}) == []
    assert check_schema("teaching", {"goal": "\ud800" * 1001}) != []
    assert [fault.path for fault in check_schema("teaching", {"\ud800": 1})] == ["$.\ud800"]


def test_a_very_large_number_of_faults_is_reported():
    faults = check_schema("teaching", {f"key{n}": 0 for n in range(160_000)})
    assert len(faults) == 160_000


def test_a_valid_document_does_not_load_jsonschema():
    program = (
        "import sys; from hornbook_kernel.formats import validate; "
        "assert 'jsonschema_rs' not in sys.modules; "
        "assert validate({'events': []}).valid; assert 'jsonschema' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
