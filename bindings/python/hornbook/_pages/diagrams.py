"""A graph as Mermaid or as an SVG file, with the path that a run took."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from hornbook._pages.layout import Spacing
from hornbook._pages.outline import outline
from hornbook._pages.pages import load_templates
from hornbook_kernel.values import Map, Value, as_list, as_maps, as_text, to_number

_WITH_NAMES: Final = Spacing(lane=56, across=28, down=54)
_FORKS: Final = ("parallel", "each", "agent")
_SPECIAL_IN_MERMAID: Final = re.compile(r"[^\w ,.-]")
_NOT_IN_XML: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TAKEN: Final = "stroke:#1a5fb4,stroke-width:3px"
_LETTER_WIDTH: Final = 6
_LINE_HEIGHT: Final = 11


class _Label(NamedTuple):
    text: str
    target: Value
    x: float
    y: float

    def covers(self, other: "_Label") -> bool:
        apart = _LETTER_WIDTH * (len(self.text) + len(other.text)) / 2
        return abs(self.x - other.x) < apart and abs(self.y - other.y) < _LINE_HEIGHT - 1


def mermaid(graph: Value, path: Sequence[str] = ()) -> str:
    """`path` is the ids of the steps that ran, in order."""
    drawing = _marked(graph, path)
    steps, edges = as_maps(drawing["steps"]), as_maps(drawing["edges"])
    # A step's own id may be a word of Mermaid's, such as `end`.
    ids = {step["id"]: f"s{number}" for number, step in enumerate(steps)}
    lines = [f'{ids[s["id"]]}["{_escaped(s["id"])}<br>{_escaped(s["label"])}"]' for s in steps]
    for edge in edges:
        names = ", ".join(map(_escaped, as_list(edge["names"])))
        arrow = ("-.->" if edge["is_loop"] else "-->") + (f'|"{names}"|' if names else "")
        lines.append(f"{ids[edge['from']]} {arrow} {ids[edge['to']]}")
    if ran := [ids[step["id"]] for step in steps if step["taken"]]:
        lines += [f"classDef taken {_TAKEN}", f"class {','.join(ran)} taken"]
    if taken := [str(number) for number, edge in enumerate(edges) if edge["taken"]]:
        lines.append(f"linkStyle {','.join(taken)} {_TAKEN}")
    return "\n  ".join(["flowchart TD", *lines])


def svg(graph: Value, name: str, path: Sequence[str] = ()) -> str:
    template = load_templates("hornbook._pages").get_template("graph.svg")
    drawing = _marked(graph, path)
    drawn = template.render(drawing, labels=_labels(drawing), name=name, path=path)
    return _NOT_IN_XML.sub("\ufffd", drawn)


def _labels(drawing: Map) -> list[_Label]:
    """A branch's name moves up until it covers no other. Edges that meet can share one."""
    labels: list[_Label] = []
    for edge in as_maps(drawing["edges"]):
        for name in map(as_text, as_list(edge["names"])):
            label = _Label(name, edge["to"], to_number(edge["x"]), to_number(edge["y"]))
            while (under := next(filter(label.covers, labels), None)) and under[:2] != label[:2]:
                label = label._replace(y=label.y - _LINE_HEIGHT)
            if not under:
                labels.append(label)
    return labels


def _marked(graph: Value, path: Sequence[str]) -> Map:
    drawing = outline(graph, _WITH_NAMES)
    steps = {as_text(step["id"]): step for step in as_maps(drawing["steps"])}
    taken: set[tuple[Value, Value]] = set()
    for place, start in enumerate(path):
        if step := steps.get(start):
            # A step goes on to the first of its targets to run after it, and a fork to them all.
            later = [end for end in path[place + 1 :] if end in as_list(step["to"])]
            taken.update((start, end) for end in (later if step["type"] in _FORKS else later[:1]))
    for step in steps.values():
        step["taken"] = step["id"] in path
    for edge in as_maps(drawing["edges"]):
        edge["taken"] = (edge["from"], edge["to"]) in taken
    return drawing


def _escaped(text: Value) -> str:
    return _SPECIAL_IN_MERMAID.sub(lambda found: f"#{ord(found[0])};", as_text(text))
