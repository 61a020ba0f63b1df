"""The schemas of the suite file and the protocol, against the real thing."""

import json
from dataclasses import fields
from functools import cache
from pathlib import Path

import jsonschema
import jsonschema_rs
import pytest

from hornbook._conformance.cases import BUNDLED_SUITES, read_folder
from hornbook_kernel import call, events, requests

SCHEMAS = {
    name: json.loads((Path(__file__).parents[2] / f"schemas/{name}.schema.json").read_bytes())
    for name in ("suite", "protocol", "journal", "conversation")
}
GRAPH = {
    "entry": "tutor",
    "nodes": [
        {"id": "tutor", "type": "llm", "config": {"model": "m"}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{tutor.content}}"}},
    ],
}


@cache
def validator(name):
    """For a schema, or for one of the protocol's definitions."""
    files = [(f"file:///{name}.schema.json", schema) for name, schema in SCHEMAS.items()]
    target = f"{name}.schema.json" if name in SCHEMAS else f"protocol.schema.json#/$defs/{name}"
    registry = jsonschema_rs.Registry(files)
    return jsonschema_rs.validator_for({"$ref": f"file:///{target}"}, registry=registry)


def faults(name, value):
    # The validator takes only what UTF-8 can hold, which half a surrogate pair is not.
    value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return [(error.instance_path, error.message) for error in validator(name).iter_errors(value)]


def exchange(op, **given):
    request = {"op": op, "input": given, "id": 7}
    answer = json.loads(call(json.dumps(request)))
    assert faults("request", request) == faults("answer", answer) == []
    assert faults("protocol", request) == faults("protocol", answer) == []
    return answer.get("result")


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_is_a_schema(name):
    jsonschema.Draft202012Validator.check_schema(SCHEMAS[name])


def test_every_bundled_suite_file_fits():
    found = {
        p.name: faults("suite", json.loads(p.read_bytes())) for p in BUNDLED_SUITES.glob("*.json")
    }
    assert found
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_viables_suite_files_fit(shared):
    paths = list((shared / "upstream/conformance").glob("*.json"))
    assert paths
    assert [path.name for path in paths if faults("suite", json.loads(path.read_bytes()))] == []


def test_a_description_and_an_error_fit():
    assert faults("description", exchange("describe")) == []
    assert exchange("astrology") is None


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ({"answer": "Hello!"}, "completed"),
        ({"error": {"code": "provider_error", "message": "Down.", "status": 503}}, "failed"),
        ({"failed": "no route"}, "failed"),
        ({"timed_out": True}, "failed"),
        (None, "cancelled"),
    ],
)
def test_a_live_run_fits_from_start_to_replay(said, status):
    started = exchange("run.start", now=0, document=GRAPH, input="Hi", stream=True, record=True)
    handle = started["handle"]
    streamed = exchange("run.answer", handle=handle, request=1, delta="Hel")
    if said is None:
        progress = [exchange("run.cancel", handle=handle)]
    else:
        ended = exchange("run.answer", handle=handle, request=1, now=9, **said)
        progress = [ended, exchange("run.start", journal=ended["journal"], input="Ho")]
    assert {each["result"]["status"] for each in progress} == {status}
    assert [
        faults("progress", each)
        for each in (started, streamed, *progress)
        if faults("progress", each)
    ] == []


def test_the_requests_events_and_conversations_of_every_run_case_fit():
    seen = set()
    for case in read_folder(None)[0]:
        if case.suite == "run":
            answer = json.loads(call(json.dumps({"op": "run", "input": case.input})))
            result = answer.get("result", {})
            for turn in result.get("turns", [result]):
                parts = [("serviceRequest", request) for request in turn.get("requests", [])]
                parts += [("event", event) for event in turn.get("events", [])]
                parts += [("conversation", turn["conversation"])] if "conversation" in turn else []
                assert [wrong for part in parts for wrong in faults(*part)] == [], case.name
                seen |= {name for name, _ in parts}
    assert seen == {"serviceRequest", "event", "conversation"}


@pytest.mark.parametrize(
    ("name", "module"),
    [("serviceRequest", requests), ("event", events)],
    ids=["requests", "events"],
)
def test_the_protocol_has_every_kind_with_all_its_fields(name, module):
    schema = SCHEMAS["protocol"]["$defs"][name]
    described = {kind: set(schema["required"]) for kind in schema["properties"]["kind"]["enum"]}
    for branch in schema["allOf"]:
        test = branch["if"]["properties"]["kind"]
        for kind in test.get("enum") or [test["const"]]:
            described[kind] |= set(branch["then"]["required"])
    records = [record for record in vars(module).values() if hasattr(record, "kind")]
    assert {kind: keys - {"kind", "for_learner"} for kind, keys in described.items()} == {
        record.kind: {field.name for field in fields(record)} for record in records
    }


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("suite", {"suite": "run", "version": 2, "cases": []}),
        ("suite", {"suite": "run", "version": 1, "cases": [{"id": "a", "rules": ["one"]}]}),
        ("request", {"input": {}}),
        ("request", {"op": "run.answer", "input": {"handle": 1, "request": 1, "answer": "Hi"}}),
        ("request", {"op": "run.start", "input": {"now": 0, "conversation": {"history": []}}}),
        ("answer", {"id": 1}),
        ("answer", {"result": {}, "error": {"code": "a", "message": "b"}}),
        ("progress", {"handle": 1, "requests": [{"kind": "chat"}], "events": [], "result": None}),
        ("runResult", {"status": "failed", "warnings": []}),
        (
            "journal",
            {
                "format": "hornbook.journal",
                "version": 1,
                "start": {},
                "now": 0,
                "exchanges": [{"at": 0}],
            },
        ),
    ],
)
def test_these_do_not_fit(name, value):
    assert faults(name, value)
