"""Measures of the writing process, with a row for each field of each panel."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Final

from hornbook_kernel.evidence.measures.arithmetic import numbers, ratio, share, total
from hornbook_kernel.evidence.measures.definition import Measure, Unit
from hornbook_kernel.evidence.records import number
from hornbook_kernel.values import Map, Value, as_map, as_text, length, parse_time

_EVENTS: Final = frozenset(
    ("writing.start", "writing.progress", "writing.snapshot", "writing.rubric", "panel.view")
)
_UNNAMED_PANEL: Final = "app"


@dataclass(slots=True)
class Panel:
    opened: float | None = None
    rubric_views: list[Map] = field(default_factory=list)


@dataclass(slots=True)
class Piece:
    """One field of one panel, as its events tell it."""

    panel: Panel
    started: int | None = None
    progress: list[Map] = field(default_factory=list)
    snapshots: int = 0
    words: float | None = None
    length: float | None = None

    def add(self, kind: str, time: int | None, data: Map) -> None:
        if kind == "writing.progress":
            self.progress.append(data)
            if (chars := number(data.get("chars"))) is not None:
                self.length = chars
        elif kind == "writing.snapshot":
            self.snapshots += 1
            if isinstance(text := data.get("text"), str):
                self.length = length(text)
        elif self.started is None:
            self.started = time
        if (words := number(data.get("words"))) is not None:
            self.words = words

    def total(self, key: str) -> float:
        return total(self.progress, key)


def writing_rows(events: list[Map]) -> list[Value]:
    return [
        {"panel": panel, "field": name} | {each.key: each.compute(piece) for each in WRITING}
        for (panel, name), piece in _pieces(events).items()
    ]


def _pieces(events: list[Map]) -> dict[tuple[str, str], Piece]:
    panels: defaultdict[str, Panel] = defaultdict(Panel)
    pieces: dict[tuple[str, str], Piece] = {}
    for _, _, time, kind, event in _in_order(events):
        data = as_map(event.get("data"))
        panel_name = as_text(event.get("panel")) or _UNNAMED_PANEL
        panel = panels[panel_name]
        if kind == "writing.rubric":
            panel.rubric_views.append(data)
        elif kind == "panel.view":
            if panel.opened is None and time is not None:
                # A view is logged as it ends.
                panel.opened = time - (number(data.get("visible_ms")) or 0)
        elif name := as_text(data.get("field")):
            if (panel_name, name) not in pieces:
                pieces[panel_name, name] = Piece(panel)
            pieces[panel_name, name].add(kind, time, data)
    return pieces


def _in_order(events: list[Map]) -> list[tuple[int, float, int | None, str, Map]]:
    """The events that bear on writing, each after its place in the order, its time and its type."""
    placed = []
    for event in events:
        if isinstance(kind := event.get("type"), str) and kind in _EVENTS:
            time = parse_time(event.get("at"))
            placed.append((time or 0, number(event.get("seq")) or 0, time, kind, event))
    return sorted(placed, key=itemgetter(0, 1))


def _started_after_ms(piece: Piece) -> float | None:
    opened = piece.panel.opened
    return None if piece.started is None or opened is None else max(0, piece.started - opened)


def _product_process(piece: Piece) -> float | None:
    produced = piece.total("keys") + piece.total("pasted")
    return None if piece.length is None else share(piece.length, produced)


def _summed(
    key: str, label: str, unit: Unit, definition: str, *sources: str, caveat: str = ""
) -> Measure[Piece]:
    return Measure(
        key, label, unit, lambda piece: piece.total(key), definition, caveat=caveat, sources=sources
    )


WRITING: Final[tuple[Measure[Piece], ...]] = (
    _summed("keys", "Typed", "characters", "Characters typed.", "leijten2013"),
    _summed("deleted", "Deleted", "characters", "Characters removed.", "leijten2013"),
    _summed("pasted", "Pasted", "characters", "Characters pasted in.", "leijten2014"),
    _summed("pastes", "Pastes", "count", "Times that the learner pasted.", "leijten2014"),
    _summed(
        "pasted_from_ai",
        "Pasted from the tutor",
        "count",
        "Pastes of 20 characters or more that also stand in a reply.",
        "jiang2024",
        caveat="It misses retyping, wrongs some writers, and never proves misconduct.",
    ),
    _summed(
        "pauses",
        "Pauses",
        "count",
        "Breaks in typing of 2 seconds or more.",
        "chenoweth2001",
        "medimorec2017",
        caveat="Two seconds is only a convention.",
    ),
    _summed("pause_ms", "Time paused", "milliseconds", "All the pauses together.", "medimorec2017"),
    _summed(
        "p_bursts",
        "Bursts",
        "count",
        "Runs of typing from one pause to the next.",
        "kaufer1986",
        "chenoweth2001",
    ),
    _summed(
        "r_bursts",
        "Revising bursts",
        "count",
        "Bursts in which something was deleted.",
        "chenoweth2001",
        "baaijen2012",
        caveat="Studies use the name for bursts that a deletion ends.",
    ),
    _summed("burst_chars", "Typed in bursts", "characters", "Characters typed during bursts."),
    _summed(
        "inside_edits",
        "Edits inside",
        "count",
        "Changes made before the end of the text.",
        "leijten2013",
        caveat="Where a change falls does not tell how much it matters.",
    ),
    _summed(
        "leading_edits",
        "Edits at the end",
        "count",
        "Changes made at the end of the text.",
        "leijten2013",
    ),
    _summed(
        "active_ms",
        "Writing time",
        "milliseconds",
        "Time spent changing the text, with at most 2 minutes of any gap counted.",
        "kovanovic2015",
        "leijten2013",
        caveat="Reading, and thinking beforehand, are left out.",
    ),
    Measure(
        "longest_pause_ms",
        "Longest pause",
        "milliseconds",
        lambda piece: max([0, *numbers(piece.progress, "longest_pause_ms")]),
        definition="The longest single pause.",
    ),
    Measure(
        "snapshots",
        "Snapshots",
        "count",
        lambda piece: piece.snapshots,
        definition="Times that the page saved the text.",
    ),
    Measure(
        "words",
        "Words",
        "words",
        lambda piece: piece.words,
        definition="The last word count that the page reported.",
    ),
    Measure(
        "started_after_ms",
        "Time before writing",
        "milliseconds",
        _started_after_ms,
        definition="From opening the panel to starting on this field.",
        caveat="Writers also plan as they go.",
        sources=("kellogg1987",),
    ),
    Measure(
        "mean_burst_chars",
        "Burst length",
        "characters",
        lambda piece: ratio(piece.total("burst_chars"), piece.total("p_bursts"), 1),
        definition="The mean number of characters in a burst.",
        caveat="It changes with typing skill, and with what counts as a pause.",
        sources=("chenoweth2001", "baaijen2012"),
    ),
    Measure(
        "product_process",
        "Text kept",
        "ratio",
        _product_process,
        definition="The text's last length, divided by all that was typed or pasted.",
        caveat="Pasting adds to both.",
        sources=("leijten2013",),
    ),
    Measure(
        "rubric_views",
        "Rubric views",
        "count",
        lambda piece: len(piece.panel.rubric_views),
        definition="Times that the panel's rubric was opened.",
        caveat="Every field of the panel repeats it.",
        sources=("panadero2013",),
    ),
    Measure(
        "rubric_ms",
        "Time on the rubric",
        "milliseconds",
        lambda piece: total(piece.panel.rubric_views, "visible_ms"),
        definition="How long the panel's rubric was in view.",
        caveat="Every field of the panel repeats it.",
        sources=("panadero2013",),
    ),
)
