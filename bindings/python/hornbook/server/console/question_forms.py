"""A question as the editor's form holds it. What the form does not show stays as it is written."""

import math
from collections.abc import Callable
from itertools import count
from string import ascii_lowercase
from typing import Final

from hornbook.server.console.forms import Form
from hornbook_kernel.classroom.questions import Item
from hornbook_kernel.classroom.questions.choices import (
    FEWEST_CHOICES,
    LONGEST_ENTRY,
    MOST_CHOICES,
    Choice,
    listed_choices,
)
from hornbook_kernel.classroom.questions.items import BLANK, LONGEST_RESPONSE
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map, Value, as_list, as_map

KINDS: Final = {
    "fill": "A typed answer, such as a number",
    "single": "Choose one",
    "multiple": "Choose all that apply",
    "order": "Put in order",
    "cloze": "Fill the gaps",
    "short": "A few words",
    "open": "A longer answer, for you to read",
    "code": "Code, for you to read",
}
MOST_HINTS: Final = 5

_MOST_ACCEPTED: Final = 20
_BETWEEN_ANSWERS: Final = " | "


def choice_rows(item: Item | None) -> list[Choice]:
    """The choices in the order of the form's rows."""
    return [*(item.right if item.type == "order" else item.choices)] if item else []


def accepted_text(item: Item | None) -> str:
    """The accepted answers as the form's box holds them."""
    if item and item.type == "cloze":
        return "\n".join(map(_BETWEEN_ANSWERS.join, item.accepted))
    return "\n".join(item.accepted[0]) if item and item.accepted else ""


def read_question(form: Form, written: Map, item: Item | None) -> Map:
    """Give `written` with the form's fields. `item` is how it reads, or None if it is new."""
    if not (prompt := form.text("prompt", "The question", 4000)):
        raise bad_request("Write the question.")
    hints = (form.text(f"hint-{n}", f"Hint {n + 1}", 1000) for n in range(MOST_HINTS))
    question = written | {"prompt": prompt}
    optional: Map = {
        "hints": [hint for hint in hints if hint],
        "explanation": form.text("explanation", "The explanation", 3000),
        "skill": form.text("skill", "The skill", 80),
    }
    answer = _KEYS[str(written["type"])](form, question, item)
    return _with(question, optional | {"answer": _with(as_map(written.get("answer")), answer)})


def tried_response(form: Form, item: Item) -> Value:
    """What a learner would send to give the answer that the teacher is trying."""
    text = form.text("trial", "The answer to try", LONGEST_RESPONSE)
    return [*text.splitlines()] if item.type == "cloze" else text


def _with(written: Map, fields: Map) -> Map:
    """A field that is empty is removed."""
    return {key: value for key, value in (written | fields).items() if value or key not in fields}


def _choices(form: Form, question: Map, item: Item | None) -> Map:
    """A choice keeps its id, since stored answers name it by that."""
    listed = as_list(question.get("choices"))
    as_written = {
        c.id: as_map(each) for c, each in zip(listed_choices(listed), listed, strict=False)
    }
    ids = [choice.id for choice in choice_rows(item)]
    names = (f"{letter}{number or ''}" for number in count() for letter in ascii_lowercase)
    unused = (name for name in names if name not in as_written)
    choices: dict[int, Map] = {}
    for row in range(MOST_CHOICES):
        if text := form.text(f"choice-{row}", f"Choice {row + 1}", LONGEST_ENTRY):
            id = ids[row] if row < len(ids) else next(unused)
            choices[row] = as_written.get(id, {}) | {"id": id, "text": text}
    if len(choices) < FEWEST_CHOICES:
        raise bad_request("Write at least two choices.")
    question["choices"] = [*choices.values()]
    _keep_ids_with_texts(list(choices.values()), choice_rows(item))
    if question["type"] == "order":
        return {"order": [choice["id"] for choice in choices.values()]}
    if question["type"] == "single":
        right = [each["id"] for row, each in choices.items() if form.raw("right") == str(row)]
    else:
        right = [each["id"] for row, each in choices.items() if form.is_on(f"right-{row}")]
    if not right:
        raise bad_request("Mark which choice is right.")
    return {"choice": right[0]} if question["type"] == "single" else {"choices": right}


def _keep_ids_with_texts(choices: list[Map], before: list[Choice]) -> None:
    """A choice that was typed into another row is still that choice."""
    for old in before:
        same = [each for each in choices if each["text"] == old.text]
        if same and all(each["id"] != old.id for each in same):
            for holder in (each for each in choices if each["id"] == old.id):
                holder["id"] = same[0]["id"]
            same[0]["id"] = old.id


def _typed(form: Form, question: Map, _: Item | None) -> Map:
    accept = form.lines("accept", "The right answers", _MOST_ACCEPTED, LONGEST_ENTRY)
    answer: Map = {"accept": [*accept], "case": form.is_on("case")}
    if question["type"] == "short":
        return answer | _model(form, question, None)
    if not accept:
        raise bad_request("Write at least one right answer.")
    return answer | {"tolerance": _tolerance(form.text("tolerance") or "0")}


def _tolerance(text: str) -> float:
    try:
        tolerance = float(text)
    except ValueError:
        tolerance = math.nan
    if not 0 <= tolerance < math.inf:
        raise bad_request("How far off a number may be must be written like 0.5, or left empty.")
    return tolerance


def _gaps(form: Form, question: Map, _: Item | None) -> Map:
    gaps = {int(number) for number in BLANK.findall(str(question["prompt"]))}
    if not gaps or max(gaps) != len(gaps):
        raise bad_request(
            "Mark the gaps in the question as [[1]], [[2]] and so on, with none missed."
        )
    lines = form.lines("accept", "The right answers", 99, _MOST_ACCEPTED * LONGEST_ENTRY)
    if len(lines) != len(gaps):
        raise bad_request(f"Write one line of right answers for each gap: {len(gaps)} in all.")
    return {
        "blanks": [[*line.split(_BETWEEN_ANSWERS)] for line in lines],
        "case": form.is_on("case"),
    }


def _model(form: Form, _question: Map, _item: Item | None) -> Map:
    return {"model": form.text("model", "The model answer", LONGEST_RESPONSE)}


_KEYS: Final[dict[str, Callable[[Form, Map, Item | None], Map]]] = {
    **dict.fromkeys(("single", "multiple", "order"), _choices),
    **dict.fromkeys(("fill", "short"), _typed),
    **dict.fromkeys(("open", "code"), _model),
    "cloze": _gaps,
}
