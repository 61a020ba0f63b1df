"""`misconceptions`: a text's terms, and searching the graph or the progressions that are given."""

from hornbook_kernel.misconceptions.graph import Graph
from hornbook_kernel.misconceptions.skills import Progressions
from hornbook_kernel.misconceptions.terms import search_terms
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    if fields.value("graph") is not None:
        graph = Graph(fields.inner("graph"))
        if (identifier := fields.text("id", None)) is not None:
            return {"misconception": graph.misconception(identifier)}
        return graph.find(fields.text("text", ""))
    if fields.value("progressions") is not None:
        progressions = Progressions(fields.inner("progressions"))
        if (code := fields.text("code", None)) is not None:
            return {"standard": progressions.at_level(code, fields.value("level"))}
        return progressions.find(fields.text("text", ""))
    return {"terms": list(search_terms(fields.text("text")))}
