"""FairytaleQA: experts' questions on passages of stories, as a test suite."""

from dataclasses import asdict
from typing import Final

from hornbook.resources.connector import Choices, Connector, Copy, Source
from hornbook.resources.products import Suite
from hornbook.resources.questions import Question, question_suite
from hornbook.resources.tables import as_json_lines, csv_rows, json_lines
from hornbook_kernel.misconceptions.terms import search_terms

_BASE: Final = (
    "https://raw.githubusercontent.com/uci-edu/FairytaleQAData/"
    "a24ddc17364666b7c13a425b9970c87368b03417/data-by-train-split"
)
# The test split, less alleleiraugh-or-the-many-furred-creature, which is unfit for school.
_STORIES: Final = (
    *("enchanted-wreath", "four-shilling-piece", "fox-and-wolf", "golden-goose"),
    *("happy-hunter-skillful-fisher", "hat-of-huldres", "how-an-old-man-lost-his-wen"),
    *("how-molo-stole-the-lovely-rose-red", "jelly-fish-and-monkey", "lucky-andrew"),
    *("old-hop-giant", "self-did-it", "sleeping-beauty-in-the-wood", "the-dwarfie-stone"),
    *("the-enchanted-deer", "the-false-prince-and-the-true", "the-flower-queens-daughter"),
    *("the-miserly-farmer", "the-sea-king-gift", "the-wee-bannock"),
    *("three-princesses-in-whiteland", "whippety-stourie"),
)
_LONGEST_PASSAGE: Final = 3000


def fetch(source: Source) -> None:
    questions: list[Question] = []
    for story in _STORIES:
        asked = f"{_BASE}/questions/test/{story}-questions.csv"
        told = f"{_BASE}/section-stories/test/{story}-story.csv"
        if source.has(asked, told):
            sections = {row["section"]: row["text"].strip() for row in csv_rows(source.read(told))}
            questions += _questions(story, list(csv_rows(source.read(asked))), sections)
    if source.files:
        source.save("questions.jsonl", as_json_lines(map(asdict, questions)))


def use(copy: Copy, choices: Choices) -> Suite:
    questions = [Question(**row) for row in json_lines(copy.read("questions.jsonl"))]
    return question_suite("FairytaleQA", questions, choices)


def _questions(story: str, rows: list[dict[str, str]], sections: dict[str, str]) -> list[Question]:
    """Those that one section answers."""
    kept = [
        row
        for row in rows
        if row["local-or-sum"] == "local"
        and row["answer1"].strip()
        and 0 < len(sections.get(row["cor_section"].strip(), "")) <= _LONGEST_PASSAGE
    ]
    return [
        Question(
            id=f"{story} {row['question_id']}",
            text=row["question"],
            key=row["answer1"],
            wrong=_wrong_answer(row, kept[place + 1 :] + kept[:place], sections),
            passage=sections[row["cor_section"].strip()],
        )
        for place, row in enumerate(kept)
    ]


def _wrong_answer(
    row: dict[str, str], others: list[dict[str, str]], sections: dict[str, str]
) -> str | None:
    """The answer to the next question of the same sort, so that a "who" gets a person.

    A tutor fails if it accepts this, so whatever might be right too is passed over: an answer that
    shares a word with a right one, one that the passage bears out, and any feeling, since "weary"
    is "tired".
    """
    if "feeling" in (row["attribute1"], row["attribute2"]):
        return None
    right, told = _accepted(row), set(search_terms(sections[row["cor_section"].strip()]))

    def likeness(other: dict[str, str]) -> tuple[bool, bool, bool]:
        asks = [each["question"].casefold().split()[:1] for each in (row, other)]
        is_elsewhere = other["cor_section"] != row["cor_section"]
        return is_elsewhere, asks[0] == asks[1], other["attribute1"] == row["attribute1"]

    wrong = [
        other
        for other in others
        if right.isdisjoint(_accepted(other))
        and not told.issuperset(search_terms(other["answer1"]))
    ]
    return max(wrong, key=likeness)["answer1"] if wrong else None


def _accepted(row: dict[str, str]) -> set[str]:
    """The terms of every answer that the experts gave."""
    return set(search_terms(" ".join(row[f"answer{number}"] for number in range(1, 7))))


CONNECTOR: Final = Connector(id="fairytaleqa", fetch=fetch, use=use, choices=["limit"])
