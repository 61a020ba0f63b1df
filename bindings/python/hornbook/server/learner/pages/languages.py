"""The language of a learner's pages, and its catalogue of messages. English needs none."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Final

from babel.messages.pofile import read_po

_CATALOGUES: Final = files(__package__) / "catalogues"
_OFFERED: Final = {"en", *(file.name.removesuffix(".po") for file in _CATALOGUES.iterdir())}
_PLACE: Final = re.compile(r"\{(\w+)\}")
_WISH: Final = re.compile(r"([a-z]+)[\w-]*(?:\s*;\s*q=([01](?:\.[0-9]*)?))?", re.IGNORECASE)
_LONGEST_HEADER: Final = 500


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.for_scripts: dict[str, str | list[str]] = {}
        """The messages that a page's scripts use. One that counts has a singular and a plural."""
        self._messages: dict[str, str] = {}
        self._finished: list[tuple[re.Pattern[str], str]] = []
        if code != "en":
            self._read_catalogue()

    def t(self, message: str, **values: object) -> str:
        """Translate a message that is written out in a template or a call, and fill its places."""
        return _fill(self._messages.get(message, message), values)

    def translate(self, text: str) -> str:
        """Translate a finished message, such as an error of the kernel's, which knows no language.

        Its places are found again by matching the catalogue's messages. Unknown text is unchanged.
        """
        for pattern, translation in self._finished:
            if found := pattern.fullmatch(text):
                parts = found.groupdict().items()
                return _fill(translation, {name[1:]: self.translate(part) for name, part in parts})
        return text

    def _read_catalogue(self) -> None:
        with (_CATALOGUES / f"{self.code}.po").open("rb") as file:
            catalogue = read_po(file)
        for message in catalogue:
            english, own = message.id, message.string
            if not (english and own) or message.fuzzy:
                continue
            if not (isinstance(english, str) and isinstance(own, str)):
                self.for_scripts[english[0]] = list(own)
                continue
            self._messages[english] = own
            endings = {name.rpartition(".")[2] for name, _ in message.locations}
            if "mjs" in endings:
                self.for_scripts[english] = own
            if "json" in endings or ("py" in endings and english.endswith((".", "?"))):
                self._finished.append((_pattern_of(english), own))


@cache
def language_of(code: str) -> Language:
    return Language(code)


def choose_language(accept_language: str, course_locale: str = "") -> Language:
    """The course's language if it is offered, else the browser's favourite, else English."""
    wishes = _WISH.findall(f"{course_locale},{accept_language[:_LONGEST_HEADER]}")
    by_weight = sorted(wishes, key=lambda wish: -float(wish[1] or 1))
    wanted = (code.lower() for code, weight in by_weight if float(weight or 1))
    return language_of(next((code for code in wanted if code in _OFFERED), "en"))


def _pattern_of(message: str) -> re.Pattern[str]:
    """A place that is named `number` holds only digits, so "Step outside" is not "Step 2"."""
    pattern = re.escape(message).replace(r"\{number\}", "(?P<_number>[0-9]+)")
    return re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<_\1>.+)", pattern))


def _fill(message: str, values: Mapping[str, object]) -> str:
    return _PLACE.sub(lambda place: str(values[place[1]]), message)
