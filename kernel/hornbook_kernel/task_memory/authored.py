"""Authored fixtures: a form that is easy to write, and its canonical form (LOOP-38)."""

import re
from typing import Annotated, Any, Final, Literal, TypeAlias, TypedDict

from hornbook_kernel.task_memory.scalars import Maturity, Route, String, Text
from hornbook_kernel.task_memory.shapes import Default, Leaf, MisfitError, read
from hornbook_kernel.values import to_units, trim

_SLUG_PATTERN: Final = "[a-z0-9]+(?:-[a-z0-9]+)*"


def _read_slug(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(_SLUG_PATTERN, value):
        raise MisfitError("must be groups of a to z and 0 to 9, joined by single hyphens")
    return value


_Slug: TypeAlias = Annotated[
    str, Leaf(_read_slug, {"type": "string", "pattern": f"^{_SLUG_PATTERN}$"})
]
_Strings: TypeAlias = Annotated[list[String], Default([])]


class _Repo(TypedDict):
    name: Text
    maturity: Maturity


class _AuthoredEvidence(TypedDict):
    files: _Strings
    commands: _Strings


class _AuthoredExpectations(TypedDict):
    mustPass: _Strings
    notes: _Strings


class AuthoredFixture(TypedDict):
    """A task for a harness, as its author writes it (LOOP-38)."""

    id: _Slug
    title: Text
    route: Route
    prompt: Text
    repo: _Repo
    evidence: Annotated[_AuthoredEvidence, Default({})]
    expectations: Annotated[_AuthoredExpectations, Default({})]
    tags: _Strings


class _Evidence(TypedDict):
    files: list[Text]
    commands: list[Text]


class _Expectations(TypedDict):
    mustPass: list[Text]
    notes: list[Text]


class CanonicalFixture(TypedDict):
    """A task for a harness, with every field present and every list in order (LOOP-38)."""

    schemaVersion: Literal["1.0.0"]
    id: _Slug
    slug: _Slug
    title: Text
    route: Route
    summary: Text
    prompt: Text
    repo: _Repo
    evidence: _Evidence
    expectations: _Expectations
    tags: list[Text]


def canonical(fixture: AuthoredFixture) -> CanonicalFixture:
    added = {
        "schemaVersion": "1.0.0",
        "slug": fixture["id"],
        "summary": f"{fixture['title']} [{fixture['route']}]",
    }
    return read(CanonicalFixture, _with_tidy_lists(fixture) | added)


def _with_tidy_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tidy_lists(member) for key, member in value.items()}
    return sorted(set(map(trim, value)) - {""}, key=to_units) if isinstance(value, list) else value
