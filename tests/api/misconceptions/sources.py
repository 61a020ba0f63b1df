"""Invented files in the formats of Eedi's table and of the Knowledge Graph."""

import uuid

from hornbook.resources import get_resource
from tests.resources import makers
from tests.resources.makers import jsonl, written

EEDI, CARNEGIE = "eedi-misconceptions-graph", "carnegie-skills-progressions"
COLUMNS = (
    "MisconceptionId MisconceptionName PercentageMisconceptionExistsInThisConstruct ConstructId "
    "ConstructName SubTopicSubjectId SubTopicName TopicSubjectId TopicName SubjectSubjectId "
    "SubjectName"
)
LEVELS = ["Exploring", "Analyzing", "Integrating", "Extending"]
LINKS = [
    (3, "Takes a kite’s sides, times 2, for its area", 20, "Measure kites"),
    (1, "Counts  the\ncorners twice", 20, "Measure kites"),
    (2, "adds the diagonals", 20, "Measure kites"),
    (1, "Counts the corners twice", 10, "draw kites"),
    (1, "Counts the corners twice", 10, "draw kites"),
]


def table(links=LINKS):
    rows = [(*link[:2], 50, *link[2:], 1, "Kites", 2, "Shapes", 3, "Geometry") for link in links]
    return makers.table(COLUMNS.replace(" ", ","), *rows)


def get_eedi(downloads, content=None, **options):
    file = downloads / "misconception-map.csv"
    file.write_bytes(table().encode() if content is None else content)
    return get_resource(EEDI, from_path=file, **options)


def id_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def node(identifier, label, **facts):
    facts = {"identifier": identifier, **facts}
    return {"type": "node", "identifier": identifier, "labels": [label], "properties": facts}


def edge(label, start, end):
    ends = {"source_identifier": start, "target_identifier": end}
    return {"type": "relationship", "label": label, "properties": {}, **ends}


def graph_files(lines):
    return {
        f"{kind}s.jsonl": jsonl(*(line for line in lines if line["type"] == kind))
        for kind in ("node", "relationship")
    }


def save_graph(folder, lines):
    return written(folder, graph_files(lines))


def skill_node(parent, code, description, **facts):
    facts |= {"statementCode": code, "description": description}
    yield node(id_of(code), "StandardsFrameworkItem", academicSubject="Durable Skills", **facts)
    yield edge("hasChild", id_of(parent), id_of(code))


def indicator(code, description, items):
    """`items` gives each item's letter the names of the levels that it has."""
    yield from skill_node(code.rpartition(".")[0], code, description)
    for letter, levels in items.items():
        yield from skill_node(code, code + letter, "An item")
        for number, name in enumerate(levels):
            text = f"{name} in {letter}"
            yield from skill_node(code + letter, f"{code}{letter}.{number}", text, name=name)


def progressions():
    backward = LEVELS[::-1]
    framework = {"name": "Carnegie Skills Progressions", "attributionStatement": "Their credit."}
    return [
        node(id_of("other"), "StandardsFramework", name="Another framework"),
        *skill_node("other", "ZZ", "Not Carnegie's", name="Juggling"),
        *skill_node("root", "TW", "Working together", name="Teamwork"),
        *skill_node("TW", "TW.1", "Sharing ideas"),
        *indicator("TW.1.10", "Sum up a debate", {"A": backward}),
        *indicator("TW.1.2", "Take turns", {"B": backward, "C": backward[1:], "A": backward}),
        *indicator("TW.1.3", "Has no whole item", {"A": backward[:3]}),
        node(id_of("root"), "StandardsFramework", dateModified="2026-07-07", **framework),
    ]
