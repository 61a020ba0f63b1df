"""GSM8K: grade-school word problems with answer keys, as a test suite."""

from typing import Final

from hornbook.resources.connector import Choices, Connector, Copy, Source
from hornbook.resources.products import Suite
from hornbook.resources.questions import Question, question_suite
from hornbook.resources.tables import json_lines

_URL: Final = (
    "https://raw.githubusercontent.com/openai/grade-school-math/"
    "3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/test.jsonl"
)
_SHA256: Final = "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14"


def fetch(source: Source) -> None:
    source.save("test.jsonl", source.read(_URL, sha256=_SHA256))


def use(copy: Copy, choices: Choices) -> Suite:
    # A worked solution ends in `####` and the key.
    questions = [
        Question(str(number), row["question"], row["answer"].partition("####")[2].replace(",", ""))
        for number, row in enumerate(json_lines(copy.read("test.jsonl")), 1)
    ]
    return question_suite("GSM8K", questions, choices)


CONNECTOR: Final = Connector(id="gsm8k", fetch=fetch, use=use, choices=["limit"])
