"""An activity: the teacher's settings, and what its replies are checked against (GATE-1)."""

import re
from dataclasses import dataclass, field
from typing import Final, TypeGuard

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import course_lines
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.safety import own_lines
from hornbook_kernel.teaching import normalise, teaching_warnings
from hornbook_kernel.teaching.speaking_first import speaks_up
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map, as_text, to_text, trim
from hornbook_kernel.values.bounds import filled
from hornbook_kernel.vetting.settings import MISNAMED_KEYS, misnamed_key

CHECK_FIELDS: Final = (
    *("guideline", "reference"),
    *("question", "answer_key", "key_concepts", "explanation", "locale"),
)
PSEUDONYM_RULE: Final = "1 to 128 of A-Z a-z 0-9 . _ : -, starting with a letter or a digit"

_PSEUDONYM: Final = re.compile("[A-Za-z0-9][A-Za-z0-9._:-]{0,127}")


@dataclass(frozen=True, slots=True)
class Activity:
    title: str = ""
    teaching: Map | None = None
    wording: Map = field(default_factory=dict)
    """Its own caring line and fallback, as parts of the wording."""
    check: Map = field(default_factory=dict)
    """Those of `CHECK_FIELDS` that it sets."""

    @property
    def warnings(self) -> list[str]:
        """The teaching settings that a gateway does not act on."""
        found = [message for _, message in teaching_warnings(self.teaching)]
        sections = (None, *as_map(as_map(self.teaching).get("sections")))
        if any(speaks_up(self.teaching, section) for section in sections):
            found.append("A gateway does not act on `speaks_up`: it only answers your app's calls.")
        return found


def is_pseudonym(value: Value) -> TypeGuard[str]:
    return isinstance(value, str) and bool(_PSEUDONYM.fullmatch(value))


def read_activities(document: Value) -> list[Activity]:
    """Read a package's activities that have settings, or the one activity of another file.

    Raises `invalid_activity` if there is none.
    """
    content = as_map(document)
    if content.get("format") == PACKAGE_FORMAT:
        listed = map(as_map, as_list(as_map(content.get("course")).get("activities")))
        lines = course_lines(content)
        check = filled({"locale": as_text(as_map(content.get("course")).get("locale"))})
        found = [
            Activity(trim(as_text(a.get("title"))), _settings(a), lines, check) for a in listed
        ]
    elif content.keys() & {"teaching", *CHECK_FIELDS, *MISNAMED_KEYS}:
        found = [_wrapped(Fields(content, "activity"))]
    else:
        found = [Activity(teaching=_settings({"teaching": content}))]
    if usable := [a for a in found if a.teaching or a.check.keys() & {"guideline", "answer_key"}]:
        return usable
    raise _invalid("It holds no teaching settings, `guideline` or `answer_key`.")


def _wrapped(fields: Fields) -> Activity:
    for name in filter(fields.__contains__, MISNAMED_KEYS):
        raise _invalid(misnamed_key(name))
    for name in ("guideline", "reference", "question", "explanation", "locale"):
        fields.text(name, "")
    given = {name: fields.value(name) for name in CHECK_FIELDS}
    check = {name: value for name, value in given.items() if trim(to_text(value))}
    if isinstance(check.get("answer_key"), list | dict | bool):
        raise _invalid("`answer_key` must be text or a number.")
    if "answer_key" in check and "question" not in check:
        raise _invalid("An `answer_key` needs its `question`.")
    title = trim(fields.text("title", ""))
    return Activity(title, _settings(fields.entries), own_lines(fields.entries), check)


def _settings(holder: Map) -> Map | None:
    settings = as_map(holder.get("teaching"))
    return settings if normalise(settings) else None


def _invalid(message: str) -> HornbookError:
    return HornbookError("invalid_activity", message, 400)
