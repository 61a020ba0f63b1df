"""`hornbook.mark_answer`."""

import pytest

from hornbook import HornbookError, Mark, mark_answer

FACTOR = {"type": "fill", "prompt": "Factor x^2 - 9.", "answer": {"accept": ["(x+3)(x-3)"]}}


def test_a_right_answer_is_marked_with_no_advice():
    assert mark_answer(FACTOR, "(x-3)(x+3)") == Mark("(x-3)(x+3)", True, 1, "right")


def test_the_question_handed_back_is_not_finished():
    mark = mark_answer(FACTOR, "x² − 9")
    assert (mark.verdict, mark.correct, mark.is_close) == ("unfinished", False, True)
    assert "what the question gave you" in mark.advice


def test_what_cannot_be_read_is_not_called_wrong():
    mark = mark_answer(FACTOR, "no idea")
    assert (mark.verdict, mark.correct, mark.score) == ("unreadable", None, None)
    assert mark.advice.startswith("Type one expression")


def test_advice_can_be_translated():
    wording = {"questions.type_expression": "Escribe una expresión."}
    assert mark_answer(FACTOR, "ni idea", wording=wording).advice == "Escribe una expresión."


def test_a_locale_settles_a_mark():
    item = {"type": "fill", "prompt": "Wie viel?", "answer": {"accept": [1250]}}
    assert mark_answer(item, "1.250").verdict == "unreadable"
    assert mark_answer(item, "1.250", locale="de-DE").verdict == "right"


def test_a_key_that_is_a_json_number_has_a_decimal_point_in_any_locale():
    item = {"type": "fill", "prompt": "Wie viel?", "answer": {"accept": [1.125]}}
    assert mark_answer(item, "1,125", locale="de").verdict == "right"
    assert mark_answer(item, 1.125, locale="de").verdict == "right"
    assert mark_answer(item, "1125", locale="de").verdict == "wrong"


def test_responses_may_be_numbers_and_sequences():
    cloze = {"type": "cloze", "prompt": "[[1]] + [[2]]", "answer": {"blanks": [[1], [2.5]]}}
    assert mark_answer(cloze, (1, 2.5)) == Mark(["1", "2.5"], True, 1, "right")


def test_an_item_with_no_key_is_refused_by_name():
    with pytest.raises(HornbookError, match=r"answer\.accept") as raised:
        mark_answer({"type": "fill", "prompt": "2 + 2?"}, "4")
    assert raised.value.code == "invalid_question"
