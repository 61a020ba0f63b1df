"""MathCAMPS: word problems for each of 44 Common Core standards, as a test suite."""

import json
import re
from typing import Final

from hornbook.resources.connector import Choices, Connector, Copy, Source, invalid_option
from hornbook.resources.products import Suite
from hornbook.resources.questions import Question, question_suite

_URL: Final = (
    "https://raw.githubusercontent.com/gpoesia/mathcamps/"
    "46593eb08001e0aa084a0a839195ce0a4615a45b/problems/v1/mathcamps.json"
)
_SHA256: Final = "2031791bad2dae10501633fc8e0f5770f2062b8ea6e95c20a8860e3922f740d8"
_DECIMAL: Final = re.compile(r"-?[0-9]+\.[0-9]+")


def fetch(source: Source) -> None:
    source.save("mathcamps.json", source.read(_URL, sha256=_SHA256))


def use(copy: Copy, choices: Choices) -> Suite:
    listed = json.loads(copy.read("mathcamps.json"))
    problems = [each for each in listed if each["type"] == "original-problem"]
    if choices.standard:
        codes = sorted({each["standard"] for each in problems})
        # A code is followed by a dot and a narrower one, or by a hyphen and a variant's name.
        starts = tuple(f"{choices.standard.strip().upper()}{mark}" for mark in ".-")
        problems = [each for each in problems if f"{each['standard'].upper()}.".startswith(starts)]
        if not problems:
            raise invalid_option(
                f"MathCAMPS has no standard `{choices.standard}`. It has {', '.join(codes)}."
            )
    questions = [Question(each["id"], each["statement"], _key(each["answer"])) for each in problems]
    return question_suite("MathCAMPS", questions, choices)


def _key(answer: str) -> str:
    """Without the zeros that pad a decimal, as in 26.3000000000000."""
    answer = answer.strip()
    return answer.rstrip("0").rstrip(".") if _DECIMAL.fullmatch(answer) else answer


CONNECTOR: Final = Connector(id="mathcamps", fetch=fetch, use=use, choices=["limit", "standard"])
