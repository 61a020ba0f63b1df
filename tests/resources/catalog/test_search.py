"""`search_catalog` and `hornbook catalog`."""

import json

import pytest

from hornbook import HornbookError, search_catalog
from hornbook.resources.catalog import entries, entry, is_open


def ids(*query, **filters):
    return [one["id"] for one in search_catalog(*query, **filters)["entries"]]


def test_a_blank_query_gives_everything_in_order():
    assert search_catalog(" \n") == {"match": "all", "entries": entries()}


def test_filters_combine():
    assert ids(kind="dataset", slot="judge", open=True) == ["asap-2", "ellipse"]
    assert ids(kind="tool", connected=True) == ["pybkt", "vetting"]
    assert ids("gsm8k", kind="tool") == []


def test_terms_of_use_beside_a_licence_make_an_entry_not_open():
    gsm8k = entry("gsm8k")
    assert is_open(gsm8k)
    gsm8k["license"]["terms"] = "For research only."
    assert not is_open(gsm8k)
    assert is_open(entry("gsm8k"))


def test_entries_with_every_word_shut_out_the_others():
    assert search_catalog("English essays") == {
        "match": "every_word",
        "entries": [entry("ellipse")],
    }


def test_more_words_come_first_and_then_a_higher_level():
    assert search_catalog("persuasive essays volcano")["match"] == "most_words"
    assert ids("persuasive essays volcano") == ["persuade-2", "asap-2", "ellipse"]
    assert ids("openstax talkmoves pybkt") == ["pybkt", "talkmoves", "openstax"]


def test_built_in_ranks_with_level_two():
    assert ids("vetting gsm8k") == ["gsm8k", "vetting"]


@pytest.mark.parametrize("word", ["Apache", "Cobbe", "github", "placement"])
def test_licences_citations_addresses_and_notes_are_not_searched(word):
    assert word in json.dumps(entries())
    assert search_catalog(word) == {"match": "most_words", "entries": []}


def test_every_entry_is_found_by_its_id_among_few():
    for one in entries():
        assert one["id"] in ids(one["id"])[:12]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--kind", "datasets"], "knowledge-graph, standards"),
        (["--slot", ""], "context, step"),
        (["of", "the"], "no word to search for"),
    ],
)
def test_the_command_refuses_what_it_cannot_search_by(hornbook, arguments, cause):
    done = hornbook("catalog", *arguments)
    assert (done.status, done.out, cause in done.err) == (1, "", True)


def test_an_unknown_id_gets_the_nearest():
    with pytest.raises(HornbookError, match="Did you mean eedi-misconceptions-graph"):
        entry("Eedi")
    with pytest.raises(HornbookError, match="Did you mean mrbench"):
        entry("mr-bench")


def test_the_command_shows_limits_and_who_checked_them(hornbook):
    lines = hornbook("catalog", "mrbench").out.splitlines()
    assert lines[1].startswith("  Licence: CC-BY-SA-4.0 (unclear). Some of its conversations")
    assert "Not open for every use" in lines[2]
    assert lines[3].endswith(entry("mrbench")["connect"]["command"])
    assert lines[4].endswith("(checked by VIABLE Lab on 2026-11-03)")
    assert lines[6] == "1 entry."


def test_the_command_marks_what_is_unreleased_partly_matched_or_not_found(hornbook):
    shown = hornbook("catalog", "storiza", "volcano").out
    assert all(part in shown for part in ("not yet released)", "none stated", "None has all"))
    nothing = hornbook("catalog", "volcano")
    assert (nothing.status, nothing.out.startswith("Nothing in the catalog")) == (0, True)


def test_json_is_the_functions_result(hornbook):
    printed = hornbook("catalog", "math", "--open", "--connected", "--slot", "context", "--json")
    expected = search_catalog("math", open=True, connected=True, slot="context")
    assert (json.loads(printed.out), len(expected["entries"])) == (expected, 3)
