"""Fetching Eedi's graph, in either edition, and searching the copy."""

import hashlib
import json

import pytest

import hornbook as api
from hornbook.resources import Choices, find_copy, get_resource
from hornbook.resources.connectors import eedi_misconceptions_graph as connector
from tests.api.misconceptions.sources import EEDI, LINKS, edge, get_eedi, node, save_graph, table

KITES = {
    "draw kites": ["Counts the corners twice"],
    "Measure kites": ["adds the diagonals", "Counts the corners twice", LINKS[0][1]],
}


def kites():
    return {
        construct["description"]: [one["description"] for one in construct["misconceptions"]]
        for construct in api.find_misconceptions("kites")["data"]
    }


def test_a_copy_takes_the_starter_sets_place_and_is_sorted_as_english(tmp_path):
    assert kites() == {}
    get_eedi(tmp_path)

    assert list(kites().items()) == list(KITES.items())
    found = api.find_misconceptions("fractions")
    assert (found["data"], found["source"]["author"]) == ([], "Eedi Ltd.")


def test_the_ids_are_uuids_that_never_change(tmp_path):
    get_eedi(tmp_path)
    drawing = api.find_misconceptions("draw")["data"][0]
    assert (drawing["id"], drawing["misconceptions"][0]["id"]) == (
        "a668ddcf-632f-591b-9522-eb124f906c10",
        "9267beee-9a11-5aad-aba5-46747a8f52c2",
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_table_reads_the_same_however_it_was_saved_and_sorted(tmp_path, encoding):
    plain = get_eedi(tmp_path).saved
    assert get_eedi(tmp_path, table(LINKS[::-1]).encode(encoding)).saved == plain


def test_a_download_must_have_the_pinned_hash(monkeypatch, makers):
    content = table().encode()
    makers.files["/2ae0839debf73c0ce7dd6578d8ea8b99e7be8631/data/misconception-map.csv"] = content
    with pytest.raises(api.HornbookError, match=r"misconception-map\.csv") as raised:
        get_resource(EEDI)
    assert raised.value.code == "resource_hash_mismatch"
    assert find_copy(EEDI) is None

    monkeypatch.setattr(connector, "_LINKS_SHA256", hashlib.sha256(content).hexdigest())
    assert get_resource(EEDI).caveat is None
    assert kites() == KITES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table().replace("ConstructName", "Skill"), "ConstructName"),
        (table([("", "A slip", 1, "A skill")]), "MisconceptionId"),
        (table([]), "links no misconception"),
        ("", "links no misconception"),
        ("<html>\n<p>Blocked by your school</p>", "MisconceptionId"),
    ],
)
def test_another_format_is_named_and_the_earlier_copy_stays(tmp_path, content, cause):
    get_eedi(tmp_path)
    with pytest.raises(api.HornbookError, match=cause):
        get_eedi(tmp_path, content.encode())
    assert kites() == KITES


def test_a_running_host_sees_a_new_copy(tmp_path):
    get_eedi(tmp_path)
    assert kites() == KITES
    get_eedi(tmp_path, table(LINKS[:1]).encode())
    assert kites() == {"Measure kites": [LINKS[0][1]]}


def test_a_damaged_copy_says_how_to_mend_it(hornbook, tmp_path):
    (get_eedi(tmp_path).folder / "graph.json").write_text("{")
    done = hornbook("misconceptions", "kites")
    assert (done.status, f"resources get {EEDI} --refresh" in done.err) == (1, True)


def test_both_commands_search_the_folder_that_is_named(hornbook, tmp_path):
    get_eedi(tmp_path, folder="mine")
    found = hornbook("misconceptions", "kites", "--dir", "mine")

    assert found.out == hornbook("resources", "use", EEDI, "kites", "--dir", "mine").out
    assert "  4. Takes a kite’s" in found.out
    assert found.out.endswith("by Eedi, licensed under CC BY 4.0.\n")
    assert "has a file that differs" in found.err
    counted = hornbook("resources", "use", EEDI, "--dir", "mine").out
    assert counted.startswith("3 misconceptions of 2 constructs")


def test_learning_commons_edition_gives_what_viables_example_holds(shared, tmp_path):
    package = json.loads((shared / "upstream/examples/fractions-practice.json").read_bytes())
    real = package["course"]["activities"][0]["teaching"]["misconceptions"]
    credit = {"author": "Eedi Ltd.", "attributionStatement": real[0]["source"]["attribution"][0]}
    lines = [node("x", "Misconception", description="Someone else's", author="A school")]
    for one in real:
        construct = one["construct"]
        lines += [
            node(one["id"], "Misconception", description=one["description"], **credit),
            node(construct["id"], "Construct", description=construct["description"], **credit),
            edge("hinders", one["id"], construct["id"]),
            edge("hinders", "x", construct["id"]),
            edge("relatesTo", one["id"], real[0]["construct"]["id"]),
        ]
    download = save_graph(tmp_path / "download", lines)
    get_resource(EEDI, Choices(edition="learning-commons"), from_path=download)

    assert api.known_misconceptions([{"turns": [{"misconceptions": real}]}]) == real
    found = api.find_misconceptions("adding fractions")["data"]
    assert [(one["id"][:8], len(one["misconceptions"])) for one in found] == [
        ("7bfdef9d", 1),
        ("77e855a4", 3),
    ]


def test_an_unknown_edition_is_refused_with_the_choices(hornbook, tmp_path):
    done = hornbook("resources", "get", EEDI, "--edition", "kaggle", "--from", tmp_path)
    assert (done.status, "eedi, learning-commons" in done.err) == (1, True)
