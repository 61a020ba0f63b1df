"""Normalising what a teacher picks from a curriculum: a standard, misconceptions, guidance."""

from typing import Final

from hornbook_kernel.values import Map, Value, as_list, as_map, is_number, number_text
from hornbook_kernel.values.bounds import filled, first_maps, line, one_of, text, uuid, whole

MOST_MISCONCEPTIONS: Final = 8
MOST_GUIDANCE: Final = 20

_GRADES: Final = ("PK", "K", *(str(grade) for grade in range(1, 13)))
_OCCASIONS: Final = ("attempt", "asks_answer", "stuck", "repeated")

_STANDARDS_SOURCE: Final = "Learning Commons Knowledge Graph"
_EEDI: Final[Map] = {
    "name": "Eedi Misconceptions Graph v1.0",
    "license": "https://creativecommons.org/licenses/by/4.0/",
    "attribution": ["Misconceptions by Eedi, published by Learning Commons under CC BY 4.0."],
}
_EEDI_MODIFIED: Final = "2026-06-15"


def standard(value: Value) -> Map | None:
    """Normalise a standard or a skill, or give None if it is unusable (TEACH-5)."""
    given = as_map(value)
    identity: Map = {
        "uuid": uuid(given.get("uuid")),
        "description": text(given.get("description"), 1200),
    }
    if not all(identity.values()):
        return None
    kind: Map = {"kind": "standard"}
    if given.get("kind") == "skill":
        kind = {"kind": "skill", "level": _level(as_map(given.get("level")))}
    source = as_map(given.get("source"))
    credit = _credit(source)
    return {
        **kind,
        **identity,
        **{key: line(given.get(key), 60) for key in ("code", "jurisdiction", "subject")},
        "grades": _grades(given.get("grades")),
        "learning_components": _components(given.get("learning_components")),
        "prior": _prior(given.get("prior")),
        "source": {
            **credit,
            "name": credit["name"] or _STANDARDS_SOURCE,
            "retrieved_at": line(source.get("retrieved_at"), 40) or None,
        },
    }


def misconceptions(value: Value) -> list[Value]:
    """Normalise the misconceptions to listen for (TEACH-6)."""
    kept: Map = {}
    for given in first_maps(value, MOST_MISCONCEPTIONS):
        own, construct = _described(given), _described(as_map(given.get("construct")))
        if own and construct:
            source = _eedi_by_default(_credit(as_map(given.get("source"))))
            kept.setdefault(uuid(own["id"]), own | {"construct": construct, "source": source})
    return list(kept.values())


def guidance(value: Value) -> list[Value]:
    """Normalise the teaching advice (TEACH-7)."""
    kept: Map = {}
    for given in first_maps(value, MOST_GUIDANCE):
        if advice := text(given.get("text"), 600):
            item: Map = {
                "text": advice,
                "when": [when for when in as_list(given.get("when"))[:4] if when in _OCCASIONS],
                "about": line(given.get("about"), 200),
                "component": line(given.get("component"), 120),
                "source": line(given.get("source"), 160),
                "attribution": text(given.get("attribution"), 600),
                "by": one_of(given.get("by"), ("default",)),
            }
            kept.setdefault(advice, filled(item))
    return list(kept.values())


def _level(given: Map) -> Map | None:
    number = whole(given.get("number"), 1, 4)
    return {"number": number, "name": line(given.get("name"), 20)} if number else None


def _grades(value: Value) -> list[Value]:
    named = [number_text(grade) if is_number(grade) else grade for grade in as_list(value)[:14]]
    return [grade for grade in named if grade in _GRADES]


def _components(value: Value) -> list[Value]:
    items: list[Map] = [
        {"id": line(given.get("id"), 64), "description": text(given.get("description"), 600)}
        for given in first_maps(value, 40)
    ]
    return [item for item in items if item["id"] and item["description"]]


def _prior(value: Value) -> list[Value]:
    items: list[Map] = [
        {
            "uuid": uuid(given.get("uuid")),
            "code": line(given.get("code"), 60),
            "description": text(given.get("description"), 600),
        }
        for given in first_maps(value, 12)
    ]
    return [item for item in items if item["uuid"] and item["description"]]


def _described(given: Map) -> Map | None:
    item: Map = {"id": uuid(given.get("id")), "description": text(given.get("description"), 600)}
    return item if all(item.values()) else None


def _credit(source: Map) -> Map:
    credits = [text(credit, 600) for credit in as_list(source.get("attribution"))[:8]]
    return {
        "name": line(source.get("name"), 80),
        "license": line(source.get("license"), 120),
        "attribution": [credit for credit in credits if credit],
        "modified": line(source.get("modified"), 20) or None,
    }


def _eedi_by_default(credit: Map) -> Map:
    usual = _EEDI | {"modified": None if credit["name"] else _EEDI_MODIFIED}
    if credit["name"] not in ("", _EEDI["name"]):
        usual["attribution"] = []
    return usual | filled(credit)
