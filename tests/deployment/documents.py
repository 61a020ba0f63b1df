"""Small agents and packages for the operator's commands."""

from itertools import pairwise
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
DESK = EXAMPLES / "research-desk.json"


def graph(*steps):
    """These `(type, config)` steps in a row, between an Input and a Reply."""
    row = [("input", {}), *steps, ("output", {"text": "Done"})]
    nodes = [
        {"id": f"s{n}", "type": kind, "config": config} for n, (kind, config) in enumerate(row)
    ]
    for node, after in pairwise(nodes):
        node["next"] = after["id"]
    return {"entry": "s0", "nodes": nodes}


def package(*steps, **fields):
    agent = {"ref": "tutor", "name": "Tutor", "graph": graph(*steps)}
    return {"format": "viable.course-package", "version": 1, "agents": [agent], **fields}
