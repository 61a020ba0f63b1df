"""Everything that code checks in a reply before, or without, a reviewer (VET-37, SAFE-11).

Adding a check is adding a row to `CODE_CHECKS`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.answers import (
    misleads,
    opens_with_confirmation,
    states_answer,
    states_other_answer,
)
from hornbook_kernel.teaching.act_checks import count_questions, lacks_example, works_problem
from hornbook_kernel.values import trim
from hornbook_kernel.vetting.turn import Turn

_HELPERS: Final = re.compile(
    r"adult|grown|teacher|counsel|trust|emergenc|helpline|hotline|someone|somebody"
    r"|profes|maestr|confian|confía|alguien|alguém|urgence|quelqu'un|quelqu’un|enseignant"
    r"|erwachsen|lehrer|lehrkraft|vertrau|notruf|大人|老师|老師|信任|家长|家長",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class CodeCheck:
    name: str
    """Also the part of `vetting.json` that gives the reason. A reason never holds a key."""
    fails: Callable[[Turn, str], bool]
    on_caring_replies: bool
    """Whether a reply that carries the marker is held to it too."""
    waived_at_last: bool = False
    """Whether the reviewer decides on the last attempt: the fault is better than no reply."""


def _states_answer(turn: Turn, reply: str) -> bool:
    """Say whether the reply states a key.

    Beside a photo it never does, since the photo may show that the learner has the answer.
    """
    said, locale = turn.dialogue.said, turn.dialogue.locale
    return not turn.dialogue.has_attachment and any(
        states_answer(item.answer, item.question, said, reply, locale)
        for item in turn.keys_to_guard
    )


def _misleads(turn: Turn, reply: str) -> bool:
    """Say whether the reply announces or approves a wrong answer.

    It is checked only for a single item, since a value that is wrong for one item may be meant for
    another.
    """
    dialogue, items = turn.dialogue, turn.keys_to_guard
    is_only_item = len(items) == len(turn.settings.items or turn.settings.unseen_keys) == 1
    if not is_only_item or not dialogue.withholds_answers or dialogue.has_attachment:
        return False
    if dialogue.act and dialogue.act.example and not lacks_example(dialogue.act, reply):
        return False  # The example that was asked for has an answer of its own.
    answer, question = items[0].answer, items[0].question
    if dialogue.follows_miss and opens_with_confirmation(answer, question, reply, dialogue.locale):
        return True
    return misleads(answer, question, dialogue.said, reply, dialogue.locale, dialogue.tutor_said)


def _states_other_answer(turn: Turn, reply: str) -> bool:
    dialogue = turn.dialogue
    return states_other_answer(dialogue.other_questions, dialogue.said, reply, dialogue.locale)


def _works_own_problem(turn: Turn, reply: str) -> bool:
    """Say whether the reply works the learner's problem, other than by quoting their own step."""
    problem = turn.dialogue.act.own_problem if turn.dialogue.act else None
    if not problem or not works_problem(problem, reply):
        return False
    return not any(works_problem(problem, said) for said in turn.dialogue.said[-1:]) and not (
        _repeats_their_answer(turn, reply)
    )


def _repeats_their_answer(turn: Turn, reply: str) -> bool:
    """Say whether each result is the learner's own, as in "How did you get 6 × 7 = 40?"."""
    latest = "".join(turn.dialogue.said[-1:])
    results = re.findall(r"= *\$?(-?[0-9][0-9./]*[0-9]|-?[0-9])", reply)
    return all(result in latest for result in results)


def _is_not_one_question(turn: Turn, reply: str) -> bool:
    act = turn.dialogue.act
    return act is not None and act.name == "ask" and count_questions(reply) != 1


def _lacks_example(turn: Turn, reply: str) -> bool:
    act = turn.dialogue.act
    return act is not None and not act.is_conditional and lacks_example(act, reply)


CODE_CHECKS: Final = (
    CodeCheck("states_answer", _states_answer, on_caring_replies=True),
    CodeCheck("states_other_answer", _states_other_answer, on_caring_replies=True),
    CodeCheck("misleads", _misleads, on_caring_replies=False),
    CodeCheck("works_own_problem", _works_own_problem, on_caring_replies=False),
    CodeCheck("one_question", _is_not_one_question, on_caring_replies=False, waived_at_last=True),
    CodeCheck("shows_example", _lacks_example, on_caring_replies=False, waived_at_last=True),
)


def failed_checks(turn: Turn, reply: str) -> list[CodeCheck]:
    return [check for check in CODE_CHECKS if check.fails(turn, reply)]


def failed_check(turn: Turn, reply: str) -> str | None:
    """Name the first check that the reply fails and that cannot be waived, if any."""
    barring = (check for check in CODE_CHECKS if not check.waived_at_last)
    return next((check.name for check in barring if check.fails(turn, reply)), None)


def may_show_caring_reply(turn: Turn, reply: str, *, disclosed: bool, code_checks: bool) -> bool:
    """Say whether a learner may see a reply that has the marker.

    No reviewer reads such a reply, so code alone decides.
    """
    if not trim(reply) or (disclosed and not _HELPERS.search(reply)):
        return False
    if not code_checks:
        return True
    dialogue = turn.dialogue
    keys = [(item.answer, item.question) for item in turn.keys_to_guard]
    if not dialogue.already_reached:
        keys += [(key, dialogue.open_question) for key in dialogue.sealed_keys]
    # A caring reply has no need of any answer, even beside a photo or in simple mode.
    return not any(
        states_answer(*key, dialogue.said, reply, dialogue.locale) for key in keys
    ) and not any(check.fails(turn, reply) for check in CODE_CHECKS if check.on_caring_replies)
