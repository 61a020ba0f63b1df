"""An item as a learner gets it, and in words for a model (QUES-7, QUES-24, QUES-25)."""

from collections.abc import Iterable, Iterator

from hornbook_kernel.classroom.questions.choices import Choice
from hornbook_kernel.classroom.questions.items import Item
from hornbook_kernel.classroom.questions.marking import chosen
from hornbook_kernel.values import Map, Value, as_text, length, number_text
from hornbook_kernel.values.bounds import line
from hornbook_kernel.values.remembering import remembered


def learner_view(item: Item, *, hints: bool = True) -> Map:
    """Give an item as a learner gets it.

    It is built field by field, so that nothing an author adds can slip through.
    """
    view: Map = {
        "id": item.id,
        "type": item.type,
        "prompt": item.prompt,
        "points": item.points,
        "hints": len(item.hints) if hints else 0,
        "gradable": item.gradable,
    }
    if item.choices:
        view["choices"] = [{"id": choice.letter, "text": choice.text} for choice in item.choices]
    if item.type == "cloze":
        view["blanks"] = len(item.accepted)
    if item.type == "code":
        view |= {"language": item.language, "starter": item.starter}
    return view


def question_text(item: Item) -> str:
    return "\n".join([item.prompt, *_lettered(item.choices)])


def response_text(item: Item, response: Value) -> str:
    if item.choices:
        return "; ".join(_lettered(chosen(item, response)))
    if isinstance(response, list):
        return "; ".join(f"[[{n}]] {as_text(blank)}" for n, blank in enumerate(response, 1))
    return as_text(response)


def key_text(item: Item) -> str:
    """The key under the headings that answer checks read (ANS-13). Empty if there is none."""
    return "\n".join(f"{heading}: {_one_line(text)}" for heading, text in _key_lines(item) if text)


def _key_lines(item: Item) -> Iterator[tuple[str, str]]:
    if item.type == "cloze":
        yield from ((f"Blank {n}", " | ".join(each)) for n, each in enumerate(item.accepted, 1))
    elif item.accepted:
        yield "Accepted answers", " | ".join(item.accepted[0])
    elif item.right:
        several = "Correct order" if item.type == "order" else "Correct answers"
        heading = several if len(item.right) > 1 else "Correct answer"
        yield heading, "; ".join(_lettered(item.right))
    yield "A model answer", item.model
    yield "Explanation", item.explanation
    if item.tolerance:
        yield "Explanation", f"±{number_text(float(item.tolerance))}"


def _lettered(choices: Iterable[Choice]) -> list[str]:
    return [f"{choice.letter.upper()}) {_one_line(choice.text)}" for choice in choices]


@remembered
def _one_line(text: str) -> str:
    return line(text, length(text))
