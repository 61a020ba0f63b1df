"""What holds of a brief for any message, and of a similar problem for any sum."""

import json
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hornbook_kernel.answers import states_answer
from hornbook_kernel.teaching.briefing import make_brief
from hornbook_kernel.teaching.diagnosis import read_problem
from hornbook_kernel.teaching.moments.phrases import Tag
from hornbook_kernel.teaching.settings import HELP_LEVELS
from hornbook_kernel.teaching.similar import answer_text, similar_problems
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.wording import Wording

PHRASES = ("idk", "tell me", "my teacher said", "what is", "40", "1/2", "=", "?", "吗", "no", "um")
MESSAGES = st.lists(st.sampled_from(PHRASES) | st.text(max_size=6), max_size=8).map(" ".join)
WHOLE = st.integers(1, 999).map(str)
OPERANDS = st.one_of(
    WHOLE,
    st.builds("{}.{}".format, st.integers(0, 20), st.integers(1, 99)),
    st.builds("{}/{}".format, st.integers(1, 9), st.integers(2, 12)),
    st.builds("{} 1/{}".format, st.integers(1, 9), st.integers(2, 9)),
)


@given(st.lists(MESSAGES, min_size=1, max_size=6), st.sampled_from(HELP_LEVELS), st.booleans())
def test_any_conversation_gets_a_brief_with_the_limit_and_none_of_its_words(said, level, has_key):
    *earlier, latest = (f"{message} zqxjv" for message in said)
    history = [{"role": ("user", "assistant")[i % 2], "content": t} for i, t in enumerate(earlier)]
    problem = {"question": "Zorblat: 617 - 250?", "answer": "367"} if has_key else {}
    situation = Situation(message=latest, history=history, **problem)
    brief = make_brief({"help": level, "ladder": True}, None, situation, Wording())
    for text in (brief.text, brief.limits):
        assert Wording()(f"teaching.help_{level}") in text
        assert not any(word in text for word in ("zqxjv", "Zorblat", "367"))
    assert brief.tries <= len(earlier)


@settings(max_examples=150, deadline=None)
@given(OPERANDS, st.sampled_from("+-×÷"), OPERANDS)
def test_a_worked_example_does_not_state_the_learners_answer(a, operator, b):
    problem = read_problem(question := f"What is {a} {operator} {b}?")
    for example in similar_problems(problem):
        assert example.operator == operator
        assert problem.result not in (example.a.value, example.b.value, example.result)
        worked = f"{example} = {answer_text(example)}"
        assert not states_answer(answer_text(problem), question, [], worked)


@pytest.mark.parametrize("level", HELP_LEVELS)
@pytest.mark.parametrize(("message", "tries"), [("40", 0), ("tell me", 0), ("idk", 0), ("40", 2)])
def test_every_level_has_guidance_for_every_moment(level, message, tries):
    situation = Situation(message=message, question="What is 6 × 7?", tries=tries)
    assert make_brief({"help": level}, None, situation, Wording()).chosen.guidance


def test_every_language_lists_every_class():
    listed = set(Tag) - {Tag.NUMBER, Tag.EQUALS, Tag.CONTENT}
    languages = list((files("hornbook_kernel") / "spec" / "moments").iterdir())
    assert len(languages) >= 6
    for file in languages:
        assert {name for name, words in json.loads(file.read_bytes()).items() if words} == listed
