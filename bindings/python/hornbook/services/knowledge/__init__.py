"""Keyword search of a package's files and of folders. The kernel ranks; this only reads."""

from hornbook.services.knowledge.search import Knowledge

__all__ = ["Knowledge"]
