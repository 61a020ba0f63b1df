"""Reading JSON by a `TypedDict`, from which the binding also writes the format's JSON Schema.

A format is declared once, so its type, its reader and its schema cannot drift apart. Reading
also cleans (LOOP-3), which a schema validator cannot do. A field's type is a `Literal`, a list,
another `TypedDict`, or a plain type annotated with a `Leaf`.
"""

from collections.abc import Callable
from functools import cache
from typing import (
    Annotated,
    Any,
    Final,
    Literal,
    NamedTuple,
    NotRequired,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
)

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import MISSING, cut, kind_of

Reader: TypeAlias = Callable[[Any], Any]
Schema: TypeAlias = dict[str, Any]
_Shape = TypeVar("_Shape")
_Declaration = TypeVar("_Declaration", bound=type)

_LONGEST_KEY_SHOWN: Final = 64


class MisfitError(Exception):
    """A value does not fit. Each reader that it passes through adds its part of the place."""

    def __init__(self, complaint: str, place: str = "") -> None:
        self.complaint, self.place = complaint, place

    def inside(self, outer: str) -> "MisfitError":
        joint = "." if self.place and not self.place.startswith("[") else ""
        self.place = f"{outer}{joint}{self.place}"
        return self


class Leaf(NamedTuple):
    read: Reader
    schema: Schema


class Default(NamedTuple):
    """What an absent field is read as."""

    value: object
    also_for_null: bool = False


class Rule(NamedTuple):
    """A condition between fields, and as much of it as a schema can say."""

    check: Callable[[Any], None]
    schema: Schema | None = None


class Field(NamedTuple):
    key: str
    kind: Any
    optional: bool
    default: Default | None


RULES: Final[dict[type, tuple[Rule, ...]]] = {}


def obeys(*rules: Rule) -> Callable[[_Declaration], _Declaration]:
    def declare(shape: _Declaration) -> _Declaration:
        RULES[shape] = rules
        return shape

    return declare


def read(shape: type[_Shape], value: object, *, closed: bool = False) -> _Shape:
    """The cleaned value, or `invalid_record`. Unknown keys are dropped, or refused if `closed`."""
    declaration: type = shape
    try:
        cleaned: _Shape = _reader(declaration, closed)(value)
    except MisfitError as misfit:
        raise invalid_record(misfit.place, misfit.complaint) from None
    return cleaned


def invalid_record(place: str, complaint: str) -> HornbookError:
    subject = f"`{place}`" if place else "The JSON"
    return HornbookError("invalid_record", f"{subject} {complaint}.", 400)


@cache
def _reader(shape: type, closed: bool) -> Reader:
    fields = fields_of(shape)
    readers = [(f.key, _field_reader(f.kind, closed), f.optional, f.default) for f in fields]
    known = [field.key for field in fields]
    checks = [rule.check for rule in RULES.get(shape, ())]

    def read_object(value: Any) -> dict[str, Any]:
        if type(value) is not dict:
            raise MisfitError(f"must be an object, not {kind_of(value)}")
        if closed:
            _refuse_other_keys(value, known)
        cleaned = {}
        try:
            for key, read_field, optional, default in readers:
                given = value.get(key, MISSING)
                if default and (given is MISSING or (given is None and default.also_for_null)):
                    given = default.value
                if given is not MISSING:
                    cleaned[key] = read_field(given)
                elif not optional:
                    raise MisfitError("is required")
        except MisfitError as misfit:
            raise misfit.inside(key) from None
        for check in checks:
            check(cleaned)
        return cleaned

    return read_object


def _refuse_other_keys(value: dict[str, Any], known: list[str]) -> None:
    for key in value:
        if key not in known:
            raise MisfitError(f"is not one of {', '.join(known)}", cut(key, _LONGEST_KEY_SHOWN))


def _field_reader(kind: Any, closed: bool) -> Reader:
    if isinstance(kind, Leaf):
        return kind.read
    if get_origin(kind) is Literal:
        return _choice_reader(get_args(kind))
    if get_origin(kind) is list:
        return _list_reader(_field_reader(bare(get_args(kind)[0]), closed))
    return _reader(kind, closed)


def _choice_reader(choices: tuple[object, ...]) -> Reader:
    def read_choice(value: Any) -> Any:
        if value in choices and type(value) is not bool:
            return value
        raise MisfitError(f"must be one of {', '.join(map(str, choices))}")

    return read_choice


def _list_reader(read_item: Reader) -> Reader:
    def read_list(value: Any) -> list[Any]:
        if type(value) is not list:
            raise MisfitError(f"must be a list, not {kind_of(value)}")
        cleaned: list[Any] = []
        try:
            for item in value:
                cleaned.append(read_item(item))
        except MisfitError as misfit:
            raise misfit.inside(f"[{len(cleaned)}]") from None
        return cleaned

    return read_list


def fields_of(shape: Any) -> list[Field]:
    fields = []
    for key, hint in shape.__annotations__.items():
        kind = get_args(hint)[0] if get_origin(hint) is NotRequired else hint
        notes = getattr(kind, "__metadata__", ())
        default = next((note for note in notes if isinstance(note, Default)), None)
        fields.append(Field(key, bare(kind), key in shape.__optional_keys__, default))
    return fields


def bare(kind: Any) -> Any:
    """An annotated type's `Leaf`, or else the type itself."""
    if get_origin(kind) is not Annotated:
        return kind
    plain, *notes = get_args(kind)
    return next((note for note in notes if isinstance(note, Leaf)), plain)
