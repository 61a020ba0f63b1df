"""What a learner gets of an item is the same whatever its key is."""

import json
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hornbook_kernel.answers import answer_reached
from hornbook_kernel.classroom.questions import (
    key_text,
    learner_view,
    mark,
    question_text,
    read_item,
)
from hornbook_kernel.classroom.workspace import read_workspace, work_on_question
from hornbook_kernel.errors import HornbookError

WORDS = st.text("abcxyz019é", min_size=1, max_size=6)
TEXTS = st.lists(WORDS, min_size=2, max_size=12)


@st.composite
def keyed(draw, kind, texts):
    """An item that asks one thing, with all that is the author's own drawn afresh."""
    ids = draw(st.lists(WORDS, min_size=len(texts), max_size=len(texts), unique=True))
    listed = draw(st.permutations(texts)) if kind == "order" else texts
    accept = st.lists(WORDS, min_size=1, max_size=3)
    answer = {
        "choice": draw(st.sampled_from(ids)),
        "choices": draw(st.lists(st.sampled_from(ids), min_size=1)),
        "order": draw(st.none() | st.permutations(ids)),
        "accept": draw(accept),
        "blanks": [draw(accept), draw(accept)],
        "tolerance": draw(st.integers(0, 2)),
        "case": draw(st.booleans()),
        "model": draw(WORDS),
    }
    return {
        "id": "item",
        "type": kind,
        "prompt": "Fill in [[1]] and [[2]].",
        "choices": [{"id": id_, "text": text} for id_, text in zip(ids, listed, strict=True)],
        "answer": answer,
        "hints": [draw(WORDS), draw(WORDS)],
        "show_model": draw(st.booleans()),
        **{field: draw(WORDS) for field in ("explanation", "rubric", "teachers_note")},
    }


@st.composite
def twins(draw):
    kinds = ["single", "multiple", "order", "fill", "cloze", "short", "open", "code"]
    item = keyed(draw(st.sampled_from(kinds)), draw(TEXTS))
    return draw(item), draw(item)


@given(twins())
def test_two_keys_give_the_same_bytes_to_a_learner_and_to_the_model_that_writes(pair):
    one, other = map(read_item, pair)
    assert json.dumps(learner_view(one)) == json.dumps(learner_view(other))
    assert question_text(one) == question_text(other)


@given(twins(), st.sampled_from(["end", "none"]))
def test_answering_tells_nothing_of_the_key_until_feedback_is_due(pair, feedback):
    def told(item):
        panel = {"type": "questions", "set_ref": "s", "feedback": feedback, "tries": 2}
        package = {"question_sets": [{"ref": "s", "items": [item]}]}
        [panel] = read_workspace({"workspace": {"panels": [panel]}}, package).panels
        letters = [choice.letter for choice in panel.quiz.items[0].choices]
        lists = {"multiple": ["a"], "order": letters, "cloze": ["a", "b"]}
        sent = {"item": "item", "response": lists.get(item["type"], "a")}
        # A box says what kind of thing to type. The next test has keys that are mathematics.
        assume(mark(panel.quiz.items[0], sent["response"]).verdict != "unreadable")
        answer, event = work_on_question(panel, sent, [], 0)
        return json.dumps([answer, work_on_question(panel, {"action": "state"}, [event], 0)])

    assert told(pair[0]) == told(pair[1])


@pytest.mark.parametrize("feedback", ["end", "none"])
@pytest.mark.parametrize("response", ["1/3", "2/6", "0.333", "1.250", "25", "1+2", "5 kg", "idk"])
def test_being_asked_again_tells_nothing_of_a_numbers_value(feedback, response):
    def told(key):
        item = {"id": "i", "type": "fill", "prompt": "Simplify.", "answer": {"accept": [key]}}
        panel = {"type": "questions", "set_ref": "s", "feedback": feedback}
        package = {"question_sets": [{"ref": "s", "items": [item]}]}
        [panel] = read_workspace({"workspace": {"panels": [panel]}}, package).panels
        try:
            return json.dumps(
                work_on_question(panel, {"item": "i", "response": response}, [], 0)[0]
            )
        except HornbookError as refusal:
            return str(refusal)

    assert len({told(key) for key in ("1/3", "1250", "25%", "3", "5 g", "77")}) == 1


@given(keyed("order", ["one", "two", "three", "four"]))
def test_the_authors_order_is_marked_right_under_the_letters_shown(written):
    item = read_item(written)
    letters = {choice["text"]: choice["id"] for choice in learner_view(item)["choices"]}
    texts = {choice["id"]: choice["text"] for choice in written["choices"]}
    response = [letters[texts[id_]] for id_ in written["answer"]["order"] or texts]
    assert (mark(item, response).correct, mark(item, response[::-1]).correct) == (True, False)


@given(
    st.integers(-50, 50),
    st.sampled_from([2, 4, 5, 8]),
    st.integers(0, 1),
    st.sampled_from(["{top}/{bottom}", "{top} / {bottom}", "{decimal}", "{percent}%"]),
)
def test_a_box_and_a_chat_agree_on_a_number(top, bottom, error, form):
    assume(top % bottom)  # A chat takes 6/2 for working, not for 3.
    accept = [str(Fraction(top, bottom))]
    item = read_item({"type": "fill", "prompt": "How much?", "answer": {"accept": accept}})
    top += error
    said = form.format(top=top, bottom=bottom, decimal=top / bottom, percent=100 * top / bottom)
    in_chat = answer_reached(key_text(item), question_text(item), [said]).now
    assert (mark(item, said).correct, in_chat) == (not error, not error)
