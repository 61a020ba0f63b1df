"""What the connectors share that make a knowledge folder from web pages."""

from typing import Final

from hornbook.resources.connector import Choices, Copy, Source
from hornbook.resources.products import KnowledgeFolder
from hornbook.resources.tables import text_of
from hornbook.services.web.page import Page
from hornbook_kernel.errors import HornbookError

KNOWLEDGE: Final = "knowledge"

_SECONDS: Final = 30


def read_page(source: Source, url: str, name: str | None = None) -> Page:
    content = source.read(url, name=name)
    try:
        return Page(text_of(content), url, _SECONDS)
    except HornbookError as error:
        raise ValueError(error.message) from None


def knowledge_folder(copy: Copy, choices: Choices) -> KnowledgeFolder:
    return KnowledgeFolder(copy.folder / KNOWLEDGE)
