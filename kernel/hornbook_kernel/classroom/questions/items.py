"""Reads a question set's items, and refuses any whose key cannot be used (QUES-1 to QUES-6)."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.languages import NO_LOCALE, Locale, read_locale
from hornbook_kernel.classroom.questions.choices import (
    FEWEST_CHOICES,
    MOST_CHOICES,
    Choice,
    choice_id,
    entry,
    listed_choices,
    shuffled,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    cut,
    is_number,
    number_text,
    to_text,
)
from hornbook_kernel.values.bounds import line, text

BLANK: Final = re.compile(r"\[\[([1-9][0-9]?)\]\]")
LONGEST_RESPONSE: Final = 8000

_ID: Final = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
_MOST_ITEMS: Final = 200
_MOST_HINTS: Final = 5
_MOST_ACCEPTED: Final = 20
_MOST_POINTS: Final = 100


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    type: str
    prompt: str
    skill: str
    points: float
    hints: tuple[str, ...]
    explanation: str
    choices: tuple[Choice, ...] = ()
    """In the order shown."""
    right: tuple[Choice, ...] = ()
    """The right choices; for `order`, all of them in the right order."""
    accepted: tuple[tuple[str, ...], ...] = ()
    """An accept list for each blank of a `cloze`, or the one of a `fill` or `short`."""
    tolerance: Fraction = Fraction(0)
    case: bool = False
    model: str = ""
    show_model: bool = False
    language: str = ""
    starter: str = ""
    locale: Locale = NO_LOCALE

    @property
    def gradable(self) -> bool:
        return bool(self.right or self.accepted)


def read_items(written: Value, locale: str = "") -> tuple[Item, ...]:
    """The items that can be asked on a page, which leaves out those that are `spoken`."""
    if len(listed := as_list(written)) > _MOST_ITEMS:
        message = f"A question set holds at most {_MOST_ITEMS} questions, not {len(listed)}."
        raise HornbookError("invalid_question", message, 400)
    items: dict[str, Item] = {}
    for position, fields in enumerate(map(as_map, listed), 1):
        if fields.get("type") != "spoken":
            name = _name(fields, position)
            while name in items:
                name += f"-{position}"
            items[name] = _read(fields, name, locale)
    return tuple(items.values())


def read_item(written: Value, locale: str = "") -> Item:
    return _read(as_map(written), _name(as_map(written), 1), locale)


def _name(fields: Map, position: int) -> str:
    name = as_text(fields.get("id"))
    return name if _ID.fullmatch(name) else f"q{position}"


def _read(fields: Map, name: str, locale: str) -> Item:
    points = fields.get("points")
    hints = filter(None, (text(hint, 1000) for hint in as_list(fields.get("hints"))))
    item = Item(
        id=name,
        type=as_text(fields.get("type")),
        prompt=text(fields.get("prompt"), 4000),
        skill=line(fields.get("skill"), 80),
        points=min(points, _MOST_POINTS) if is_number(points) and points >= 0 else 1,
        hints=tuple(hints)[:_MOST_HINTS],
        explanation=text(fields.get("explanation"), 3000),
        locale=read_locale(locale),
    )
    if item.type not in _READERS:
        raise _unusable(item, f"needs a `type` that is one of {', '.join(_READERS)}")
    if not item.prompt:
        raise _unusable(item, "needs a `prompt`")
    return _READERS[item.type](item, fields, as_map(fields.get("answer")))


def _unusable(item: Item, complaint: str) -> HornbookError:
    return HornbookError("invalid_question", f'The question "{item.id}" {complaint}.', 400)


def _choices(item: Item, fields: Map) -> list[Choice]:
    choices = listed_choices(fields.get("choices"))
    if not FEWEST_CHOICES <= len(choices) <= MOST_CHOICES or not all(c.text for c in choices):
        raise _unusable(item, f"needs {FEWEST_CHOICES} to {MOST_CHOICES} `choices`, each with text")
    if len({choice.id for choice in choices}) < len(choices):
        raise _unusable(item, "has two `choices` with one id")
    return choices


def _picked(item: Item, fields: Map, answer: Map) -> Item:
    choices = _choices(item, fields)
    key = "choice" if item.type == "single" else "choices"
    named = [answer.get(key)] if item.type == "single" else as_list(answer.get(key))
    ids = set(map(choice_id, named))
    right = tuple(choice for choice in choices if choice.id in ids)
    if not right or len(right) < len(ids):
        raise _unusable(item, f"needs `answer.{key}` to name what is right by a choice's id")
    return replace(item, choices=tuple(choices), right=right)


def _ordered(item: Item, fields: Map, answer: Map) -> Item:
    listed = _choices(item, fields)
    shown = {choice.id: choice for choice in shuffled(listed, item.id)}
    order = [choice_id(each) for each in as_list(answer.get("order"))]
    if sorted(order) != sorted(shown):
        order = [choice.id for choice in listed]
    return replace(item, choices=tuple(shown.values()), right=tuple(shown[id_] for id_ in order))


def in_locale(item: Item, value: Value) -> Value:
    """A JSON number as it is typed in the item's locale, where `1.125` may mean 1125."""
    has_comma = is_number(value) and item.locale.decimal_mark == ","
    return to_text(value).replace(".", ",") if has_comma else value


def _accept_list(item: Item, written: Value) -> tuple[str, ...]:
    entries = written if isinstance(written, list) else [written]
    return tuple(filter(None, (entry(in_locale(item, each)) for each in entries)))[:_MOST_ACCEPTED]


def _filled(item: Item, _: Map, answer: Map) -> Item:
    if not (accept := _accept_list(item, answer.get("accept"))):
        raise _unusable(item, "needs at least one answer in `answer.accept`")
    slack = answer.get("tolerance")
    if item.type == "fill" and is_number(slack) and 0 < slack < math.inf:
        item = replace(item, tolerance=Fraction(number_text(slack)))
    return replace(item, accepted=(accept,), case=answer.get("case") is True)


def _cloze(item: Item, _: Map, answer: Map) -> Item:
    numbers = {int(number) for number in BLANK.findall(item.prompt)}
    if not numbers or max(numbers) != len(numbers):
        raise _unusable(item, "needs blanks in its prompt, numbered from [[1]] with none left out")
    blanks = as_list(answer.get("blanks"))[: len(numbers)]
    accepted = tuple(_accept_list(item, blank) for blank in blanks)
    if len(accepted) < len(numbers) or not all(accepted):
        raise _unusable(item, "needs a list of answers in `answer.blanks` for each blank")
    return replace(item, accepted=accepted, case=answer.get("case") is True)


def _short(item: Item, fields: Map, answer: Map) -> Item:
    return (_filled if _accept_list(item, answer.get("accept")) else _open)(item, fields, answer)


def _open(item: Item, fields: Map, answer: Map) -> Item:
    model = text(answer.get("model"), LONGEST_RESPONSE)
    return replace(item, model=model, show_model=bool(model) and fields.get("show_model") is True)


def _code(item: Item, fields: Map, answer: Map) -> Item:
    return replace(
        item,
        model=text(answer.get("model"), LONGEST_RESPONSE),
        language=line(fields.get("language"), 40) or "python",
        starter=cut(as_text(fields.get("starter")), LONGEST_RESPONSE),
    )


_READERS: Final[dict[str, Callable[[Item, Map, Map], Item]]] = {
    "single": _picked,
    "multiple": _picked,
    "order": _ordered,
    "fill": _filled,
    "cloze": _cloze,
    "short": _short,
    "open": _open,
    "code": _code,
}
