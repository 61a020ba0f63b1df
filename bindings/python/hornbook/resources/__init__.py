"""Public data sets and tools, fetched from their makers and put to work.

See docs/researchers/resources.md.

The rest of `__all__` is the protocol that a connector is written to
(docs/researchers/connectors.md).
"""

from hornbook.resources.connector import About, Choices, Connector, invalid_option
from hornbook.resources.copies import Copy, find_copy
from hornbook.resources.getting import FetchOptions, get_resource
from hornbook.resources.picks import pick_evenly
from hornbook.resources.products import Judge, KnowledgeFolder, Lookup, RatedSet, Suite
from hornbook.resources.questions import Question, question_suite
from hornbook.resources.registry import list_resources
from hornbook.resources.source import Source
from hornbook.resources.using import Used, use_resource

__all__ = [
    "About",
    "Choices",
    "Connector",
    "Copy",
    "FetchOptions",
    "Judge",
    "KnowledgeFolder",
    "Lookup",
    "Question",
    "RatedSet",
    "Source",
    "Suite",
    "Used",
    "find_copy",
    "get_resource",
    "invalid_option",
    "list_resources",
    "pick_evenly",
    "question_suite",
    "use_resource",
]
