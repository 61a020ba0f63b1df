"""The data files under spec/answers/, and the locale that a course or a call names (ANS-37)."""

import json
import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Final

DEFAULT_LANGUAGE: Final = "en"
_FOLDER: Final = files("hornbook_kernel") / "spec" / "answers"


@dataclass(frozen=True, slots=True)
class Locale:
    language: str = ""
    """A code such as `es`, which need not have a language file. Empty when none is named."""
    decimal_mark: str = ""
    """A point or a comma. Empty when it is not known."""
    tag: str = field(default="", compare=False)
    """As it was named."""


NO_LOCALE: Final = Locale()


@lru_cache(maxsize=64)
def read_locale(tag: str) -> Locale:
    """Read a tag such as `es-MX`. One whose language CLDR does not know names no locale."""
    language, *rest = re.split("[-_.]", tag.strip().lower())
    marks = _decimal_marks()
    names = (*(f"{language}-{region}" for region in rest), language)
    found = (Locale(language, marks[name], tag) for name in names if name in marks)
    return next(found, NO_LOCALE)


@cache
def _decimal_marks() -> dict[str, str]:
    marks = load_data("decimal-marks.json")["marks"]
    return {tag: mark for mark, tags in marks.items() for tag in tags}


@cache
def notation() -> dict[str, Any]:
    """The characters and marks that every language shares."""
    return load_data("notation.json")


@cache
def language_files() -> dict[str, dict[str, Any]]:
    """Each language's file by its code: English first, and the rest in alphabetical order."""
    names = [path.name for path in (_FOLDER / "languages").iterdir()]
    codes = [name.removesuffix(".json") for name in names if name.endswith(".json")]
    codes.sort(key=lambda code: (code != DEFAULT_LANGUAGE, code))
    return {code: load_data(f"languages/{code}.json") for code in codes}


def load_data(name: str) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(_FOLDER.joinpath(*name.split("/")).read_text("utf-8"))
    return data
