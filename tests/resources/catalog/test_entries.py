"""Each entry fits the schema, has the facts that VIABLE recorded, and claims only what works."""

import json
import re
from importlib.resources import files
from pathlib import Path
from pkgutil import iter_modules

import pytest
from jsonschema import Draft202012Validator

from hornbook import list_components
from hornbook.resources import connectors
from hornbook.resources.catalog import (
    KINDS,
    SLOTS,
    CatalogEntry,
    Connect,
    License,
    entries,
    is_open,
)
from hornbook.resources.licences import limits_of
from hornbook.resources.registry import find_resource

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((ROOT / "schemas/catalog-entry.schema.json").read_bytes())
ENTRIES = {entry["id"]: entry for entry in entries()}


def at_levels(*levels):
    return [name for name, entry in ENTRIES.items() if entry["connect"]["level"] in levels]


def test_each_file_is_one_valid_entry_named_by_its_id():
    Draft202012Validator.check_schema(SCHEMA)
    for file in (files("hornbook.resources.catalog") / "entries").iterdir():
        entry = json.loads(file.read_bytes())
        Draft202012Validator(SCHEMA).validate(entry)
        assert file.name == f"{entry['id']}.json"


def test_the_code_and_the_schema_have_the_same_fields_and_names():
    fields = SCHEMA["properties"]
    assert list(KINDS) == fields["kind"]["enum"]
    assert list(SLOTS) == fields["fits"]["properties"]["slots"]["items"]["enum"]
    shapes = {CatalogEntry: SCHEMA, Connect: fields["connect"], License: SCHEMA["$defs"]["license"]}
    for shape, schema in shapes.items():
        assert shape.__annotations__.keys() == schema["properties"].keys()
        assert shape.__required_keys__ == set(schema["required"])


def test_an_entry_fits_viables_schema_but_for_our_additions(shared):
    schema = json.loads((shared / "upstream/schemas/catalog-entry.schema.json").read_bytes())
    for entry in entries():
        del entry["verified_by"]
        entry["connect"].pop("license", None)
        if command := entry["connect"]["command"]:
            entry["connect"]["command"] = command.replace("hornbook", "viable-harness", 1)
        Draft202012Validator(schema).validate(entry)


def test_the_facts_and_their_order_are_those_that_viable_recorded(shared):
    table = (shared / "behaviour/catalog-facts.md").read_text("utf-8")
    rows = [row.split(" | ") for row in re.findall(r"^\| (`.*) \|$", table, re.M)]
    assert [row[0].strip("`") for row in rows] == list(ENTRIES)

    def listed(values, otherwise):
        return ", ".join(values) or otherwise

    for row, entry in zip(rows, ENTRIES.values(), strict=True):
        _, name, makers, kind, slots, subjects, grades, spdx, limits, opened, url, _, day = row
        assert (name, kind, day) == (entry["name"], entry["kind"], entry["verified_at"])
        assert makers.count(";") + 1 == len(entry["made_by"])
        assert slots == listed(entry["fits"]["slots"], "–")
        assert subjects == listed(entry["subjects"], "")
        assert grades == entry["grades"].replace("not stated", "–")
        assert spdx == listed(entry["license"]["spdx"], "none stated")
        assert ("unclear" in limits) == ("unclear" in entry["license"])
        assert ("unreleased" in limits) == (entry["status"] == "expected")
        assert (f"gated: {entry['access']}" in limits) == ("gated:" in limits)
        assert (opened == "yes") == is_open(entry)
        assert entry["url"].endswith(url.partition(":")[2])


def test_the_entries_that_can_be_fetched_are_those_with_a_connector():
    modules = {module.name.replace("_", "-") for module in iter_modules(connectors.__path__)}
    assert modules == set(at_levels(1, 2))


@pytest.mark.parametrize("name", at_levels(1, 2))
def test_a_level_and_a_command_are_true_of_the_connector(name):
    connect, found = ENTRIES[name]["connect"], find_resource(name)
    assert (connect["level"] == 2) == (found.connector.use is not None)
    assert name in connect["command"]
    assert ("--accept-license" in connect["command"]) == bool(limits_of(found.about.license))
    assert set(found.about.license["spdx"]) <= set(ENTRIES[name]["license"]["spdx"])


def test_a_named_component_is_built_in_and_fills_the_entrys_slot():
    slots = {manifest["id"]: manifest["slot"] for manifest in list_components()}
    carried = {name: entry for name, entry in ENTRIES.items() if entry["in_harness"]}
    assert set(at_levels(3)) <= carried.keys()
    for entry in carried.values():
        assert entry["fits"]["slots"] == [slots[entry["in_harness"]]]


def test_the_manual_lists_each_entry_at_its_level():
    rows = re.findall(
        r"^\| (\d) \|.*\|(.*)\|$", (ROOT / "docs/researchers/catalog.md").read_text("utf-8"), re.M
    )
    listed = {int(level): re.findall(r"`(.+?)`", names) for level, names in rows}
    assert listed == {level: at_levels(level) for level in range(4)}
