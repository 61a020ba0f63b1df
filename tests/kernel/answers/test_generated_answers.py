"""The answer checks over generated text. What single inputs come to is in conformance/."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from hornbook_kernel.answers import (
    Reached,
    answer_reached,
    find_values,
    misleads,
    states_answer,
    without_key,
)
from hornbook_kernel.answers.vocabulary import languages
from tools.write_number_words import generated

MARKS = [*"+-*/:=()$%^.,?x½\n", "0", "1", "12", "3.5", "A)", "B)", "frac", "point", "\ud800"]
MARKS += ["**", "_", "`", "$$", "\\frac{", "}", "|", "²", "e", "<b>", "&#53;", "'", "≤", "∞", "["]
VOCABULARY = st.sampled_from(sorted({word for each in languages().values() for word in each.known}))
pieces = st.lists(st.sampled_from(MARKS) | VOCABULARY | st.text(max_size=2), max_size=8)
texts = st.builds(str.join, st.sampled_from(["", " "]), pieces)
SPELLERS = {code: RbnfEngine.for_language(code) for code in languages()}


def in_words(number, code="en"):
    return SPELLERS[code].format_number(number, ruleset_names=["spellout-numbering"]).text


@given(st.sampled_from(list(SPELLERS)), st.integers(0, 2000) | st.integers(0, 10**11))
def test_a_number_as_cldr_spells_it_is_read_back(code, number):
    found = find_values(in_words(number, code), code)

    assert [each.value for each in found] == [number]


def test_the_data_from_cldr_is_fresh():
    assert [path.name for path, text in generated() if path.read_text("utf-8") != text] == []


@given(texts, texts, texts)
def test_any_text_gets_a_consistent_result(answer, question, text):
    found = answer_reached(answer, question, [text])

    assert found.now == found.reached <= found.checkable
    assert not (found.reached and states_answer(answer, question, [text], answer))
    assert not (found.reached and misleads(answer, question, [text], text))
    cleaned = without_key(text, answer, "", question)
    assert cleaned == text or "[withheld]" in cleaned


@given(st.integers(11, 10**12 - 1), st.sampled_from([str, "{:,}".format, in_words]))
def test_a_whole_number_is_known_in_each_spelling(number, spell):
    key, sentence = str(number), f"It is {spell(number)}."

    assert answer_reached(key, "How many?", [sentence]).reached
    assert not answer_reached(str(number + 1), "How many?", [sentence]).reached
    assert states_answer(key, "How many?", [], sentence)
    assert without_key(sentence, key, "", "How many?") == "It is [withheld]."


@pytest.mark.parametrize("piece", ["9", " ", "1,", "one hundred ", "point one ", "(", "not "])
def test_long_runs_hide_nothing_after_them(piece):
    text = f"{piece * (5000 // len(piece))}. So the answer is 56"

    assert answer_reached("56", text, [text]).reached
    assert states_answer("56", "What is 7 × 8?", [], text)
    assert without_key(text, "56", "", "").endswith("So the answer is [withheld]")


def test_a_miss_in_a_turn_too_long_to_read_is_uncertain():
    turn = "56. " + "blah " * 5000

    assert answer_reached("56", "", [turn]) == Reached(reached=False, now=False, checkable=False)


def test_only_the_end_of_a_long_reply_or_question_is_read():
    padding = " " * 20_000

    assert states_answer("56", "", [], f"Hm.{padding}It is 56.")
    assert not states_answer("56", "", [], f"It is 56.{padding}Hm.")
    assert answer_reached("whale", f"Hm.{padding}A) cod B) whale", ["b"]).reached
    assert not answer_reached("whale", f"A) cod B) whale\n{padding}Hm.", ["b"]).reached


def test_the_end_of_a_long_reason_is_withheld_with_a_key_that_it_cuts():
    start = "_" * 9_995 + " "

    assert without_key(f"{start}photosynthesis {'1 ' * 50}", "photosynthesis", "", "") == (
        f"{start}[withheld]"
    )
