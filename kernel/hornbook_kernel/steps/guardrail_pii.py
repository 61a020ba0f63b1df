"""Finding personal data in text by its shape, with no model (GUARD-2).

Every pattern takes time in proportion to the text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.values import WHITESPACE


@dataclass(frozen=True, slots=True)
class _Kind:
    name: str
    pattern: str
    confirms: Callable[[str], bool] = bool

    def redact(self, text: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            return f"[{self.name}]" if self.confirms(found[0]) else found[0]

        return re.sub(self.pattern, replacement, text, flags=re.ASCII)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


_GAP: Final = f"[{WHITESPACE}.-]"
_INTERNATIONAL: Final = rf"\+\d{{1,3}}(?:{_GAP}?\d{{2,4}}){{2,4}}"
_NORTH_AMERICAN: Final = rf"\(?\d{{3}}\)?{_GAP}\d{{3}}{_GAP}\d{{4}}"

_KINDS: Final = (
    # A word with no domain matches too, so that it is not tried again from each of its letters.
    _Kind("email address", r"[\w.%+-]++(?:@[A-Za-z\d.-]+\.[A-Za-z]{2,})?", lambda w: "@" in w),
    _Kind("payment card number", r"(?<!\d)(?:\d[ -]?){12,18}\d(?!\d)", _passes_luhn),
    _Kind("US Social Security number", r"(?<!\d)\d{3}-\d{2}-\d{4}(?!\d)"),
    _Kind("phone number", rf"(?<![\w+])(?:{_INTERNATIONAL}|{_NORTH_AMERICAN})(?!\d)"),
)


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each piece of personal data replaced by its kind, and the kinds found."""
    found = []
    for kind in _KINDS:
        before, text = text, kind.redact(text)
        if text != before:
            found.append(kind.name)
    return text, found
