"""The checks by code that a reply is the act that the ladder chose (LADDER-10)."""

import re
from typing import Final

from hornbook_kernel.teaching.diagnosis import Problem
from hornbook_kernel.teaching.ladder import Act
from hornbook_kernel.teaching.moments.phrases import Tag, read_text

# Neither a quoted question nor the gap in `3/5 = ?/20` is put to the learner.
_NOT_ASKED: Final = re.compile(
    r'"[^"\n]{0,300}"|“[^”\n]{0,300}”|`[^`\n]{0,300}`|(?<=[=+×÷/{]) ?\?|\?(?= ?[/=+×÷}])'
)
_QUESTION_MARKS: Final = re.compile(r"[?？؟]+")
_SENTENCE_END: Final = re.compile(r"[.!。！\n]")
_AND: Final = frozenset({"and", "y", "e", "et", "und"})
_NUMBER: Final = re.compile(r"[0-9]+(?:[./][0-9]+)?")
_NUMBERS_IN_A_SUM: Final = 3
_LATEX_FRACTION: Final = re.compile(r"\\[dt]?frac\{([0-9]+)\}\{([0-9]+)\}")
_SPELLINGS: Final = {r"\times": "×", r"\cdot": "×", r"\div": "÷", "−": "-", "·": "×", "**": ""}
_UNSAID: Final = re.compile(r"[\s$()\\]")
_TIMES: Final = re.compile(r"(?<=[0-9])[x*](?=[0-9])")


def count_questions(reply: str) -> int:
    """Count the questions put to the learner. `What did you try, and why?` is two."""
    *asked, _ = _QUESTION_MARKS.split(_NOT_ASKED.sub(" ", reply))
    return sum(1 + _further_questions(_SENTENCE_END.split(text)[-1]) for text in asked)


def _further_questions(sentence: str) -> int:
    words = read_text(sentence).words
    opens = [at for at, word in enumerate(words) if Tag.WH in word.tags or _is_how(word.text)]
    return sum(words[at - 1].text in _AND for at in opens[1:])


def _is_how(phrase: str) -> bool:
    """A listed phrase such as `how did you` opens a question as its first word does."""
    return " " in phrase and Tag.WH in read_text(phrase.partition(" ")[0]).tags


def lacks_example(act: Act, reply: str) -> bool:
    """Whether the reply has too few numbers to work an example: two operands and a result."""
    return act.example is not None and len(_NUMBER.findall(reply)) < _NUMBERS_IN_A_SUM


def works_problem(problem: Problem, reply: str) -> bool:
    """Whether the reply sets the learner's own problem equal to a step of its working."""
    own = re.escape(_compact(str(problem)))
    return re.search(rf"(?<![0-9/.]){own}=-?[0-9]", _compact(reply)) is not None


def _compact(text: str) -> str:
    text = _LATEX_FRACTION.sub(r"\1/\2", text)
    for written, plain in _SPELLINGS.items():
        text = text.replace(written, plain)
    return _TIMES.sub("×", _UNSAID.sub("", text))
