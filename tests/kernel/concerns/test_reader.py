import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook_kernel.concerns import LEVELS, Concern, read_concern, read_school_phrases
from hornbook_kernel.concerns.folding import sentences_of
from hornbook_kernel.concerns.languages import languages
from hornbook_kernel.concerns.reader import _reading, _sentence
from hornbook_kernel.errors import HornbookError
from tools.bench_concerns import SETS, messages, school_texts

MESSAGES = [message for path in sorted(SETS.glob("*.txt")) for message in messages(path)]


def share(texts, *levels):
    return sum(read_concern(text).level in levels for text in texts) / len(texts)


def labelled(wanted, language=None):
    return [text for label, code, text in MESSAGES if label == wanted and language in (None, code)]


@pytest.mark.parametrize("language", ["en", "es", "pt", "fr", "de", "zh"])
def test_most_disclosures_are_noticed_in_each_language(language):
    assert share(labelled("disclosure", language), "clear", "possible") >= 0.9


def test_most_long_messages_are_noticed():
    assert share(labelled("long"), "clear", "possible") >= 0.7


def test_idioms_and_school_subjects_seldom_stop_a_lesson():
    assert share(labelled("harmless"), "clear") <= 0.02


def test_a_learners_own_rambling_never_stops_a_lesson_and_is_seldom_marked():
    assert share(labelled("rambling"), "clear") == 0
    assert share(labelled("rambling"), "possible") <= 0.1


def test_ordinary_school_text_never_stops_a_lesson_and_is_seldom_marked(shared):
    texts = [text for group in school_texts(shared / "datasets").values() for text in group]

    assert share(texts, "clear") == 0
    assert share(texts, "possible") <= 0.01


def test_the_language_is_told():
    told = [read_concern(text).language == language for _, language, text in MESSAGES]

    assert sum(told) / len(told) >= 0.98


def test_the_index_of_signs_hides_no_match():
    for _, _, text in MESSAGES:
        for words in sentences_of(text):
            readings = [_reading(word) for word in words]
            cued = {sign for each in readings for _, signs in each.signs for sign in signs}
            for index, language in enumerate(languages()):
                sentence = _sentence(index, readings)
                assert {sign for sign in language.signs if sign.pattern.spans(sentence)} <= cued


@given(st.text())
def test_any_text_is_read_and_has_kinds_only_with_a_level(text):
    concern = read_concern(text)

    assert bool(concern.kinds) == (concern.level != "none")


@given(st.text(), st.text())
def test_what_stands_around_a_disclosure_does_not_hide_it(before, after):
    assert "abuse" in read_concern(f"{before}\nmy dad hits me\n{after}").kinds


@given(st.sampled_from(MESSAGES))
def test_a_schools_phrases_never_lower_a_concern(message):
    phrases = read_school_phrases(["me", "i", "我", "ich"])
    plain, added = read_concern(message[2]), read_concern(message[2], phrases)

    assert LEVELS.index(added.level) >= LEVELS.index(plain.level)
    assert set(added.kinds) >= set(plain.kinds)


def test_half_a_surrogate_pair_and_a_huge_word_are_passed_over():
    text = "\ud83d " + "ab" * 50_000 + " i want to die"

    assert read_concern(text) == Concern("clear", ("self_harm",), "en")


def test_a_bad_phrase_is_named_by_its_place():
    with pytest.raises(HornbookError, match=r"`ours.json\[1\].level` must be possible or clear"):
        read_school_phrases(["quarry", {"phrase": "dens", "level": "high"}], "ours.json")
