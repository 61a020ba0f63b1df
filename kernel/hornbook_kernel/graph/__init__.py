"""What can be said of a graph without running it (spec/graph.md)."""

from hornbook_kernel.graph.faults import check_graph, graph_faults

__all__ = ["check_graph", "graph_faults"]
