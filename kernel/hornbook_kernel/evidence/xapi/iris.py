"""Text made fit for an IRI or a statement. A store refuses a whole batch over one bad IRI."""

import re
from typing import Final
from urllib.parse import quote

from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.evidence.xapi.vocabulary import (
    CONTEXT_EXTENSIONS,
    EXTENSION,
    RESULT_EXTENSIONS,
)
from hornbook_kernel.values import Value, to_string, well_formed

# RFC 3987's `ucschar`, less the marks of direction that its section 4.1 forbids.
_BEYOND_ASCII: Final = (
    "\u00a0-\u200d\u2010-\u2029\u202f-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U000e1000-\U000efffd"
) + "".join(f"{chr(plane << 16)}-{chr(plane << 16 | 0xFFFD)}" for plane in range(1, 14))
_IN_A_PART: Final = r"A-Za-z0-9\-_.!~*'()"
_IN_A_PATH: Final = f"{_IN_A_PART}$&+,;=:@/?{_BEYOND_ASCII}"

_NOT_IN_A_PART: Final = re.compile(f"[^{_IN_A_PART}]+")
_NOT_IN_A_PATH: Final = re.compile(f"[^{_IN_A_PATH}]+")

_RUN: Final = f"(?:[{_IN_A_PATH}]|%[0-9A-Fa-f]{{2}})*+"
_WITH_A_HOST: Final = re.compile(
    rf"[A-Za-z][A-Za-z0-9+.-]*+://(?!/)(?P<rest>(?:\[[0-9A-Fa-f:.]++\])?{_RUN}(?:#{_RUN})?)"
)


def part(value: Value) -> str:
    """One segment of a path (XAPI-10)."""
    text = value if isinstance(value, str) else to_string(value)
    return text if text.isalnum() and text.isascii() else _NOT_IN_A_PART.sub(_encoded, text)


class _Extensions(dict[str, str]):
    """The IRI of each key. The listed keys are looked up, and any other is worked out."""

    def __missing__(self, key: str) -> str:
        return EXTENSION + _NOT_IN_A_PATH.sub(_encoded, key)


EXTENSION_IRIS: Final = _Extensions(
    {key: EXTENSION + key for key in CONTEXT_EXTENSIONS | RESULT_EXTENSIONS}
)
"""A key is changed only where an IRI could not hold it (XAPI-11)."""


def has_host(text: str) -> bool:
    """Whether the text, exactly as it stands, is an IRI that names a host (XAPI-4)."""
    iri = _WITH_A_HOST.fullmatch(text)
    if iri is None or any(map(str.isspace, text)):
        return False
    try:
        read_url(f"https://{iri['rest']}")
    except UrlError:
        return False
    return True


def _encoded(characters: re.Match[str]) -> str:
    return quote(well_formed(characters[0]), safe="")
