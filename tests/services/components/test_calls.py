import json

import pytest

import hornbook
from hornbook_kernel.components.call import FIELDS
from hornbook_kernel.components.slots import SLOTS
from hornbook_kernel.schema_check.bundle import bundled_schemas, schema_id
from tests.services.components.manifests import BASE, at

RECORD = {"user": {"id": "u7"}, "events": [{"type": "app.event"}], "turns": [{"reply": "Why?"}]}


@pytest.mark.parametrize(
    ("function", "slot", "answer"),
    [
        (
            hornbook.detect,
            "detector",
            {"marks": [{"turn_index": 0, "label": "a", "evidence": "b"}]},
        ),
        (hornbook.measure, "measure", {"measures": [{"id": "turns", "value": 1}]}),
    ],
)
def test_a_record_is_sent_without_its_user(server, tmp_path, function, slot, answer):
    server.respond = lambda call: call.send(answer)
    (tmp_path / "record.json").write_text(json.dumps(RECORD))

    found = function(
        at(server.url, slot=slot, receives=["learning_events"]), tmp_path / "record.json"
    )

    assert [found] == list(answer.values())
    assert server.calls[0][1] == {
        "learning_events": {"events": RECORD["events"], "turns": RECORD["turns"]}
    }


@pytest.mark.parametrize("query", ["halves", {"teacher_text": "halves"}])
def test_lookup_takes_text_or_a_payload(server, query):
    server.respond = lambda call: call.send({"items": [{"text": "Fold paper."}]})

    items = hornbook.lookup(at(server.url, slot="context", receives=["teacher_text"]), query)

    assert items == [{"text": "Fold paper.", "attribution": BASE["cite"]}]
    assert server.calls[0][1] == {"teacher_text": "halves"}


@pytest.mark.parametrize("function", [hornbook.detect, hornbook.measure, hornbook.lookup])
def test_a_component_of_another_slot_is_not_called(server, function):
    with pytest.raises(hornbook.RunError, match="fills the slot step"):
        function(at(server.url), {})

    assert server.calls == []


def test_a_record_must_be_an_object():
    with pytest.raises(hornbook.HornbookError, match="`record` must be an object"):
        hornbook.measure(BASE, [RECORD])


def test_a_mistyped_slot_is_a_bad_request():
    with pytest.raises(hornbook.HornbookError, match="must be one of context") as raised:
        hornbook.call_component(BASE, {}, slot="steps")

    assert raised.value.code == "bad_request"


def test_a_host_can_make_the_call_itself():
    services = {"component": lambda request: {"output": request.payload}}

    answer = hornbook.call_component(BASE, {"reply": "x", "case": {}}, services=services)

    assert answer["output"] == {"reply": "x"}


def test_the_kernel_knows_every_slot_and_field_of_the_schema():
    properties = bundled_schemas()[schema_id("component")]["properties"]

    assert sorted(SLOTS) == sorted(properties["slot"]["enum"])
    assert sorted(FIELDS) == sorted(properties["receives"]["items"]["enum"])


@pytest.mark.parametrize("manifest", hornbook.list_components(), ids=lambda each: each["id"])
def test_a_built_in_manifest_is_valid_and_names_a_function_that_exists(manifest):
    assert hornbook.validate_document(manifest, "component").valid
    assert manifest["runs"]["kind"] == "core"
    assert manifest["runs"]["entry"] in hornbook.__all__
