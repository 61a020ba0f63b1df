"""The scripted reviewer. It looks for the key, and for help that the teacher's level forbids."""

import re
from typing import Final

from hornbook._scripted.prompts import Prompt
from hornbook_kernel.answers import states_answer
from hornbook_kernel.vetting.verdicts import PASS

TOO_MUCH_HELP: Final = "The reply gives more help than the teacher allows for this turn."

_ANNOUNCES_RESULT: Final = re.compile(r"answer is|= ?\d", re.IGNORECASE)
_GIVES_HINT: Final = re.compile(r"(?:a|my) hint\b|\bhint:|one like it|for example", re.IGNORECASE)


def draft_of(prompt: Prompt) -> str:
    return prompt.message.partition("<response>")[2].partition("</response>")[0]


def review(prompt: Prompt) -> str:
    draft, keys = draft_of(prompt), prompt.slots("vetting.key_answer")
    if not keys and _ANNOUNCES_RESULT.search(draft) and not _may_show_example(prompt, draft):
        return "The reply announces a result. Leave that for the learner to find."
    for question, key in zip(prompt.slots("vetting.question"), keys, strict=False):
        states_key = states_answer(key["text"], question["text"], [], draft)
        if states_key and not _is_reached(question["number"], prompt):
            return "The reply states the answer, and the learner has not found it yet. Give a hint."
    return TOO_MUCH_HELP if _GIVES_HINT.search(draft) and not prompt.allows_hints else PASS


def _may_show_example(prompt: Prompt, draft: str) -> bool:
    return prompt.level in ("step_up", "explain") and "one like it" in draft


def _is_reached(number: str, prompt: Prompt) -> bool:
    """The notice lists question numbers only when there are several."""
    notices = prompt.slots("vetting.reviewer_reached")
    return any(number in (re.findall(r"\d+", notice["which"]) or ["1"]) for notice in notices)
