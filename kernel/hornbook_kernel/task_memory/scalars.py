"""The kinds of value that the loop's formats are made of (LOOP-1, LOOP-2)."""

import math
import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Final, Literal, TypeAlias

from hornbook_kernel.task_memory.shapes import Default, Leaf, MisfitError
from hornbook_kernel.values import WHITESPACE, kind_of
from hornbook_kernel.values.numbers import LARGEST_EXACT, nearest_double

# Not RFC 3339, which `values.parse_time` reads: seconds and the offset's colon may be left out.
_TIME_PATTERN: Final = (
    "[0-9]{4}-[0-9]{2}-[0-9]{2}T(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\\.[0-9]+)?)?"
    "(?:Z|[+-](?:[01][0-9]|2[0-3]):?[0-5][0-9])"
)
_TIME: Final = re.compile(_TIME_PATTERN)
_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_MILLISECOND: Final = timedelta(milliseconds=1)


def instant(time: str) -> int:
    """A `Time` as milliseconds since 1970 began."""
    return (datetime.fromisoformat(time) - _EPOCH) // _MILLISECOND


def number(least: float, most: float = math.inf, *, whole: bool = False) -> Leaf:
    kind = "a whole number" if whole else "a number"
    wanted = f"{kind}, {least} or more" if most == math.inf else f"{kind} from {least} to {most}"

    def read_number(value: Any) -> float:
        if type(value) is int or type(value) is float:
            double = nearest_double(value) if type(value) is int else float(value)
            fits = least <= double <= most and math.isfinite(double)
            if fits and (double.is_integer() or not whole):
                return int(double) if double.is_integer() and double <= LARGEST_EXACT else double
        raise MisfitError(f"must be {wanted}")

    schema = {"type": "integer" if whole else "number", "minimum": least}
    return Leaf(read_number, schema if most == math.inf else schema | {"maximum": most})


def _read_string(value: Any) -> str:
    if type(value) is not str:
        raise MisfitError(f"must be text, not {kind_of(value)}")
    return value


def _read_text(value: Any) -> str:
    if type(value) is str and (text := value.strip(WHITESPACE)):
        return text
    _read_string(value)
    raise MisfitError("must not be blank")


def _read_time(value: Any) -> str:
    if type(value) is not str or not _TIME.fullmatch(value):
        raise MisfitError("must be a time with its zone, such as 2027-03-04T09:15:00Z")
    try:
        datetime.fromisoformat(value)
    except ValueError:
        raise MisfitError("must be on a day that the calendar has") from None
    return value


def _read_flag(value: Any) -> bool:
    if type(value) is not bool:
        raise MisfitError(f"must be true or false, not {kind_of(value)}")
    return value


String: TypeAlias = Annotated[str, Leaf(_read_string, {"type": "string"})]
Text: TypeAlias = Annotated[
    str, Leaf(_read_text, {"type": "string", "minLength": 1, "pattern": "\\S"})
]
OptionalTexts: TypeAlias = Annotated[list[Text], Default([])]
Time: TypeAlias = Annotated[
    str, Leaf(_read_time, {"type": "string", "pattern": f"^{_TIME_PATTERN}$"})
]
Flag: TypeAlias = Annotated[bool, Leaf(_read_flag, {"type": "boolean"})]
Amount: TypeAlias = Annotated[float, number(0)]
Count: TypeAlias = Annotated[int, number(0, whole=True)]

TaskType: TypeAlias = Literal[
    "analysis", "codegen", "documentation", "fix", "planning", "verification"
]
Outcome: TypeAlias = Literal["success", "failure", "partial"]
Route: TypeAlias = Literal["explain", "explore", "plan", "implement", "verify", "ask", "challenge"]
Maturity: TypeAlias = Literal["new", "active", "legacy"]
