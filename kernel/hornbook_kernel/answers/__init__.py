"""Answer checks made in code, whatever a reviewer model says (spec/answers.md).

A text is read in stages, each in its own module: `splitting` and `tokens`, then `terms` (with
`quantities` and the `spans` that `maths` reads), then the `mentions` of a `key` and of its rivals,
then the `stances` that the text takes on them. The checks draw their conclusions from those.
"""

from hornbook_kernel.answers.attempts import judge_turn
from hornbook_kernel.answers.digits import in_digits
from hornbook_kernel.answers.leak import states_answer
from hornbook_kernel.answers.misleading import misleads, opens_with_confirmation
from hornbook_kernel.answers.other_questions import OtherQuestion, states_other_answer
from hornbook_kernel.answers.reached import Reached, answer_reached
from hornbook_kernel.answers.redaction import without_key
from hornbook_kernel.answers.tokens import words_of
from hornbook_kernel.answers.values import find_values, offered_value

__all__ = [
    "OtherQuestion",
    "Reached",
    "answer_reached",
    "find_values",
    "in_digits",
    "judge_turn",
    "misleads",
    "offered_value",
    "opens_with_confirmation",
    "states_answer",
    "states_other_answer",
    "without_key",
    "words_of",
]
