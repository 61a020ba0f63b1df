"""The public web: fetching pages, downloading files, and reading HTML (spec/fetch.md).

httpx and the HTML libraries are slow to import, so each is imported at first use.
"""

from hornbook.services.web.bodies import read_body
from hornbook.services.web.client import public_client
from hornbook.services.web.downloads import Downloaded, download
from hornbook.services.web.fetch import WebFetch
from hornbook.services.web.pages import to_markdown

__all__ = ["Downloaded", "WebFetch", "download", "public_client", "read_body", "to_markdown"]
