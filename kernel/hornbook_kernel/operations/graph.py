"""The `graph` operation: whether a graph is valid, and what to warn its author of."""

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.graph import check_graph
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    graph = fields.value("graph")
    try:
        check_graph(graph)
    except HornbookError as error:
        return {"valid": False, "code": error.code, "text": str(error), "warnings": []}
    return {"valid": True, "code": None, "text": "", "warnings": []}
