"""CSTA's computer science standards: the PDF, as it comes."""

from typing import Final

from hornbook.resources.download_only import download_only

_URL: Final = (
    "https://csteachers.org/wp-content/uploads/2026/07/"
    "2026-CSTA-PK%E2%80%9312-Computer-Science-Standards.pdf"
)

CONNECTOR: Final = download_only("csta-computer-science-standards", {"csta-standards.pdf": _URL})
