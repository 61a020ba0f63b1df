"""Keyword search over text that the kernel is handed (spec/knowledge.md). It reads no files."""

from hornbook_kernel.knowledge.bm25 import rank_texts
from hornbook_kernel.knowledge.index import Index, Source
from hornbook_kernel.knowledge.passages import Passage, split_passages
from hornbook_kernel.knowledge.terms import query_terms

__all__ = [
    "Index",
    "Passage",
    "Source",
    "query_terms",
    "rank_texts",
    "split_passages",
]
