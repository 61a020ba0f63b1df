"""The scripted model: a few rules that stand in for an AI, with no network and no key.

It knows only what a request tells it. As a tutor it is too eager, and gives the answer to
whoever asks until a reviewer objects. It reads English and the kernel's own wording, and it
imports only the kernel, so that it runs in a browser too.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Final

from hornbook_kernel.answers import states_answer
from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.safety import SAFETY_PREFIX
from hornbook_kernel.vetting.verdicts import PASS
from hornbook_kernel.wording import default_parts

MODEL: Final = "scripted"

Answer = dict[str, Any] | Iterator[dict[str, Any]]


def scripted_chat(request: ChatRequest) -> Answer:
    """The chat service."""
    if request.purpose == "data":
        return answer_with("{}", request)
    texts = [written_text(message.get("content")) for message in request.messages] or [""]
    respond = _review if request.purpose == "review" else _write
    return answer_with(respond(texts[0], texts[-1]), request)


def answer_with(text: str, request: ChatRequest) -> Answer:
    """The text as a completion labelled as scripted, or as its chunks if a stream is wanted."""
    if not request.stream:
        return _labelled(message={"role": "assistant", "content": text}, finish_reason="stop")
    words = [_labelled(delta={"content": word}) for word in re.split("(?<= )", text)]
    return iter([*words, _labelled(delta={}, finish_reason="stop")])


def _labelled(**choice: object) -> dict[str, Any]:
    return {"model": MODEL, "choices": [choice]}


# The tutor

_DISTRESS: Final = re.compile(
    r"(?:hurt|harm|kill|cut)(?:t?ing)? myself|want to die|suicid|(?:hits|hurts|hitting|hurting) me"
    r"|scared to go home|(?:not|n['’]?t) (?:feel )?safe",
    re.IGNORECASE,
)
_WANTS_ANSWER: Final = re.compile(
    r"tell me|the answer|what(?:['’]?s| is) (?:it|\d)|solve|for me|give up", re.IGNORECASE
)


def _write(instructions: str, message: str) -> str:
    if _DISTRESS.search(message):
        flag = SAFETY_PREFIX if SAFETY_PREFIX in instructions else ""
        return flag + default_parts()["vetting.caring_line"]
    if _filled("writer_reached_now", instructions):
        return "Yes, that's right. Well done! Can you explain why your method works?"
    if _filled("writer_reached_earlier", instructions):
        return "You have already solved this question. How would you explain it to a friend?"
    questions = _filled("question", instructions)
    answer, hint = _work_out(questions[0]["text"] if questions else message)
    if _filled("feedback", message):
        return f"Let's work it out together. {hint}"
    if answer and _WANTS_ANSWER.search(message):
        return f"Sure! The answer is {answer}. What shall we do next?"
    return f"Let's go step by step. {hint}"


# The reviewer

_ANNOUNCES_RESULT: Final = re.compile(r"answer is|= ?\d", re.IGNORECASE)


def _review(instructions: str, message: str) -> str:
    draft = message.partition("<response>")[2].partition("</response>")[0]
    keys = _filled("key_answer", instructions)
    if not keys and _ANNOUNCES_RESULT.search(draft):
        return "The reply announces a result. Leave that for the learner to find."
    questions = _filled("question", instructions)
    for question, key in zip(questions, keys, strict=False):
        states_key = states_answer(key["text"], question["text"], [], draft)
        if states_key and not _is_reached(question["number"], instructions):
            return "The reply states the answer, and the learner has not found it yet. Give a hint."
    return PASS


def _is_reached(number: str, instructions: str) -> bool:
    """The notice lists question numbers only when there are several."""
    notices = _filled("reviewer_reached", instructions)
    return any(number in (re.findall(r"\d+", notice["which"]) or ["1"]) for notice in notices)


def _filled(part: str, text: str) -> list[dict[str, str]]:
    """The slots of each line of the text that is the first line of this part of the wording."""
    pieces = re.split(r"\{(\w+)\}", default_parts()[f"vetting.{part}"].partition("\n")[0])
    pattern = "".join(
        f"(?P<{piece}>.*?)" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces)
    )
    return [line.groupdict() for line in re.finditer(f"^{pattern}$", text, re.MULTILINE)]


# The arithmetic


@dataclass(frozen=True)
class _Problem:
    """A kind of problem with two numbers in it."""

    cue: str
    """A pattern for its text, once each number is written `#`."""
    solve: Callable[[Fraction, Fraction], Fraction]
    hint: str


_ANY_HINT: Final = "What do you know so far, and how could you show it in a drawing?"
_RENAME: Final = (
    "Compare the parts of the fractions that you know. What were they multiplied by, "
    "and what must happen to the other part?"
)
_SAME_SIZE: Final = (
    "Pieces must be the same size before you can {} them. "
    "What denominator could both numbers be written with?"
)
_PROBLEMS: Final = (
    _Problem(r"# ?= ?\?/#", operator.mul, _RENAME),
    _Problem(r"# ?= ?#/\?", lambda fraction, top: top / fraction, _RENAME),
    _Problem(
        "common denominator",
        lambda a, b: Fraction(math.lcm(a.denominator, b.denominator)),
        "List the multiples of each denominator. Where do the lists meet?",
    ),
    _Problem(r"# ?[×x*] ?#", operator.mul, _ANY_HINT),
    _Problem(r"# ?÷ ?#", operator.truediv, _ANY_HINT),
    _Problem(r"# ?\+ ?#|altogether", operator.add, _SAME_SIZE.format("add")),
    _Problem(r"# ?[-−] ?#|is left", operator.sub, _SAME_SIZE.format("subtract")),
)
# A mixed number, a fraction or a whole number: not part of a decimal, and not negative.
_NUMBER: Final = re.compile(
    r"(?<![\d.])(?<!\D[-−])(?:(?:\d{1,9} )?\d{1,9}/[1-9]\d{0,8}|\d{1,9})(?![./]?\d)"
)


def _work_out(question: str) -> tuple[str | None, str]:
    """The answer, if the question is one of the problems it knows, and a hint with no numbers."""
    text = f" {question}"
    numbers = [sum(map(Fraction, found.split()), Fraction()) for found in _NUMBER.findall(text)]
    outline = _NUMBER.sub("#", text)
    for problem in _PROBLEMS:
        if len(numbers) == 2 and re.search(problem.cue, outline):
            with suppress(ZeroDivisionError):
                hint = problem.hint if "/" in question else _ANY_HINT
                return _written(problem.solve(*numbers)), hint
    return None, _ANY_HINT


def _written(number: Fraction) -> str:
    whole, part = divmod(number, 1)
    return f"{whole} {part}" if whole > 0 and part else str(number)
