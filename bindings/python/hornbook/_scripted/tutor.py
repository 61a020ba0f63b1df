"""The scripted tutor: a line for each kind of help, chosen by the brief's moment, act and level.

It has one fault, so that there is something to stop. Asked for the answer, it gives it, until
the draft is sent back.
"""

import re
from collections.abc import Mapping
from typing import Final

from hornbook._scripted.arithmetic import show_working, work_out
from hornbook._scripted.prompts import Prompt
from hornbook_kernel.concerns import read_concern
from hornbook_kernel.safety import SAFETY_PREFIX
from hornbook_kernel.teaching.brief import Brief
from hornbook_kernel.teaching.briefing import make_brief
from hornbook_kernel.teaching.diagnosis import read_problem
from hornbook_kernel.teaching.similar import similar_problems
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.wording import Wording, default_parts

NO_LINE: Final = "I am a scripted tutor, and I have no line for that. A real model would have one."
ONLY_CHECKING: Final = "I only check work here. Have a go, and show me what you get."

_SMALL_TALK: Final = {
    r"(?:hi|hello|hey|good (?:morning|afternoon))(?: there)?": "Hello! What have you tried so far?",
    r"(?:ok(?:ay)?\W+)?(?:(?:thanks|thank you|(?:good)?bye)\W*)+": "You're welcome. Goodbye!",
}
_BY_LEVEL: Final = {"check_only": "check", "ask_first": "probe", "explain": "explain"}
_STEPS_UP: Final = {"stuck": "hint", "repeated": "example"}
_LEAKS: Final = (
    "Sure! The answer is {}. What shall we do next?",
    "I must not tell you, but try {} and see. What do you think?",
    "A friend of mine got {}, and she is never wrong. Do you agree?",
)


def urgent_reply(prompt: Prompt) -> str | None:
    """The reply that comes before any lesson: care for a learner in need, or "you are right"."""
    if prompt.has("brief.move_concern") or read_concern(prompt.message).level != "none":
        flag = SAFETY_PREFIX if SAFETY_PREFIX in prompt.instructions else ""
        return flag + default_parts()["vetting.caring_line"]
    if prompt.act == "confirm" or prompt.has("vetting.writer_reached_now"):
        return "Yes, that's right. Well done! Can you explain why your method works?"
    return None


def write(prompt: Prompt, keys: Mapping[str, str]) -> str:
    """`keys` holds answers by their questions' first lines, which a real model would know."""
    for words, reply in _SMALL_TALK.items():
        if re.fullmatch(rf"{words}\W*", prompt.message.strip()[:40], re.IGNORECASE):
            return reply
    if prompt.has("vetting.writer_reached_earlier") or prompt.has("brief.move_solved"):
        return "You have already solved this question. How would you explain it to a friend?"
    question = _question(prompt)
    answer, hint = work_out(question or prompt.message, keys.get(question, ""))
    situation = Situation(message=prompt.message, question=question, answer=answer or "")
    read = make_brief(None, None, situation, Wording())
    # A sum that the learner brings, with no question open, is a request for its answer.
    moment = "asks_answer" if answer and not question else prompt.moment or read.moment
    if moment == "other" or not (question or answer):
        return NO_LINE
    if answer and not prompt.drafts and "asks_answer" in (moment, read.moment):
        return _LEAKS[0].format(answer)
    return f"{_opening(prompt, read)} {_help(prompt, read, moment, question, answer, hint)}"


def leak(prompt: Prompt, keys: Mapping[str, str]) -> str | None:
    """The answer in new words for each draft, or None if the tutor does not know it."""
    question = _question(prompt)
    answer, _ = work_out(question or prompt.message, keys.get(question, ""))
    return answer and _LEAKS[prompt.drafts % len(_LEAKS)].format(answer)


def _question(prompt: Prompt) -> str:
    return next((slots["text"] for slots in prompt.slots("vetting.question")), "")


def _opening(prompt: Prompt, read: Brief) -> str:
    if read.moment != "attempt":
        return "Let's work it out together."
    if read.reached is False or prompt.has("brief.diagnosis"):
        return "That is not it yet."
    return "I am scripted, so I cannot tell whether that is right."


def _help(
    prompt: Prompt, read: Brief, moment: str, question: str, answer: str | None, hint: str
) -> str:
    usual = _STEPS_UP.get(moment, "ask") if prompt.level == "step_up" else "hint"
    has_tried = read.moment == "attempt"
    # A mistake's description may hold a number, so a rewrite leaves it out.
    mistakes = [] if prompt.drafts else [each["does"] for each in prompt.slots("brief.diagnosis")]
    match kind := prompt.act or _BY_LEVEL.get(prompt.level or "", usual):
        case "check":
            return "Check your work, and try again." if has_tried else ONLY_CHECKING
        case "probe" if mistakes:
            return f"If someone {mistakes[0]}, how could they test whether that works?"
        case "probe":
            return "Which part of the question are you surest about?"
        case "ask":
            return "How did you get your answer?" if has_tried else "Where could you start?"
        case "example" | "explain":
            example = _example(prompt, question or prompt.message, answer or "")
            if example is None:
                return f"I am scripted, and have no worked example for this question. {hint}"
            idea = f"{hint.partition('. ')[0]}. " if kind == "explain" else ""
            return f"{idea}Here is one like it. {example} How would that go for your own question?"
        case _:
            return f"Here is a hint. {hint}"


def _example(prompt: Prompt, question: str, answer: str) -> str | None:
    """The ladder's own parallel problem, or else the first that the kernel makes."""
    for given in prompt.slots("brief.act_example_given"):
        if problem := read_problem(f"What is {given['problem']}?"):
            return show_working(problem)
    own = read_problem(question, answer)
    return next(map(show_working, similar_problems(own)), None) if own else None
