"""Text in a table that a spreadsheet will open."""

import re
from typing import Final

# In many countries a spreadsheet also starts a cell after a semicolon or a tab.
_FORMULA_START: Final = re.compile(r"(?:\A|[;\t\r\n])(?=[^\S\t\r\n]*+[\"=+\-@＝＋－＠])")


def escape_formula(text: str) -> str:
    """An apostrophe goes wherever a spreadsheet could take a formula to begin."""
    return _FORMULA_START.sub(r"\g<0>'", text)
