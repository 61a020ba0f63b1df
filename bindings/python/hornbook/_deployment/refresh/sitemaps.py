"""Reading one sitemap file, in which no entity is expanded and nothing else is fetched."""

import gzip
import io
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final

from lxml import etree

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB

SITEMAP_BYTES: Final = 6 * MIB

_GZIP_SIGNATURE: Final = b"\x1f\x8b"


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: dict[str, float | None]
    """When each address last changed, in milliseconds, if the sitemap says."""
    sitemaps: list[str]


def read_sitemap(content: bytes) -> Sitemap:
    """Raises `invalid_sitemap`."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        if content.startswith(_GZIP_SIGNATURE):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(SITEMAP_BYTES)
        root = etree.fromstring(content.lstrip(), parser)
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error):
        root = None
    if root is None or root.tag.rpartition("}")[2] not in ("urlset", "sitemapindex"):
        message = f"It is not an XML sitemap of at most {SITEMAP_BYTES // MIB} MiB."
        raise HornbookError("invalid_sitemap", message)
    pages = {
        entry.findtext("{*}loc", "").strip(): _time(entry.findtext("{*}lastmod", "").strip())
        for entry in root.iterfind("{*}url")
    }
    inner = [entry.findtext("{*}loc", "").strip() for entry in root.iterfind("{*}sitemap")]
    return Sitemap(pages, inner)


def _time(written: str) -> float | None:
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
