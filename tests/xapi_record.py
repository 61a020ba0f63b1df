"""A record with every type of event that the schema lists, and every field of each."""

import json
from pathlib import Path

SCHEMA = Path(__file__).parents[1] / "schemas" / "learning-events.schema.json"
HOME = "https://school.example.org"
AT = "2027-03-04T09:15:00+01:00"


def full_record():
    kinds = json.loads(SCHEMA.read_bytes())["$defs"]

    def sample(field):
        if "$ref" in field:
            return sample(kinds[field["$ref"].rpartition("/")[2]])
        if "enum" in field:
            return field["enum"][0]
        return {"string": "saved", "number": 2, "boolean": True, "object": {"n": 1}}[field["type"]]

    def data(kind):
        return {key: sample(field) for key, field in kinds[kind].get("properties", {}).items()}

    events = [
        {"type": kind, "at": AT, "seq": seq, "panel": "p 1", "item": "q/1", "data": data(kind)}
        for seq, kind in enumerate(kinds["event"]["properties"]["type"]["enum"])
    ]
    events += [
        {"type": "writing.rubric_check", "data": {"checked": False}},
        {"type": "reading.highlight", "data": {"removed": False}},
        {"type": "embed.event", "data": {"verb": "voided"}},
    ]
    turn = {
        "started_at": AT,
        "conversation_id": "c1",
        "turn_index": 1,
        "message": "is it 3/7?",
        "reply": "How did you get the 7?",
        "first_output_ms": 410,
        "signals": {"source": "typed"},
        "after": {"read_ms": 900},
        "agent_version": 2,
        "activity_version": 3,
        "vetting": "passed",
        "vetting_attempts": 1,
        "assessment": [
            {"skill": "adding fractions", "correct": False},
            {"skill": "adding fractions", "correct": True, "item": "q1"},
        ],
    }
    about = {"user": "wren", "activity": "fractions", "session": "session-1"}
    return about | {"events": events, "turns": [turn]}
