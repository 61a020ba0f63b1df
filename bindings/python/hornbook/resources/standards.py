"""The Knowledge Graph's academic standards, each with its parts and what it builds on."""

import html
import json
import re
import sys
from contextlib import suppress
from typing import Final, TypedDict

from hornbook.resources.connector import Source
from hornbook.resources.knowledge_graph import edges, nodes

# What teaching settings keep (TEACH-5).
_MOST_COMPONENTS: Final = 40
_MOST_PRIOR: Final = 12
_GRADES: Final = ("PK", "K", *map(str, range(1, 13)))
# Only whole, known tags: an HTML parser would also take the `<b and c>` of `a<b and c>d`.
_TAG: Final = re.compile(
    r"<(/?)(?:(p|br|div|ul|ol|li|table|tbody|tr|td|th|h[1-6])|(sup)|a|b|i|u|em|strong|span|sub|font|img)"
    r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))*\s*/?>""",
    re.I,
)


class Standard(TypedDict):
    """One standard, as a fetched copy stores it."""

    uuid: str
    code: str
    description: str
    jurisdiction: str
    subject: str
    grades: list[str]
    modified: str | None
    learning_components: list[dict[str, str]]
    prior: list[dict[str, str]]
    attribution: list[str]


def read_standards(source: Source) -> list[Standard]:
    """In the file's order, with those that are no longer current last."""
    standards: list[Standard] = []
    retired: set[str] = set()
    # An edge may name a standard by its node's identifier, or by its UUID.
    named: dict[str, Standard] = {}
    components: dict[str, dict[str, str]] = {}
    for node in nodes(source):
        facts = node["properties"]
        if "LearningComponent" in node["labels"]:
            components[node["identifier"].lower()] = {"identifier": node["identifier"], **facts}
        elif "StandardsFrameworkItem" in node["labels"] and _is_standard(facts):
            standards.append(standard := _standard(facts))
            named[node["identifier"].lower()] = named[standard["uuid"]] = standard
            if str(facts.get("isCurrent")).lower() == "false":
                retired.add(standard["uuid"])
    if not standards:
        raise ValueError("it holds no standard")
    for edge in edges(source):
        if edge["label"] in ("supports", "buildsTowards"):
            start, end = edge["source_identifier"].lower(), edge["target_identifier"].lower()
            if end in named and edge["label"] == "supports" and start in components:
                _add_component(named[end], components[start])
            elif end in named and edge["label"] == "buildsTowards" and start in named:
                later, earlier = named[end], named[start]
                if earlier["uuid"] not in retired or later["uuid"] in retired:
                    _add_prior(later, earlier, edge.get("properties") or {})
    return _current_first(standards, retired)


def _current_first(standards: list[Standard], retired: set[str]) -> list[Standard]:
    """A retired standard is left out if a current one has taken its code."""

    def place(standard: Standard) -> tuple[str, str, str]:
        return standard["jurisdiction"], standard["subject"], standard["code"]

    current = [each for each in standards if each["uuid"] not in retired]
    taken = {place(each) for each in current if each["code"]}
    return current + [s for s in standards if s["uuid"] in retired and place(s) not in taken]


def _plain(description: str) -> str:
    """Without HTML. A block's edge becomes a space, and a superscript gets a `^`."""
    text = _TAG.sub(
        lambda tag: " " if tag[2] else "^" if tag[3] and not tag[1] else "", description
    )
    text = html.unescape(text)
    return description if text == description else " ".join(text.split())


def _is_standard(facts: dict[str, str]) -> bool:
    needed = ("caseIdentifierUUID", "description", "jurisdiction")
    return facts.get("normalizedStatementType") == "Standard" and all(map(facts.get, needed))


def _standard(facts: dict[str, str]) -> Standard:
    standard: Standard = {
        "uuid": facts["caseIdentifierUUID"].lower(),
        "code": facts.get("statementCode") or "",
        "description": _plain(facts["description"]),
        "jurisdiction": sys.intern(facts["jurisdiction"]),
        "subject": sys.intern(facts.get("academicSubject") or ""),
        "grades": _grades(facts.get("gradeLevel") or ""),
        "modified": facts.get("dateModified"),
        "learning_components": [],
        "prior": [],
        "attribution": [],
    }
    _credit(standard, facts)
    return standard


def _grades(written: str) -> list[str]:
    """A JSON list inside text. Words such as `middle_school` stand beside the grades."""
    with suppress(ValueError, TypeError):
        return [grade for grade in map(str, json.loads(written)) if grade in _GRADES]
    return []


def _add_component(standard: Standard, facts: dict[str, str]) -> None:
    part = {"id": facts["identifier"], "description": _plain(facts.get("description") or "")}
    listed = standard["learning_components"]
    if part["description"] and part not in listed and len(listed) < _MOST_COMPONENTS:
        listed.append(part)
        _credit(standard, facts)


def _add_prior(standard: Standard, earlier: Standard, facts: dict[str, str]) -> None:
    prior = {
        "uuid": earlier["uuid"],
        "code": earlier["code"],
        "description": earlier["description"],
    }
    listed = standard["prior"]
    is_kin = earlier is not standard and earlier["jurisdiction"] == standard["jurisdiction"]
    if is_kin and prior not in listed and len(listed) < _MOST_PRIOR:
        listed.append(prior)
        _credit(standard, facts)


def _credit(standard: Standard, facts: dict[str, str]) -> None:
    statement = facts.get("attributionStatement")
    if statement and statement not in standard["attribution"]:
        standard["attribution"].append(sys.intern(statement))
