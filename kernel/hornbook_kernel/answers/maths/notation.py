"""The data under spec/answers/ that mathematics is read with."""

from typing import Any, Final

from hornbook_kernel.answers.languages import language_files, load_data

_NOTATION: Final = load_data("mathematics.json")
_UNITS: Final = load_data("units.json")

SPELLINGS: Final[dict[str, str]] = {
    spelling: sign for sign, spellings in _NOTATION["spellings"].items() for spelling in spellings
}
"""The sign that each other way of writing it stands for."""
SHORT_WORDS: Final[frozenset[str]] = frozenset(_NOTATION["short_words"])
"""Words that are short enough to be taken for a product of variables."""
WORD_LETTERS: Final[frozenset[str]] = frozenset(_NOTATION["word_letters"])
"""Letters that are also words."""
JOINING_LETTERS: Final[dict[str, str]] = _NOTATION["joining_letters"]
"""Letters that are "and" or "or" in some language."""

UNIT_ROWS: Final[list[dict[str, Any]]] = _UNITS["units"]
PREFIX_ROWS: Final[list[dict[str, str]]] = _UNITS["prefixes"]
ANY_CASE_SYMBOLS: Final[list[str]] = _UNITS["any_case"]


def form_phrases(request: str) -> list[str]:
    """The phrases, in every language, by which a question makes this request."""
    listed = (language.get("forms", {}) for language in language_files().values())
    return [phrase for forms in listed for phrase in forms.get(request, ())]
