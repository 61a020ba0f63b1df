"""The graphs of misconceptions that are here: Eedi's, if it was fetched, and the starter set."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from hornbook.resources.connectors.eedi_misconceptions_graph import CONNECTOR, graph_of, read_graph
from hornbook.resources.copies import Copy, Folder, find_copy
from hornbook_kernel.evidence.misconceptions import ids_named
from hornbook_kernel.misconceptions.graph import Graph
from hornbook_kernel.values import Fields


def find_misconceptions(text: str, *, folder: Folder | None = None) -> dict[str, Any]:
    """Find the skills in mathematics that match a text, each with its common misconceptions.

    The result is `{object, match, source, data}`. Eedi's graph is searched if you have fetched it
    into `folder`, and otherwise a small model-written starter set. `source` says which, and has the
    attribution that must go with anything you use.
    """
    return _graphs(folder)[0].find(Fields({"text": text}, "find_misconceptions").text("text"))


def known_misconceptions(
    records: Sequence[Mapping[str, Any]], *, folder: Folder | None = None
) -> list[dict[str, Any]]:
    """Look up the misconceptions that learners' records name by id.

    The ids are those of Eedi's graph or the starter set. Pass the list to `suggest_changes` and
    `teacher_view`, which use it to describe each misconception and to add it to the settings.
    """
    return find_by_ids(ids_named(records), folder)


def find_by_ids(identifiers: Iterable[str], folder: Folder | None) -> list[dict[str, Any]]:
    """As teaching settings hold them. One that is unknown is left out."""
    wanted = list(identifiers)
    graphs = _graphs(folder) if wanted else []
    found = (graph.misconception(identifier) for identifier in wanted for graph in graphs)
    return [one for one in found if one]


def eedi_copy(folder: Folder | None) -> Copy | None:
    return find_copy(CONNECTOR.id, folder)


def _graphs(folder: Folder | None) -> list[Graph]:
    """The best first. Settings made before a download still hold the starter set's ids."""
    starter = read_graph((files(__package__) / "starter.json").read_bytes())
    return [graph_of(copy), starter] if (copy := eedi_copy(folder)) else [starter]
