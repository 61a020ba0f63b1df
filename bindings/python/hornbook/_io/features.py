"""What a server can do with its agents and models, as `GET /v1/server` and `inspect` list it."""

from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from hornbook._io.agents import ServedAgent
from hornbook_kernel.values import Map, as_list, as_map, as_text


class _Feature(NamedTuple):
    id: str
    role: str
    models_file: str
    label: str
    steps: tuple[str, ...] = ()
    """The step types that use it."""
    lacking: str | None = None
    """Why it is off whatever the agents are."""


_TEXT_ONLY: Final = "This server's API takes text only."
_FEATURES: Final = (
    _Feature("replies", "reply", "reply", "Replies", ("llm", "agent", "vetting")),
    _Feature("photos", "reply", "reply", "Reading photos", lacking=_TEXT_ONLY),
    _Feature("pdfs", "reply", "reply", "Reading PDFs", lacking=_TEXT_ONLY),
    _Feature("review", "reviewer", "reviewer", "Reviewing replies", ("vetting",)),
    _Feature("moment", "picker", "picker", "Reading the moment", ("llm", "agent", "vetting")),
    _Feature("voice", "hearing", "transcribe", "Voice input", lacking=_TEXT_ONLY),
    _Feature("read_aloud", "speaking", "speech", "Reading aloud", ("speech",)),
    _Feature("pictures", "drawing", "image", "Drawing pictures", ("image",)),
    _Feature(
        "search",
        "meaning",
        "meaning",
        "Searching by meaning",
        lacking="Knowledge is searched by keywords.",
    ),
)


def features(
    agents: Iterable[ServedAgent], models: Mapping[str, object], silent: bool = False
) -> list[Map]:
    nodes = (node for agent in agents for node in as_list(as_map(agent.graph).get("nodes")))
    used = {as_text(as_map(node).get("type")) for node in nodes}
    return [_described(feature, used, models, silent) for feature in _FEATURES]


def _described(
    feature: _Feature, used: set[str], models: Mapping[str, object], silent: bool
) -> Map:
    off = feature.lacking or ("No agent uses it." if used.isdisjoint(feature.steps) else None)
    if silent and feature.id == "read_aloud":
        off = "Speech is turned off."
    model = models.get(feature.models_file)
    if feature.id == "moment" and not model:
        off = "Rules read the moment, since no picker is named."
    why = off or (f"With the model {model}." if model else "With the models that the agents name.")
    named = {key: getattr(feature, key) for key in ("id", "role", "label")}
    return named | {"on": not off, "why": why, "models_file": feature.models_file}
