"""These tests catch slips in the word lists, which are written in a small grammar."""

import json
import re
from pathlib import Path

import pytest

from hornbook_kernel.concerns import KINDS, LANGUAGES
from hornbook_kernel.concerns.folding import fold
from hornbook_kernel.concerns.languages import languages
from hornbook_kernel.concerns.patterns import words_in

FOLDER = Path(__file__).parents[3] / "spec" / "concerns"
PHRASE = r"(?:@[a-z_]+|[^\W_]+(?:(?<=\w{3})\*)?(?:_[^\W_]+(?:(?<=\w{3})\*)?)*)"
TERM = rf"{PHRASE}(?:\|{PHRASE})*"


@pytest.fixture(params=LANGUAGES)
def lists(request):
    return json.loads((FOLDER / f"{request.param}.json").read_bytes())


def patterns(lists):
    signs = [p for kind in lists["signs"].values() for group in kind.values() for p in group]
    frames = lists["harmless"] + lists["fiction"] + lists["accident"] + lists["joking"]
    return [pattern for source in signs + frames for pattern in source.split(" & ")]


def terms(lists):
    parts = [part for pattern in patterns(lists) for part in pattern.split()]
    return [*lists["classes"].values(), *(p.strip("!<?") for p in parts if p[0] not in "~,")]


def test_each_pattern_is_folded_and_follows_the_grammar(lists):
    part = rf"(?:{TERM}\??|[!<]{TERM}|~\d+|,)"
    pattern = re.compile(rf"(?:(?:,|<{TERM}) )*{TERM}(?: {part})*")

    assert [p for p in patterns(lists) if not pattern.fullmatch(p) or fold(p) != p] == []
    assert [term for term in lists["classes"].values() if not re.fullmatch(TERM, term)] == []


def test_the_classes_that_are_used_are_the_ones_defined(lists):
    used = {name for term in terms(lists) for name in re.findall(r"@(\w+)", term)}

    assert used == set(lists["classes"])


def test_each_language_has_clear_signs_of_every_kind(lists):
    assert {kind for kind, signs in lists["signs"].items() if signs["clear"]} == {*KINDS} - {
        "other"
    }


def test_no_pattern_waits_for_a_word_that_is_always_respelled(lists):
    meant = {word for phrase in lists["spellings"] for word in phrase.split("_")}
    respelled = {word for others in lists["spellings"].values() for word in others.split("|")}
    phrases = [phrase for term in terms(lists) for phrase in term.split("|") if phrase[0] != "@"]

    assert {word for phrase in phrases for word in words_in(phrase)} & respelled - meant == set()


def test_each_word_whose_slips_are_mended_is_known(lists):
    speller = languages()[LANGUAGES.index(lists["language"])].speller
    unknown = [
        w for w in lists["mistyped"].split() if w not in speller.words and not speller.stems(w)
    ]

    assert unknown == []
