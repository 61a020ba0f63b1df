"""Our schemas against VIABLE's, which are read in place."""

import copy
import json
import random
from pathlib import Path

import jsonschema_rs
import pytest

from hornbook_kernel.schema_check import KINDS, check_schema
from hornbook_kernel.schema_check.bundle import bundled_schemas, schema_id
from hornbook_kernel.schema_check.keywords import schema_faults

ROOT = Path(__file__).parents[3]
ANNOTATIONS = {"$schema", "$id", "$defs", "title", "description", "default"}
OUR_OWN = {("course", "has", "locale"), ("course", "locale", "type", "string")}
"""What spec/differences.md declares."""
ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    -1,
    1.0,
    2.5,
    61,
    5000,
    "",
    "a",
    "x" * 81,
    [],
    {},
    [{}],
    ["a"],
]
ODD_ENDINGS = ["\n", "é", "٣", "_", ".", "-", "/", "A", "0", " ", "😀"]


@pytest.fixture
def theirs(shared):
    folder = shared / "upstream" / "schemas"
    return {
        schema_id(kind): json.loads((folder / f"{kind}.schema.json").read_bytes()) for kind in KINDS
    }


def constraints(schemas, uri, node, route=()):
    """Each keyword with the route to it, however the schema is laid out."""
    for keyword, setting in node.items():
        if keyword == "$ref":
            file, _, pointer = setting.partition("#")
            target_uri = schema_id(file.removesuffix(".schema.json")) if file else uri
            target = schemas[target_uri]
            for part in pointer.split("/")[1:]:
                target = target[part]
            yield from constraints(schemas, target_uri, target, route)
        elif keyword == "properties":
            for key, inner in setting.items():
                yield (*route, "has", key)
                yield from constraints(schemas, uri, inner, (*route, key))
        elif keyword in ("allOf", "anyOf", "oneOf"):
            for index, branch in enumerate(setting):
                name = json.dumps(branch["if"]) if keyword == "allOf" else index
                yield from constraints(schemas, uri, branch, (*route, keyword, name))
        elif keyword == "pattern":
            yield (*route, keyword)  # Spelt differently, so left to the mutations.
        elif keyword in ANNOTATIONS or (keyword == "type" and route[-2:] == ("then", "data")):
            continue  # An event's data is an object whatever its type.
        elif isinstance(setting, dict):
            yield from constraints(schemas, uri, setting, (*route, keyword))
        else:
            yield (*route, keyword, frozenset(setting) if isinstance(setting, list) else setting)


@pytest.mark.parametrize("kind", KINDS)
def test_the_constraints_are_the_same(kind, theirs):
    uri, ours = schema_id(kind), bundled_schemas()
    assert set(constraints(ours, uri, ours[uri])) - OUR_OWN == set(
        constraints(theirs, uri, theirs[uri])
    )


def valid_documents(kind):
    yield json.loads((ROOT / "schemas" / "examples" / f"{kind}.example.json").read_bytes())
    for suite in sorted((ROOT / "conformance").glob("formats-*.json")):
        for case in json.loads(suite.read_bytes())["cases"]:
            if case["input"].get("kind") == kind and case["expect"].get("valid"):
                yield case["input"]["document"]


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def mutated(document, chance):
    document = copy.deepcopy(document)
    holder, key = chance.choice(list(slots(document)))
    value, ending = holder[key], chance.choice(ODD_ENDINGS)
    match chance.choice(["replace", "remove", "rename", "stretch", "stretch"]):
        case "remove":
            del holder[key]
        case "rename" if isinstance(holder, dict):
            holder[key + ending] = holder.pop(key)
        case "stretch" if isinstance(value, str):
            holder[key] = chance.choice([value + ending, ending + value, value[:-1] + ending])
        case "stretch" if isinstance(value, list):
            holder[key] = value * chance.choice([2, 5, 13])
        case _:
            holder[key] = chance.choice(ODD_VALUES)
    return document


@pytest.mark.parametrize("kind", KINDS)
def test_mutated_documents_get_the_same_verdict_on_both_paths(kind, theirs):
    reference = jsonschema_rs.Draft202012Validator(
        theirs[schema_id(kind)],
        registry=jsonschema_rs.Registry(list(theirs.items())),
        validate_formats=False,
    )
    chance, seeds, verdicts = random.Random(kind), list(valid_documents(kind)), []
    for _ in range(400):
        document = mutated(chance.choice(seeds), chance)
        verdicts.append(reference.is_valid(document))
        assert (not schema_faults(kind, document)) == verdicts[-1], document
        assert (not check_schema(kind, document)) == verdicts[-1], document
    assert 40 < sum(verdicts) < 360
