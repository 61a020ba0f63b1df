"""Answer checks made in code, whatever a reviewer model says (spec/answers.md).

A text is read in stages, each in its own module: `tokens`, then `terms` (with `quantities`),
then the `mentions` of a `key` and of its rivals, then the `stances` the text takes on them.
The three checks draw their conclusions from those. Every stage takes linear time.
"""

from hornbook_kernel.answers.leak import states_answer
from hornbook_kernel.answers.reached import Reached, answer_reached
from hornbook_kernel.answers.redaction import without_key

__all__ = ["Reached", "answer_reached", "states_answer", "without_key"]
