"""Placing a graph's steps in rows, so that every edge but a loop's runs downward."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final, NamedTuple

WIDTH: Final = 112
HEIGHT: Final = 36

_MARGIN: Final = 2


class Spacing(NamedTuple):
    lane: int
    """The width that a long edge takes as it passes a row."""
    across: int
    down: int


class Line(NamedTuple):
    """An edge as an SVG path, with the point at which its name may be written."""

    path: str
    is_loop: bool
    x: float
    y: float


@dataclass(eq=False)
class Place:
    """A step, or a lane. `x` is its middle and `y` its top."""

    row: int = 0
    is_lane: bool = False
    above: list["Place"] = field(default_factory=list)
    x: float = 0
    y: float = 0


class Layout:
    """`targets` gives the steps that each step leads to, and has the entry first."""

    def __init__(self, targets: Mapping[str, Sequence[str]], spacing: Spacing) -> None:
        self._spacing = spacing
        self._lanes: dict[tuple[int, str], Place] = {}
        self.places = {step: Place() for step in targets}
        order = _downward(targets)
        edges = [(start, end) for start in order for end in targets[start]]
        forward = [(start, end) for start, end in edges if order[end] > order[start]]
        for start, end in forward:
            self.places[end].row = max(self.places[end].row, self.places[start].row + 1)
        routes = {edge: self._route(*edge) for edge in forward}
        self.width, self.height = self._arrange(has_loop=len(forward) < len(edges))
        self.lines = {
            edge: self._line(routes[edge]) if edge in routes else self._loop(*edge)
            for edge in edges
        }

    def _route(self, start: str, end: str) -> list[Place]:
        """Long edges to one step share their lanes."""
        first, last = self.places[start], self.places[end]
        rows = range(first.row + 1, last.row)
        lanes = [self._lanes.setdefault((row, end), Place(row, is_lane=True)) for row in rows]
        for upper, lower in pairwise(route := [first, *lanes, last]):
            lower.above.append(upper)
        return route

    def _arrange(self, has_loop: bool) -> tuple[float, float]:
        lane, across, down = self._spacing
        rows: dict[int, list[Place]] = {}
        for place in (*self.places.values(), *self._lanes.values()):
            rows.setdefault(place.row, []).append(place)

        def span(place: Place) -> int:
            return (lane if place.is_lane else WIDTH) + across

        widest = max((sum(map(span, row)) for row in rows.values()), default=0)
        width = widest + (WIDTH if has_loop else 0)
        for number, row in sorted(rows.items()):
            left = (width - sum(map(span, row))) / 2
            # Each goes beneath the middle of what leads to it, which keeps crossings few.
            for place in sorted(row, key=lambda p: sum(q.x / len(p.above) for q in p.above)):
                place.x, place.y = left + span(place) / 2, _MARGIN + number * (HEIGHT + down)
                left += span(place)
        return width, len(rows) * (HEIGHT + down) - down + 2 * _MARGIN

    def _line(self, route: list[Place]) -> Line:
        first, second, down = *route[:2], self._spacing.down
        bends = (
            f"V{lower.y - down:g} C{upper.x:g} {lower.y - down / 2:g} "
            f"{lower.x:g} {lower.y - down / 2:g} {lower.x:g} {lower.y:g}"
            for upper, lower in pairwise(route)
        )
        path = f"M{first.x:g} {first.y + HEIGHT:g} {' '.join(bends)}"
        # Three quarters of the way along the first bend, where a step's edges have parted.
        return Line(path, False, first.x + (second.x - first.x) * 27 / 32, second.y - down * 0.3)

    def _loop(self, start: str, end: str) -> Line:
        first, last = self.places[start], self.places[end]
        x1, x2 = first.x + WIDTH / 2, last.x + WIDTH / 2
        y1, y2, out = first.y + HEIGHT * 0.7, last.y + HEIGHT * 0.3, max(x1, x2) + WIDTH / 2
        path = f"M{x1:g} {y1:g} C{out:g} {y1:g} {out:g} {y2:g} {x2:g} {y2:g}"
        return Line(path, True, (x1 + x2 + 6 * out) / 8, (y1 + y2) / 2)


def _downward(targets: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each step with its place in an order that has it before all it leads to, loops aside."""
    seen: set[str] = set()
    finished: list[str] = []

    def visit(step: str) -> None:
        if step not in seen:
            seen.add(step)
            for target in targets[step]:
                visit(target)
            finished.append(step)

    for step in targets:
        visit(step)
    return {step: place for place, step in enumerate(reversed(finished))}
