"""The `graph` operation: whether a graph is valid, and what to warn its author of."""

from dataclasses import asdict

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.graph import check_graph, graph_warnings
from hornbook_kernel.values import Fields, Map, Value


def perform(fields: Fields) -> Map:
    graph = fields.value("graph")
    try:
        check_graph(graph)
    except HornbookError as error:
        return {"valid": False, "code": error.code, "text": str(error), "warnings": []}
    warnings: list[Value] = [asdict(warning) for warning in graph_warnings(graph)]
    return {"valid": True, "code": None, "text": "", "warnings": warnings}
