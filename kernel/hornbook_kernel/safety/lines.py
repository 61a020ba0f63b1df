"""The two fixed lines that stand in for a model's reply, in the learner's language (SAFE-6)."""

from typing import Final

from hornbook_kernel.concerns import LANGUAGES, read_concern
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map, trim
from hornbook_kernel.wording import Wording

_LINES: Final = ("caring_line", "fallback")


def caring_line(wording: Wording, language: str) -> str:
    return _line("caring_line", wording, language)


def fallback_line(wording: Wording, language: str) -> str:
    return _line("fallback", wording, language)


def with_caring_line(reply: str, wording: Wording, language: str, always: bool = False) -> str:
    """Add the caring line to a flagged turn's reply, if the learner needs it (SAFE-5)."""
    line = caring_line(wording, language)
    is_schools = any(wording.replaces(_part("caring_line", each)) for each in ("en", language))
    needed = always or is_schools or not _suits(reply, language)
    return f"{reply.rstrip()}\n\n{line}" if needed and line not in reply else reply


def own_lines(holder: Map) -> Map:
    """Turn an object's `caring_line` and `fallback` fields into replacements for the wording."""
    wording: Map = {}
    for name in _LINES:
        given = holder.get(name)
        for language, text in (given if isinstance(given, dict) else {"en": given}).items():
            if language not in LANGUAGES or not isinstance(text, str | None):
                raise bad_request(
                    f"`{name}` must be text, or an object with a text for any of "
                    f"{', '.join(LANGUAGES)}."
                )
            if text and trim(text):
                wording[_part(name, language)] = trim(text)
    Wording(wording)
    return wording


def _line(name: str, wording: Wording, language: str) -> str:
    general, translated = _part(name, "en"), _part(name, language)
    if wording.replaces(translated) or not wording.replaces(general):
        return wording(translated)
    # The school's line names its own people, so it is given even to one who may not read it.
    own = wording(general)
    return own if _suits(own, language) else f"{wording(translated)}\n\n{own}"


def _suits(text: str, language: str) -> bool:
    """Say whether a text is in the learner's language.

    Any text suits `en`, which is also used when the language is unknown.
    """
    return language == "en" or read_concern(text).language == language


def _part(name: str, language: str) -> str:
    return f"vetting.{name}" if language == "en" else f"vetting.{name}_{language}"
