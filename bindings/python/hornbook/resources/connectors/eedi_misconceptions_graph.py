"""Eedi's misconceptions in mathematics, saved as the graph that the kernel searches (MISC-4)."""

import json
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple, TypeAlias

from hornbook.resources.connector import Choices, Connector, Copy, Source, one_of
from hornbook.resources.graph_credit import credit_in
from hornbook.resources.knowledge_graph import edges, nodes
from hornbook.resources.products import Lookup
from hornbook.resources.tables import csv_rows
from hornbook_kernel.expressions.collation import collation_key
from hornbook_kernel.misconceptions.graph import Graph
from hornbook_kernel.values import Fields

_GRAPH: Final = "graph.json"
_HOME: Final = "https://huggingface.co/datasets/Eedi/Eedi-Misconceptions-Graph"
_LINKS: Final = (
    f"{_HOME}/resolve/2ae0839debf73c0ce7dd6578d8ea8b99e7be8631/data/misconception-map.csv"
)
_LINKS_SHA256: Final = "3937e12b96ba2659ab16f060edfffeb6f35a1cce5fb60caedf6955a1b6fed0c2"
# Teaching settings keep the ids that are made from this, so it can never change.
_NAMESPACE: Final = uuid.UUID("0f3b6f0e-5c1d-4b7a-9a52-6d1e8c4f2a90")
_CREDIT: Final = {
    "name": "Eedi Misconceptions Graph v1.0",
    "author": "Eedi Ltd.",
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "modified": "2026-06-15",
    "attribution": '"Eedi Misconceptions Graph v1.0" by Eedi, licensed under CC BY 4.0.',
}


class _Node(NamedTuple):
    id: str
    description: str


_Link: TypeAlias = tuple[_Node, _Node]
"""A misconception, and a construct that it hinders."""


def fetch(source: Source) -> None:
    read = _EDITIONS[one_of("edition", source.options["edition"], _EDITIONS)]
    links, credit = read(source)
    under: dict[_Node, set[_Node]] = {}
    for misconception, construct in links:
        if misconception.description and construct.description:
            under.setdefault(construct, set()).add(misconception)
    if not under:
        raise ValueError("it links no misconception to a construct")
    constructs = [
        construct._asdict()
        | {"misconceptions": [one._asdict() for one in _sorted(under[construct])]}
        for construct in _sorted(under)
    ]
    source.save(_GRAPH, json.dumps({"source": _CREDIT | credit, "constructs": constructs}))


def use(copy: Copy, choices: Choices) -> Lookup:
    if choices.words:
        found = graph_of(copy).find(choices.words)
        return Lookup(found, described(found))
    counts = graph_of(copy).counts()
    line = "{misconceptions:,} misconceptions of {constructs:,} constructs are here."
    return Lookup(counts, [f"{line.format_map(counts)} `hornbook misconceptions` searches them."])


def graph_of(copy: Copy) -> Graph:
    return read_graph(copy.read(_GRAPH))


@lru_cache(maxsize=2)
def read_graph(content: bytes) -> Graph:
    """Kept by its content, so that a server reads it once and still sees a new copy."""
    return Graph(Fields(json.loads(content), "graph"))


def described(found: Mapping[str, Any]) -> list[str]:
    """A search's result for a person, with its misconceptions numbered throughout."""
    if not found["data"]:
        return ["No construct matches. Try other words, or the skill alone, such as “fractions”."]
    lines, number = [], 0
    if found["match"] == "most_words":
        lines += ["No construct has every word. These have the most.", ""]
    for construct in found["data"]:
        lines.append(f"{construct['description']} (matched: {', '.join(construct['matched'])})")
        for misconception in construct["misconceptions"]:
            number += 1
            lines.append(f"  {number}. {misconception['description']}")
    return [*lines, "", found["source"]["attribution"]]


def _from_eedi(source: Source) -> tuple[Iterable[_Link], dict[str, str]]:
    rows = csv_rows(source.read(_LINKS, sha256=_LINKS_SHA256))
    return ((_in_row(row, "Misconception"), _in_row(row, "Construct")) for row in rows), {}


def _in_row(row: Mapping[str, str], kind: str) -> _Node:
    """Eedi's ids are numbers, and teaching settings need UUIDs."""
    number, description = row[f"{kind}Id"].strip(), _tidied(row[f"{kind}Name"])
    if description and not number:
        raise ValueError(f"“{description}” has no {kind}Id")
    return _Node(str(uuid.uuid5(_NAMESPACE, f"{kind}:{number}")), description)


def _from_learning_commons(source: Source) -> tuple[Iterable[_Link], dict[str, str]]:
    found: dict[str, dict[str, _Node]] = {"Misconception": {}, "Construct": {}}
    credit: dict[str, str] = {}
    for node in nodes(source):
        kind, facts = node["labels"][0], node["properties"]
        if kind in found and "Eedi" in json.dumps(facts):
            own = _Node(facts["identifier"].lower(), _tidied(facts.get("description") or ""))
            found[kind][node["identifier"]] = own
            credit = credit or credit_in(facts)
    return _hindrances(edges(source), *found.values()), credit


def _hindrances(
    links: Iterable[Mapping[str, Any]],
    misconceptions: Mapping[str, _Node],
    constructs: Mapping[str, _Node],
) -> Iterator[_Link]:
    for link in links:
        start, end = link["source_identifier"], link["target_identifier"]
        if link["label"] == "hinders" and start in misconceptions and end in constructs:
            yield misconceptions[start], constructs[end]


def _tidied(text: str) -> str:
    return " ".join(text.split())


def _sorted(found: Iterable[_Node]) -> list[_Node]:
    """This order breaks ties in a search, so it must not depend on the order of the file."""
    return sorted(found, key=lambda node: (collation_key(node.description), node.id))


_EDITIONS: Final[dict[str, Callable[[Source], tuple[Iterable[_Link], dict[str, str]]]]] = {
    "eedi": _from_eedi,
    "learning-commons": _from_learning_commons,
}

CONNECTOR: Final = Connector(
    id="eedi-misconceptions-graph",
    fetch=fetch,
    use=use,
    choices=["words"],
    fetch_options={"edition": "eedi"},
)
