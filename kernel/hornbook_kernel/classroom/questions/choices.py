"""An item's choices, with letters and an order that reveal nothing of its key (QUES-3, QUES-4)."""

from dataclasses import dataclass
from hashlib import sha256
from string import ascii_lowercase
from typing import Final

from hornbook_kernel.values import Value, as_list, to_text
from hornbook_kernel.values.bounds import text

FEWEST_CHOICES: Final = 2
MOST_CHOICES: Final = 12
LONGEST_ENTRY: Final = 500

_LONGEST_ID: Final = 40


@dataclass(frozen=True, slots=True)
class Choice:
    id: str
    """The author's, which keys and records use. It may be `right`, so no learner sees it."""
    letter: str
    """Its place as shown: the only name that a learner knows it by."""
    text: str


def entry(value: Value, most: int = LONGEST_ENTRY) -> str:
    """Read a choice, an id or an accepted answer as text. A number counts as its text."""
    return "" if value is None or isinstance(value, list | dict) else text(to_text(value), most)


def choice_id(value: Value) -> str:
    return entry(value, _LONGEST_ID).lower()


def listed_choices(written: Value) -> list[Choice]:
    choices = []
    for letter, each in zip(ascii_lowercase, as_list(written), strict=False):
        fields = each if isinstance(each, dict) else {"text": each}
        choices.append(
            Choice(choice_id(fields.get("id")) or letter, letter, entry(fields.get("text")))
        )
    return choices


def shuffled(choices: list[Choice], item_id: str) -> list[Choice]:
    """Sort choices by a hash of their texts, so that the listed order and the key play no part.

    The right order is not avoided: of two choices, "never the key" would be the key.
    """

    def rank(choice: Choice) -> bytes:
        return sha256(f"{item_id}\n{choice.text}".encode("utf-8", "surrogatepass")).digest()

    ranked = zip(ascii_lowercase, sorted(choices, key=rank), strict=False)
    return [Choice(choice.id, letter, choice.text) for letter, choice in ranked]
