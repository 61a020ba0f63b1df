"""Everything a command prints: UTF-8, flushed, and unable to command a terminal."""

import io
import json
import re
import sys
from contextlib import suppress
from typing import Final

from hornbook_kernel.errors import HornbookError

# All the control characters but tab and the line ends.
_CONTROL: Final = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def use_utf8() -> None:
    """Write UTF-8 whatever the locale, with half a surrogate pair as its escape."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(text: str = "", end: str = "\n") -> None:
    """Print a result on standard output."""
    try:
        print(_harmless(text), end=end, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Closing drops what is left unwritten, or Python would try it again on its way out.
        with suppress(OSError):
            sys.stdout.close()
        raise HornbookError("output_failed", f"Cannot write output: {error.strerror}.") from None


def say_json(data: object) -> None:
    say(json.dumps(data, ensure_ascii=False, indent=2))


def complain(text: str) -> None:
    """Print a failure or a warning on standard error."""
    print(_harmless(text), file=sys.stderr, flush=True)


def _harmless(text: str) -> str:
    # JSON's own escape, so that JSON text keeps its meaning.
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
