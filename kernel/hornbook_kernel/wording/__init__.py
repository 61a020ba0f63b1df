"""Every sentence that the kernel says to a model or a learner, as one table of named parts.

The table is the JSON files beside this one, a file for each area, so that a port can load
it. The part `safety` in `vetting.json` is named `vetting.safety`. A part's slots are
written `{name}`. Messages for operators (errors, warnings) are not here.
"""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Final

from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map

_SLOT: Final = re.compile(r"\{([a-z_]+)\}")
_BRACE: Final = re.compile(f"{_SLOT.pattern}|[{{}}]")


@cache
def default_parts() -> Mapping[str, str]:
    return {
        f"{file.name.removesuffix('.json')}.{name}": text
        for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".json")
        for name, text in json.loads(file.read_bytes()).items()
    }


class Wording:
    """The table, with a host's replacements for some of its parts."""

    def __init__(self, overrides: Map | None = None) -> None:
        self._overrides = {
            name: _replacement(name, text) for name, text in (overrides or {}).items()
        }

    def __call__(self, name: str, /, **slots: str | int) -> str:
        """Give a part with its slots filled. The text put in a slot is not searched for slots."""
        part = self._overrides.get(name) or default_parts()[name]
        return _as_format(part).format_map(slots) if "{" in part else part

    @property
    def replacements(self) -> tuple[tuple[str, str], ...]:
        """The host's own parts. Two tables with the same replacements say the same."""
        return tuple(self._overrides.items())

    def replaces(self, name: str) -> bool:
        """Whether the host has given its own text for the part."""
        return name in self._overrides

    def with_parts(self, overrides: Map) -> "Wording":
        return Wording({**self._overrides, **overrides}) if overrides else self


@lru_cache(maxsize=1024)
def _as_format(part: str) -> str:
    """Give a part as a format string, in which only the slots are fields."""
    return _BRACE.sub(lambda found: found[0] if found[1] else 2 * found[0], part)


def _replacement(name: str, text: object) -> str:
    """Check a host's replacement for a part, and give it back.

    It must keep every slot, so that no translation can lose the key or the safety prefix.
    """
    if name not in default_parts():
        raise bad_request(f"The wording has no part named `{name}`.")
    if not isinstance(text, str) or not text:
        raise bad_request(f"The wording part `{name}` must be text that is not empty.")
    slots = set(_SLOT.findall(default_parts()[name]))
    if set(_SLOT.findall(text)) != slots:
        listed = ", ".join(f"{{{slot}}}" for slot in sorted(slots)) or "none"
        raise bad_request(f"The wording part `{name}` must have exactly these slots: {listed}.")
    return text
