"""`jsonschema`, with the keywords replaced whose verdicts or paths the formats define otherwise."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Final, TypeAlias

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from hornbook_kernel.schema_check import messages
from hornbook_kernel.schema_check.bundle import Schema, bundled_schemas, schema_id
from hornbook_kernel.schema_check.fault import Fault
from hornbook_kernel.values import Value, is_number

Errors: TypeAlias = Iterable[ValidationError]
# Given the validator, the keyword's value, the value being checked and the whole schema object.
Keyword: TypeAlias = Callable[[Any, Any, Value, Schema], Errors]

_WRONG_TYPE_SCORE: Final = 1000
_MEMBER_KEYWORDS: Final = frozenset({"propertyNames", "properties", "additionalProperties"})


def schema_faults(kind: str, document: Value) -> list[Fault]:
    """List a document's faults in the order found, one for each keyword that fails at a path."""
    faults: dict[tuple[str, object], Fault] = {}
    for error in _validator(kind).iter_errors(document):
        path = _path(error)
        if (path, error.validator) not in faults:
            faults[path, error.validator] = Fault(path, messages.explain(error))
    return list(faults.values())


def _path(error: ValidationError) -> str:
    return "$" + "".join([f"[{at}]" if isinstance(at, int) else f".{at}" for at in error.path])


def _pattern(_: Any, pattern: str, value: Value, schema: Schema) -> Errors:
    if isinstance(value, str) and not _compiled(pattern).search(value):
        yield ValidationError(f"Must match the pattern {pattern}")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern so that `$` does not match before a last line break (FMT-9)."""
    return re.compile(re.sub(r"\$$", r"\\Z", pattern), re.ASCII)


def _unique_items(_: Any, unique: bool, value: Value, schema: Schema) -> Errors:
    """Check `uniqueItems` for texts alone.

    The schemas ask for it only in lists of text, and comparing other items takes quadratic time.
    """
    if unique and isinstance(value, list):
        texts = [item for item in value if isinstance(item, str)]
        if len(set(texts)) < len(texts):
            yield ValidationError("Must not list the same text twice.")


def _required(_: Any, keys: list[str], value: Value, schema: Schema) -> Errors:
    if isinstance(value, dict) and (absent := [key for key in keys if key not in value]):
        yield ValidationError(messages.needs(absent))


def _members(validator: Any, _: None, value: Value, schema: Schema) -> Errors:
    """The three keywords about an object's members, key by key (FMT-12, FMT-13)."""
    if not isinstance(value, dict):
        return
    known, others = schema.get("properties", {}), schema.get("additionalProperties", True)
    for key, member in value.items():
        if "propertyNames" in schema:
            yield from validator.descend(key, schema["propertyNames"], path=f"{key} (name)")
        if key in known or others:
            yield from validator.descend(member, known.get(key, others), path=key)
        else:
            yield ValidationError(messages.unknown_key(known), path=[key])


def _all_of(validator: Any, branches: list[Schema], value: Value, schema: Schema) -> Errors:
    for branch in branches:
        if not _ruled_out(branch, value):
            yield from validator.descend(value, branch)


def _ruled_out(branch: Schema, value: Value) -> bool:
    """Whether a branch is for a value with another tag, such as an event of another type.

    Skipping those saves trying all 18 conditions on every event.
    """
    if not isinstance(value, dict) or branch.keys() != {"if", "then"}:
        return False
    for key, tag in branch["if"].get("properties", {}).items():
        if key in value and "const" in tag and value[key] != tag["const"]:
            return True
    return False


def _any_of(validator: Any, branches: list[Schema], value: Value, schema: Schema) -> Errors:
    """The errors of the closest branch (FMT-14)."""
    failures = []
    for branch in branches:
        errors = list(validator.descend(value, branch))
        if not errors:
            return []
        failures.append(errors)
    closest = min(failures, key=_score)
    if _wrong_type(closest) or len(set(map(_score, failures))) == 1:
        # No branch stands out, so the words of one would mislead.
        return [ValidationError(messages.no_form(branches), path=error.path) for error in closest]
    return closest


def _one_of(validator: Any, branches: list[Schema], value: Value, schema: Schema) -> Errors:
    first_errors = [next(validator.descend(value, branch), None) for branch in branches]
    failures = [error for error in first_errors if error is not None]
    if len(failures) == len(branches):
        inner = [messages.inside(error) for error in failures if error.path]
        yield ValidationError(" ".join([messages.no_form(branches), *inner]))
    elif len(failures) < len(branches) - 1:
        yield ValidationError(messages.several_forms(branches))


def _score(errors: list[ValidationError]) -> int:
    return len(errors) + (_WRONG_TYPE_SCORE if _wrong_type(errors) else 0)


def _wrong_type(errors: list[ValidationError]) -> bool:
    return any(error.validator == "type" and not error.path for error in errors)


def _if_type_fits(keyword: Keyword) -> Keyword:
    """Wrap a keyword so that it is skipped for a value of the wrong type (FMT-6)."""

    def check(validator: Any, setting: Any, value: Value, schema: Schema) -> Errors:
        for name in messages.type_names(schema.get("type", [])):
            if validator.is_type(value, name):
                return keyword(validator, setting, value, schema)
        return () if "type" in schema else keyword(validator, setting, value, schema)

    return check


# In the order applied. None stands for the stock keyword; any name not here is an annotation.
_KEYWORDS: Final[dict[str, Keyword | None]] = {
    "type": None,
    "const": None,
    "enum": None,
    "minLength": None,
    "maxLength": None,
    "pattern": _pattern,
    "minimum": None,
    "maximum": None,
    "minItems": None,
    "maxItems": None,
    "uniqueItems": _unique_items,
    "items": None,
    "required": _required,
    "maxProperties": None,
    "members": _members,
    "allOf": _all_of,
    "anyOf": _any_of,
    "oneOf": _one_of,
    "if": None,
}


def _applicable(schema: Schema) -> list[tuple[str, Any]]:
    return [(name, schema.get(name)) for name in _in_order(tuple(schema))]


@cache
def _in_order(present: tuple[str, ...]) -> list[str]:
    names = {"members" if name in _MEMBER_KEYWORDS else name for name in present}
    return [name for name in _KEYWORDS if name in names]


def _resolved(node: Any, resolver: Any) -> Any:
    """A schema with each `$ref` replaced by its target, as a look-up for each value is slow.

    No bundled schema is recursive, and only annotations stand beside a `$ref`.
    """
    if isinstance(node, list):
        return [_resolved(item, resolver) for item in node]
    if not isinstance(node, dict):
        return node
    own = {
        key: _resolved(inner, resolver) for key, inner in node.items() if not key.startswith("$")
    }
    if "$ref" not in node:
        return own
    target = resolver.lookup(node["$ref"])
    return _resolved(target.contents, target.resolver) | own


@cache
def _validator(kind: str) -> Any:
    registry: Registry[Schema] = Registry().with_contents(bundled_schemas().items())
    stock: dict[str, Any] = dict(Draft202012Validator.VALIDATORS)
    keywords = {name: _if_type_fits(own or stock[name]) for name, own in _KEYWORDS.items()}
    create: Callable[..., Any] = validators.create
    checker = create(
        meta_schema=Draft202012Validator.META_SCHEMA,
        validators=keywords | {"type": stock["type"]},
        type_checker=Draft202012Validator.TYPE_CHECKER.redefine(
            "number", lambda _, value: is_number(value) and math.isfinite(value)
        ),
        applicable_validators=_applicable,
    )
    return checker(_resolved({"$ref": schema_id(kind)}, registry.resolver()), registry=registry)
