"""What can be said of a graph without running it (spec/graph.md)."""

from hornbook_kernel.graph.faults import check_graph, graph_faults
from hornbook_kernel.graph.warnings import GraphWarning, graph_warnings

__all__ = ["GraphWarning", "check_graph", "graph_faults", "graph_warnings"]
