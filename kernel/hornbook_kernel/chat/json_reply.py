"""The JSON in what a model wrote, which may stand in a code fence or among other words."""

from contextlib import suppress

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Value, parse_json


def read_json(reply: str, lists_too: bool = False) -> Value:
    """Parse the whole reply as JSON, or else the text between its outermost brackets.

    Gives None if neither is JSON. Square brackets count only with `lists_too`.
    """
    openers, closers = ("{[", "}]") if lists_too else ("{", "}")
    start = min((reply.find(opener) for opener in openers if opener in reply), default=0)
    for candidate in (reply, reply[start : max(map(reply.rfind, closers)) + 1]):
        with suppress(HornbookError):
            return parse_json(candidate)
    return None
