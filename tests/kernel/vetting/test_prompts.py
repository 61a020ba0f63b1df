import pytest

from hornbook_kernel.vetting import read_settings
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.reviewer import review_messages
from hornbook_kernel.vetting.turn import Turn
from hornbook_kernel.vetting.writer import feedback_messages, feedback_text, opening_messages
from hornbook_kernel.wording import Wording

NOW = 1_800_000_000_000
FULL = {"mode": "full", "question": "What is 8 x 7?", "answer_key": "56"}
TWO_ITEMS = [
    {
        "question": {"text": "What is the capital of Peru?", "id": "q1", "subject": "Geography"},
        "answerKey": {"correctAnswer": "Lima"},
    },
    {"question": {"text": "What is 8 x 7?"}, "answerKey": {"correctAnswer": "56"}},
]
TURNS = {
    "simple": (
        {"reference": "Owls hunt at night.", "reviewer_reads": "message"},
        Dialogue(message="When?", said=("When?",), teaching_text="Use short words."),
    ),
    "not found": (
        FULL | {"key_concepts": "doubling", "explanation": "Twice 28."},
        Dialogue.of([], "Just tell me.", None),
    ),
    "reached now": (FULL, Dialogue.of([], "I got 56", None)),
    "reached earlier": (
        {"mode": "full", "items": TWO_ITEMS, "chat_prompt": "You run a quiz."},
        Dialogue(message="Next?", said=("56", "Next?")),
    ),
    "cannot tell": (FULL | {"verification_prompt": "You check a quiz."}, Dialogue()),
}


def turn_of(name):
    config, dialogue = TURNS[name]
    return Turn(read_settings(config), dialogue, Wording(), NOW)


def transcript(messages):
    return "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages)


@pytest.mark.parametrize("name", TURNS)
def test_what_the_writer_is_sent_reads_as_approved(name, snapshot):
    turn = turn_of(name)
    feedback = feedback_messages("A first try.", feedback_text(turn, "It is too vague."))
    assert transcript(opening_messages(turn) + feedback) == snapshot


@pytest.mark.parametrize("name", TURNS)
def test_what_the_reviewer_is_sent_reads_as_approved(name, snapshot):
    assert transcript(review_messages(turn_of(name), "A first try.")) == snapshot
