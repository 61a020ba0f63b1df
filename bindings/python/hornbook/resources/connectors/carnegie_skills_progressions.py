"""The Carnegie Skills Progressions, saved from the Knowledge Graph as the kernel reads them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from hornbook.resources.connector import Choices, Connector, Copy, Source, invalid_option
from hornbook.resources.found_standards import found_lookup
from hornbook.resources.graph_credit import credit_in
from hornbook.resources.knowledge_graph import edges, nodes
from hornbook.resources.products import Lookup
from hornbook_kernel.misconceptions.skills import LEVELS, Progressions
from hornbook_kernel.values import Fields, export

_PROGRESSIONS: Final = "progressions.json"
_NAME: Final = "Carnegie Skills Progressions"
_CREDIT: Final = {
    "name": _NAME,
    "author": "Carnegie Foundation for the Advancement of Teaching and ETS",
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "attribution": f"{_NAME}, by the Carnegie Foundation for the Advancement of Teaching and ETS. "
    "Provided by Learning Commons under CC BY 4.0.",
}


@dataclass
class _Node:
    id: str
    facts: Mapping[str, str]
    below: dict[str, "_Node"] = field(default_factory=dict)

    @property
    def children(self) -> list["_Node"]:
        """By code, with digits compared as numbers."""

        def order(node: _Node) -> list[str | int]:
            parts = re.split("([0-9]+)", node.facts["statementCode"])
            return [int(part) if place % 2 else part for place, part in enumerate(parts)]

        return sorted(self.below.values(), key=order)

    def to_json(self, **more: object) -> dict[str, Any]:
        description = " ".join(self.facts["description"].split())
        return {"code": self.facts["statementCode"], "description": description, **more}


def fetch(source: Source) -> None:
    root = _tree(source)
    skills = [
        skill.to_json(
            name=skill.facts["name"],
            subskills=[part.to_json(indicators=_indicators(part)) for part in skill.children],
        )
        for skill in root.children
    ]
    if not any(part["indicators"] for skill in skills for part in skill["subskills"]):
        raise ValueError(f"its {_NAME} have no indicator with all four levels")
    framework = _CREDIT | credit_in(root.facts)
    source.save(_PROGRESSIONS, json.dumps({"framework": framework, "skills": skills}))


def use(copy: Copy, choices: Choices) -> Lookup:
    """With neither words nor a code, every indicator: there are only some thirty."""
    if choices.level is not None and not 1 <= choices.level <= len(LEVELS):
        named = ", ".join(f"{number} ({name})" for number, name in enumerate(LEVELS, 1))
        raise invalid_option(f"There is no level {choices.level}. Choose from: {named}.")
    progressions = progressions_of(copy)
    listed = export(progressions.find(choices.words))["data"]
    codes = [choices.code] if choices.code else [indicator["code"] for indicator in listed]
    hits = [hit for code in codes if (hit := progressions.at_level(code, choices.level))]
    match = "code" if choices.code else "every_word" if choices.words else "all"
    return found_lookup(match, hits, by_code=bool(choices.code))


def progressions_of(copy: Copy) -> Progressions:
    return Progressions(Fields(json.loads(copy.read(_PROGRESSIONS)), "progressions"))


def _tree(source: Source) -> _Node:
    root = None
    # An edge may name a node by its identifier, or by its UUID.
    named: dict[str, _Node] = {}
    for line in nodes(source):
        node = _Node(line["identifier"].lower(), facts := line["properties"])
        if "StandardsFramework" in line["labels"] and facts.get("name") == _NAME:
            root = node
        elif facts.get("academicSubject") != "Durable Skills":
            continue
        named[node.id] = named[(facts.get("caseIdentifierUUID") or node.id).lower()] = node
    if root is None:
        raise ValueError(f"it has no framework named {_NAME}")
    for edge in edges(source):
        if edge["label"] == "hasChild":
            parent = named.get(edge["source_identifier"].lower())
            if parent and (child := named.get(edge["target_identifier"].lower())):
                parent.below[child.id] = child
    return root


def _indicators(subskill: _Node) -> list[dict[str, Any]]:
    """Those that have a whole item."""
    return [
        indicator.to_json(id=indicator.id, items=items)
        for indicator in subskill.children
        if (items := [whole for item in indicator.children if (whole := _item(item))])
    ]


def _item(item: _Node) -> dict[str, Any] | None:
    """None if it lacks a level."""
    by_name = {level.facts.get("name"): level for level in item.below.values()}
    if not all(name in by_name and by_name[name].facts.get("description") for name in LEVELS):
        return None
    levels = [[by_name[name].id, by_name[name].facts["description"].strip()] for name in LEVELS]
    return {"code": item.facts["statementCode"], "levels": levels}


CONNECTOR: Final = Connector(
    id="carnegie-skills-progressions", fetch=fetch, use=use, choices=["words", "code", "level"]
)
