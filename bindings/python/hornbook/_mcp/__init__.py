"""Hornbook's tools for an assistant, served over the Model Context Protocol (docs/hosts/mcp.md)."""
