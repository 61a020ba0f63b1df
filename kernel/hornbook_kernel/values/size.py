"""How big a value is, found without writing it out."""

from hornbook_kernel.errors import HornbookError, limit_exceeded
from hornbook_kernel.limits import NESTING, VALUE_OVERHEAD, VALUE_SIZE
from hornbook_kernel.values.kinds import Value
from hornbook_kernel.values.text import length


def size_of(value: Value, most: int = VALUE_SIZE) -> int:
    """The length of every text and key in the value, plus `VALUE_OVERHEAD` for each value.

    Raises `limit_exceeded` as soon as the size passes `most` or the nesting its limit.
    A member that appears twice counts twice, as it would when written out, so a small
    structure that doubles at each level is refused in time bounded by `most`.
    """
    size = VALUE_OVERHEAD
    level, depth = [value], 0
    while level:
        depth += 1
        below: list[Value] = []
        for member in level:
            if isinstance(member, str):
                size += len(member) if member.isascii() else length(member)
                if size > most:
                    raise too_large(most)
                continue
            if isinstance(member, dict):
                keys = "".join(member)
                size += len(keys) if keys.isascii() else length(keys)
                size += VALUE_OVERHEAD * len(member)
                below += member.values()
            elif isinstance(member, list):
                size += VALUE_OVERHEAD * len(member)
                below += member
            else:
                continue
            if size > most:
                raise too_large(most)
            if depth > NESTING:
                raise too_deep(NESTING)
        level = below
    return size


def too_large(most: int = VALUE_SIZE) -> HornbookError:
    return limit_exceeded(f"A value would be larger than the limit of {most:,} units.")


def too_deep(nesting: int) -> HornbookError:
    return limit_exceeded(f"Lists and objects are nested more than {nesting} deep, the limit.")
