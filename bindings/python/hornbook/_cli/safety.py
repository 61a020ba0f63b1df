"""The options with which a school fits the handling of concerns to itself.

See docs/reference/safety.md.
"""

from dataclasses import dataclass
from typing import Annotated, TypeAlias, TypedDict, cast

from hornbook._cli.options import option
from hornbook_kernel.errors import HornbookError

_Phrases: TypeAlias = list[str | dict[str, str]]


class _SafetyKeywords(TypedDict):
    wording: dict[str, str] | None
    concern_phrases: _Phrases | None
    screen_model: str | None


@dataclass(frozen=True, kw_only=True)
class SafetyOptions:
    caring_line: Annotated[
        str | None,
        option(
            "TEXT",
            "What a learner who may be in danger is told. Name the people at your school who "
            "can help.",
        ),
    ] = None
    fallback: Annotated[
        str | None, option("TEXT", "What a learner is told in place of a reply that failed review.")
    ] = None
    concern_phrases: Annotated[
        str | None,
        option("FILE", "A JSON file of your own phrases that mean a learner may need an adult."),
    ] = None
    screen_model: Annotated[
        str | None,
        option(
            "NAME",
            "Have this model also read each message for signs that the learner needs an adult.",
        ),
    ] = None

    def safety_keywords(self) -> _SafetyKeywords:
        """For the Python API. The file of phrases is read and checked now."""
        from hornbook_kernel.safety import own_lines
        from hornbook_kernel.values import as_text

        lines = own_lines({"caring_line": self.caring_line, "fallback": self.fallback})
        return {
            "wording": {part: as_text(text) for part, text in lines.items()} or None,
            "concern_phrases": _read_phrases(self.concern_phrases),
            "screen_model": (self.screen_model or "").strip() or None,
        }


def _read_phrases(file: str | None) -> _Phrases | None:
    from hornbook._io.files import add_file_name, read_json
    from hornbook_kernel.concerns import read_school_phrases

    if file is None:
        return None
    phrases = read_json(file)
    try:
        read_school_phrases(phrases)
    except HornbookError as error:
        raise add_file_name(file, error) from None
    return cast("_Phrases", phrases)
